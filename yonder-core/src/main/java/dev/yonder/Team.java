package dev.yonder;

import dev.yonder.data.Blocks;
import dev.yonder.data.DataType;
import dev.yonder.data.Layout;
import dev.yonder.data.Located;
import dev.yonder.data.Op;
import dev.yonder.data.Reduction;
import dev.yonder.internal.channel.Completion;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.HandlerThread;
import dev.yonder.internal.channel.Waiting;
import dev.yonder.internal.memory.reduce.ArrayKind;
import dev.yonder.internal.memory.reduce.Reductions;
import dev.yonder.internal.protocol.collective.Call;
import dev.yonder.internal.protocol.collective.Collective;
import dev.yonder.internal.protocol.collective.MovementCalls;
import dev.yonder.internal.protocol.collective.ReductionCalls;
import dev.yonder.internal.protocol.tagged.ByteArrayReceive;
import dev.yonder.internal.protocol.tagged.Receives;
import dev.yonder.internal.protocol.tagged.Sends;
import dev.yonder.internal.protocol.tagged.TaggedMessages;
import dev.yonder.internal.runtime.TeamState;
import dev.yonder.internal.runtime.admission.Admissions;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * An ordered set of ranks, with its collectives and its tagged messages. Every method is thread-safe.
 *
 * <p>A <em>collective</em> must be called by every member, in the same order; a team's collectives go one at a time. Members
 * that enter different ones, or differ in root, operator or size, throw {@link
 * dev.yonder.error.CollectiveMismatchException}. A collective's source and destination may overlap in any way; it works in
 * place if they are the same memory, or if the smaller is this rank's block of the larger. A member may use the plain or
 * the async form of a call as it likes, except of the barrier and the duplicate. Once a collective has failed for any cause
 * but a bad argument, so do all later ones of the team, and {@link #shrink} gives a team that works.
 *
 * <p>A <em>tagged message</em> is matched with the earliest receive of its team that accepts its sender and tag, and two
 * messages from one sender never overtake each other.
 *
 * <p>Data is a primitive array, for which {@link ArrayOperations} has the calls; a value with its codec,
 * for which {@link ValueOperations} has them; a {@link GpuBuffer}, for which {@link GpuOperations} has them; or a
 * {@link MemorySegment}.
 *
 * <p>A plain call takes heap or native memory of any arena, and has finished with it when it returns. A call that ends in
 * {@code Async} never waits, borrows its buffers until its {@link Request} is over, and refuses a confined arena's memory.
 * Only at the limit of {@code yonder.message.pending} does an async send or collective wait for earlier ones.
 * A call that needs a rank that has died or left throws {@link dev.yonder.error.PeerFailedException}.
 */
public sealed class Team extends ArrayOperations implements GpuOperations, AutoCloseable permits Job {
    /** In a receive or probe, accepts every sender. */
    public static final int ANY_SOURCE = TaggedMessages.ANY;

    /** In a receive or probe, accepts every tag. */
    public static final int ANY_TAG = TaggedMessages.ANY;

    private final TeamState state;
    private final Engine engine;
    private final Engine messageEngine;
    private final TaggedMessages tagged;
    private final Sends sends;
    private final Receives receives;
    private final Received.Reader reader = new Received.Reader();

    Team(TeamState state) {
        this.state = state;
        this.engine = state.rank().engine();
        this.messageEngine = state.worker().engine();
        this.tagged = state.tagged();
        this.sends = tagged.sends();
        this.receives = tagged.receives();
    }

    final TeamState state() {
        return state;
    }

    /** {@return this rank's place in the team, from 0} */
    public final int rank() {
        return state.members().rank();
    }

    /** {@return the number of members} */
    public final int size() {
        return state.members().size();
    }

    /**
     * {@return what this rank has counted so far, or nothing unless the setting {@code yonder.counters} is true} Not
     * collective; never waits.
     */
    public final Optional<Counters> counters() {
        return engine.meter().counts()
                ? Optional.of(new Counters(state.rank().counters().read(false), state.members()))
                : Optional.empty();
    }

    /** {@return the rank in the job of a member} */
    public final int jobRank(int rank) {
        return state.members().jobRank(rank);
    }

    /**
     * {@return the host of a member} Members have the same host if they can share memory. A team's hosts are numbered from 0,
     * in the order of their lowest ranks. Not collective; never waits.
     */
    public final int hostOf(int rank) {
        state.members().jobRank(rank);
        return state.collectives().hosts().hostOf(rank);
    }

    /**
     * Makes a team of the members of each color, ordered by key and then by rank. Collective; waits.
     *
     * @param color 0 or more
     */
    public final Team split(int color, int key) {
        if (color < 0) {
            throw new IllegalArgumentException(
                    "a color is 0 or more, not " + color + "; a member that wants no team calls abstainFromSplit");
        }
        return new Team(Objects.requireNonNull(state.rank().teams().split(state, color, key)));
    }

    /** Takes part in the others' {@link #split}, and joins no team. Collective; waits. */
    public final void abstainFromSplit() {
        state.rank().teams().split(state, -1, 0);
    }

    /** Makes a team of the members of each {@linkplain #hostOf host}, in rank order. Collective; waits. */
    public final Team splitByHost() {
        return split(hostOf(rank()), 0);
    }

    /** Makes a team of the same members, whose collectives and messages are apart from this one's. Collective; waits. */
    public final Team duplicate() {
        return split(0, 0);
    }

    /**
     * Gives the team of the same members that a key names, whose collectives and messages are apart from all others'. Threads
     * may thus reach the collectives of different keys in any order. Not collective. A key's first use waits until the other
     * members' processes have answered, but not for their programs; later ones give the same team at once.
     *
     * <p>It is closed with this team. Close it sooner if keys are many; the key then names a new team, which matches the other
     * members' next.
     *
     * <p>If a thread other than the one that joined the job is the first to ask, and the rank has cores to spare, the team's
     * messages get a lock and connections of their own. So threads that each use their own key send side by side.
     */
    public final Team keyed(String key) {
        boolean spread = state.rank().workers().isWantedByCaller();
        return state.rank().teams().keyed(state, Objects.requireNonNull(key, "key"), spread, Team.class, Team::new);
    }

    /** Starts {@link #duplicate}, and matches only this form of it. Collective; never waits. */
    public final Request<Team> duplicateAsync() {
        Completion<TeamState> made = state.rank().teams().duplicateAsync(state);
        AtomicReference<@Nullable Team> team = new AtomicReference<>();
        return Request.of(
                engine,
                made,
                () -> Objects.requireNonNull(
                        team.updateAndGet(known -> known == null ? new Team(made.result()) : known)));
    }

    /**
     * Makes a team of the listed members, in that order. Collective over them only, which all give the same arguments; waits.
     *
     * @param tag any number, which tells apart calls with the same list that threads make at the same time
     */
    public final Team subTeam(int tag, int[] ranks) {
        return new Team(state.rank().teams().subTeam(state, tag, ranks));
    }

    /**
     * Makes a team of the members that have not died, left or closed this team, in rank order. It works after a collective has
     * failed, and all get the same team even if more die meanwhile. One that dies during the call may be in it, and is dropped
     * by the next shrink. A member that waits for this rank on this team gets a {@link dev.yonder.error.PeerFailedException}, so that
     * it can shrink too. Collective over the survivors; waits.
     */
    public final Team shrink() {
        return new Team(state.rank().teams().shrink(state));
    }

    /**
     * Admits newcomers at the job's address, and gives a larger job: this team's members in their order, and then the
     * newcomers. Collective; waits until so many have come, for {@code yonder.start.timeout} at most. A group that {@linkplain
     * #connect connects} is admitted whole, even if it has more ranks.
     *
     * <p>This team and its job work as before, whatever becomes of a newcomer. The new job is one of its own, as fast as one
     * that was started at that size; close the old one once its data has moved. Either all members that live get the new job,
     * or all throw.
     *
     * @throws dev.yonder.error.WaitTimeoutException if too few come; none has been admitted
     */
    public final Job admit(int newcomers) {
        Admissions.Quota quota = TeamParty.exactly(this, newcomers);
        return TeamParty.merge(this, party -> Admissions.admit(party, quota)).orElseThrow();
    }

    /** Like {@link #admit(int)}, at the entrance that one member gives. The others give null. */
    public final Job admit(int newcomers, @Nullable Entrance entrance) {
        return admit(entrance, TeamParty.exactly(this, newcomers)).orElseThrow();
    }

    /**
     * Like {@link #admit(int)}, for all newcomers that wait. If none does, it waits for the first, and gives nothing once the
     * time, which may be zero, is over.
     */
    public final Optional<Job> tryAdmit(Duration timeout) {
        Admissions.Quota quota = TeamParty.allWithin(timeout);
        return TeamParty.merge(this, party -> Admissions.admit(party, quota));
    }

    /** Like {@link #tryAdmit(Duration)}, at the entrance that one member gives. The others give null. */
    public final Optional<Job> tryAdmit(Duration timeout, @Nullable Entrance entrance) {
        return admit(entrance, TeamParty.allWithin(timeout));
    }

    private Optional<Job> admit(@Nullable Entrance entrance, Admissions.Quota quota) {
        return TeamParty.merge(this, party -> Admissions.admit(party, entrance == null ? null : entrance.door, quota));
    }

    /**
     * Joins the job at an address with all members of this team, once a team there {@linkplain #admit(int) admits} them. They
     * keep their order, and this team and its job work as before. Collective; waits, for {@code yonder.start.timeout} at most.
     * Only the arguments of the team's rank 0 count.
     *
     * @param address that of the other job, or of an {@link Entrance}
     */
    public final Job connect(String address, String secret) {
        Objects.requireNonNull(address, "address");
        Objects.requireNonNull(secret, "secret");
        return TeamParty.merge(this, party -> Admissions.connect(party, address, secret))
                .orElseThrow();
    }

    /** Waits until every member has called it. Collective. It completes no put and no message. */
    public final void barrier() {
        state.collectives().barrier(Collective.BARRIER);
    }

    /**
     * Waits until every active message that the members have sent each other so far has been handled, also those that
     * handlers send meanwhile. Collective. What the handlers wrote is visible afterwards.
     */
    public final void quiesce() {
        state.quiesce();
    }

    /** Combines one value of each member, and gives all the result. Collective; waits. */
    public final int allReduceInt(Op op, int value) {
        return (int) allReduce(op, DataType.INT, value);
    }

    /** Combines one value of each member, and gives all the result. Collective; waits. */
    public final long allReduceLong(Op op, long value) {
        return allReduce(op, DataType.LONG, value);
    }

    /** Combines one value of each member, and gives all the same bits, on every run. Collective; waits. */
    public final float allReduceFloat(Op op, float value) {
        return Float.intBitsToFloat((int) allReduce(op, DataType.FLOAT, Float.floatToRawIntBits(value)));
    }

    /** Combines one value of each member, and gives all the same bits, on every run. Collective; waits. */
    public final double allReduceDouble(Op op, double value) {
        return Double.longBitsToDouble(allReduce(op, DataType.DOUBLE, Double.doubleToRawLongBits(value)));
    }

    /**
     * Finds the least or the greatest of one value of each member, and the index that came with it. Of equal values, the smaller
     * index wins. Collective; waits.
     *
     * @param op {@link Op#MIN_LOCATION} or {@link Op#MAX_LOCATION}
     */
    public final Located allReduceLocation(Op op, double value, int index) {
        DataType.DOUBLE_INT.requireReduction(op);
        return state.collectives().allReduce(Collective.ALL_REDUCE_SCALAR, op, value, index);
    }

    private long allReduce(Op op, DataType type, long bits) {
        type.requireReduction(op);
        return state.collectives().allReduce(Collective.ALL_REDUCE_SCALAR, op, type, bits);
    }

    /** Starts a barrier, which is over once every member has started it. Collective; never waits. */
    public final Request<@Nullable Void> barrierAsync() {
        return start(reductions().barrier(Collective.BARRIER_ASYNC));
    }

    /** Copies the root's data into every other member's, which has the same size. Collective; waits. */
    public final void broadcast(int root, MemorySegment data) {
        run(movements().broadcast(on(data, data), root));
    }

    /** Starts {@link #broadcast(int, MemorySegment)}, and borrows the buffers. Collective. */
    public final Request<@Nullable Void> broadcastAsync(int root, MemorySegment data) {
        return start(movements().broadcast(on(data, data), root));
    }

    /**
     * Combines the members' sources, element by element, into the root's destination. The others' are ignored.
     * Collective; waits.
     */
    public final void reduce(int root, Reduction reduction, MemorySegment source, MemorySegment destination) {
        run(reductions().reduce(on(source, roots(destination)), root, reduction));
    }

    /** Like {@link #reduce(int, Reduction, MemorySegment, MemorySegment)}, with a predefined operator. */
    public final void reduce(int root, Op op, DataType type, MemorySegment source, MemorySegment destination) {
        reduce(root, reductions().predefined(op, type), source, destination);
    }

    /** Starts {@link #reduce(int, Reduction, MemorySegment, MemorySegment)}, and borrows the buffers. Collective. */
    public final Request<@Nullable Void> reduceAsync(
            int root, Reduction reduction, MemorySegment source, MemorySegment destination) {
        return start(reductions().reduce(on(source, roots(destination)), root, reduction));
    }

    /**
     * Combines the members' sources, element by element, and gives all the same bits, on every run. Collective; waits.
     */
    public final void allReduce(Reduction reduction, MemorySegment source, MemorySegment destination) {
        run(reductions().allReduce(on(source, destination), reduction));
    }

    /** Like {@link #allReduce(Reduction, MemorySegment, MemorySegment)}, with a predefined operator. */
    public final void allReduce(Op op, DataType type, MemorySegment source, MemorySegment destination) {
        allReduce(reductions().predefined(op, type), source, destination);
    }

    /** Starts {@link #allReduce(Reduction, MemorySegment, MemorySegment)}, and borrows the buffers. Collective. */
    public final Request<@Nullable Void> allReduceAsync(
            Reduction reduction, MemorySegment source, MemorySegment destination) {
        return start(reductions().allReduce(on(source, destination), reduction));
    }

    /** Gives each member the combination of the sources of the ranks up to its own. Collective; waits. */
    public final void scan(Reduction reduction, MemorySegment source, MemorySegment destination) {
        run(reductions().scan(on(source, destination), reduction));
    }

    /** Starts {@link #scan(Reduction, MemorySegment, MemorySegment)}, and borrows the buffers. Collective. */
    public final Request<@Nullable Void> scanAsync(
            Reduction reduction, MemorySegment source, MemorySegment destination) {
        return start(reductions().scan(on(source, destination), reduction));
    }

    /**
     * Gives each member the combination of the sources of the ranks below it. Rank 0's destination stays as it is.
     * Collective; waits.
     */
    public final void exclusiveScan(Reduction reduction, MemorySegment source, MemorySegment destination) {
        run(reductions().exclusiveScan(on(source, destination), reduction));
    }

    /** Starts {@link #exclusiveScan(Reduction, MemorySegment, MemorySegment)}, and borrows the buffers. Collective. */
    public final Request<@Nullable Void> exclusiveScanAsync(
            Reduction reduction, MemorySegment source, MemorySegment destination) {
        return start(reductions().exclusiveScan(on(source, destination), reduction));
    }

    /**
     * Combines the members' sources, which have one equal block for each, and gives each its block. Collective; waits.
     */
    public final void reduceScatter(Reduction reduction, MemorySegment source, MemorySegment destination) {
        run(reductions().reduceScatter(on(source, destination), reduction, null));
    }

    /** Starts {@link #reduceScatter(Reduction, MemorySegment, MemorySegment)}, and borrows the buffers. Collective. */
    public final Request<@Nullable Void> reduceScatterAsync(
            Reduction reduction, MemorySegment source, MemorySegment destination) {
        return start(reductions().reduceScatter(on(source, destination), reduction, null));
    }

    /**
     * Combines the blocks of the members' sources, and gives each its block. All give the same sizes. Collective;
     * waits.
     */
    public final void reduceScatter(
            Reduction reduction, MemorySegment source, Blocks blocks, MemorySegment destination) {
        run(reductions().reduceScatter(on(source, destination), reduction, Objects.requireNonNull(blocks)));
    }

    /**
     * Starts {@link #reduceScatter(Reduction, MemorySegment, Blocks, MemorySegment)}, and borrows the buffers.
     * Collective.
     */
    public final Request<@Nullable Void> reduceScatterAsync(
            Reduction reduction, MemorySegment source, Blocks blocks, MemorySegment destination) {
        return start(reductions().reduceScatter(on(source, destination), reduction, Objects.requireNonNull(blocks)));
    }

    /**
     * Puts the members' sources, of one size, in rank order in the root's destination. The others' are ignored.
     * Collective; waits.
     */
    public final void gather(int root, MemorySegment source, MemorySegment destination) {
        run(movements().gather(on(source, roots(destination)), root, null));
    }

    /** Starts {@link #gather(int, MemorySegment, MemorySegment)}, and borrows the buffers. Collective. */
    public final Request<@Nullable Void> gatherAsync(int root, MemorySegment source, MemorySegment destination) {
        return start(movements().gather(on(source, roots(destination)), root, null));
    }

    /**
     * Puts each member's source in its block of the root's destination. The others' destinations and blocks are
     * ignored. Collective; waits.
     */
    public final void gather(int root, MemorySegment source, MemorySegment destination, Blocks blocks) {
        run(movements().gather(on(source, roots(destination)), root, Objects.requireNonNull(blocks)));
    }

    /** Starts {@link #gather(int, MemorySegment, MemorySegment, Blocks)}, and borrows the buffers. Collective. */
    public final Request<@Nullable Void> gatherAsync(
            int root, MemorySegment source, MemorySegment destination, Blocks blocks) {
        return start(movements().gather(on(source, roots(destination)), root, Objects.requireNonNull(blocks)));
    }

    /** Puts the members' sources, of one size, in rank order in every destination. Collective; waits. */
    public final void allGather(MemorySegment source, MemorySegment destination) {
        run(movements().allGather(on(source, destination), null));
    }

    /** Starts {@link #allGather(MemorySegment, MemorySegment)}, and borrows the buffers. Collective. */
    public final Request<@Nullable Void> allGatherAsync(MemorySegment source, MemorySegment destination) {
        return start(movements().allGather(on(source, destination), null));
    }

    /** Puts each member's source in its block of every destination. All give the same sizes. Collective; waits. */
    public final void allGather(MemorySegment source, MemorySegment destination, Blocks blocks) {
        run(movements().allGather(on(source, destination), Objects.requireNonNull(blocks)));
    }

    /** Starts {@link #allGather(MemorySegment, MemorySegment, Blocks)}, and borrows the buffers. Collective. */
    public final Request<@Nullable Void> allGatherAsync(
            MemorySegment source, MemorySegment destination, Blocks blocks) {
        return start(movements().allGather(on(source, destination), Objects.requireNonNull(blocks)));
    }

    /**
     * Cuts the root's source into equal blocks, and gives each member one. The others' sources are ignored.
     * Collective; waits.
     */
    public final void scatter(int root, MemorySegment source, MemorySegment destination) {
        run(movements().scatter(on(roots(source), destination), root, null));
    }

    /** Starts {@link #scatter(int, MemorySegment, MemorySegment)}, and borrows the buffers. Collective. */
    public final Request<@Nullable Void> scatterAsync(int root, MemorySegment source, MemorySegment destination) {
        return start(movements().scatter(on(roots(source), destination), root, null));
    }

    /**
     * Gives each member its block of the root's source. The other members' sources and blocks are ignored. Collective;
     * waits.
     */
    public final void scatter(int root, MemorySegment source, Blocks blocks, MemorySegment destination) {
        run(movements().scatter(on(roots(source), destination), root, Objects.requireNonNull(blocks)));
    }

    /** Starts {@link #scatter(int, MemorySegment, Blocks, MemorySegment)}, and borrows the buffers. Collective. */
    public final Request<@Nullable Void> scatterAsync(
            int root, MemorySegment source, Blocks blocks, MemorySegment destination) {
        return start(movements().scatter(on(roots(source), destination), root, Objects.requireNonNull(blocks)));
    }

    /**
     * Copies block j of member i's source to block i of member j's destination. All blocks have one size. Collective;
     * waits.
     */
    public final void allToAll(MemorySegment source, MemorySegment destination) {
        run(movements().allToAll(on(source, destination), null, null));
    }

    /** Starts {@link #allToAll(MemorySegment, MemorySegment)}, and borrows the buffers. Collective. */
    public final Request<@Nullable Void> allToAllAsync(MemorySegment source, MemorySegment destination) {
        return start(movements().allToAll(on(source, destination), null, null));
    }

    /**
     * Copies block j of member i's source to block i of member j's destination, which has the same size. Collective;
     * waits.
     */
    public final void allToAll(
            MemorySegment source, Blocks sourceBlocks, MemorySegment destination, Blocks destinationBlocks) {
        run(movements()
                .allToAll(
                        on(source, destination),
                        Objects.requireNonNull(sourceBlocks),
                        Objects.requireNonNull(destinationBlocks)));
    }

    /** Starts {@link #allToAll(MemorySegment, Blocks, MemorySegment, Blocks)}, and borrows the buffers. Collective. */
    public final Request<@Nullable Void> allToAllAsync(
            MemorySegment source, Blocks sourceBlocks, MemorySegment destination, Blocks destinationBlocks) {
        return start(movements()
                .allToAll(
                        on(source, destination),
                        Objects.requireNonNull(sourceBlocks),
                        Objects.requireNonNull(destinationBlocks)));
    }

    /**
     * Combines two buffers of one size as the collectives do, with {@code right[i] = left[i] op right[i]}. Local; never waits.
     * The buffers are the same memory or share no byte.
     */
    public static void reduceLocally(Reduction reduction, MemorySegment left, MemorySegment right) {
        if (left.byteSize() != right.byteSize() || left.byteSize() % reduction.elementBytes() != 0) {
            throw new IllegalArgumentException("buffers of " + left.byteSize() + " and " + right.byteSize()
                    + " bytes do not hold the same number of elements of " + reduction.elementBytes() + " bytes");
        }
        switch (reduction) {
            case Reduction.Predefined(Op op, DataType type) -> {
                ArrayKind.check("left operand", left, type);
                ArrayKind.check("right operand", right, type);
                Reductions.reduce(op, type, left, 0, right, 0, right, 0, left.byteSize());
            }
            case Reduction.Custom custom -> custom.reducer().reduce(left, right);
        }
    }

    final Reduction predefined(Op op, DataType type) {
        return reductions().predefined(op, type);
    }

    private MovementCalls movements() {
        return state.collectives().movements();
    }

    private ReductionCalls reductions() {
        return state.collectives().reductions();
    }

    private Call on(MemorySegment source, MemorySegment destination) {
        return state.collectives().on(source, destination);
    }

    /** A buffer that only the root uses, and for which the others may give anything. */
    private static MemorySegment roots(@Nullable MemorySegment buffer) {
        return buffer == null ? MemorySegment.NULL : buffer;
    }

    private void run(Call call) {
        state.collectives().run(call);
    }

    private Request<@Nullable Void> start(Call call) {
        return Request.of(engine, state.collectives().start(call));
    }

    /**
     * Sends a message with a tag of 0 or more. A small one waits only while the receiver has no room; one above {@code
     * yonder.message.eager} may wait for its receive. If the wait is interrupted, the message still goes.
     */
    public final void send(int rank, int tag, MemorySegment data) {
        sends.send(rank, tag, data, false);
    }

    /** Sends what a layout covers, packed, and waits as {@link #send(int, int, MemorySegment)} does. */
    public final void send(int rank, int tag, MemorySegment data, Layout layout) {
        sends.send(rank, tag, data, layout);
    }

    /** Sends, and waits until a receive has taken the message. */
    public final void sendSynchronous(int rank, int tag, MemorySegment data) {
        sends.send(rank, tag, data, true);
    }

    /**
     * Starts a send, and borrows the data. Of a burst of small messages, the later ones are packed together and leave when this
     * rank next waits, or within 2 ms.
     */
    public final Request<@Nullable Void> sendAsync(int rank, int tag, MemorySegment data) {
        return Request.of(messageEngine, sends.sendAsync(rank, tag, data, false));
    }

    /** Starts a send of what a layout covers. The data is packed before this returns, and is not borrowed. */
    public final Request<@Nullable Void> sendAsync(int rank, int tag, MemorySegment data, Layout layout) {
        return Request.of(messageEngine, sends.sendAsync(rank, tag, data, layout));
    }

    /** Starts a send, which borrows the data and is over when a receive has taken the message. */
    public final Request<@Nullable Void> sendSynchronousAsync(int rank, int tag, MemorySegment data) {
        return Request.of(messageEngine, sends.sendAsync(rank, tag, data, true));
    }

    /**
     * Waits for a message, and puts it in the start of the buffer.
     *
     * @param rank the sender, or {@link #ANY_SOURCE}
     * @param tag the tag, or {@link #ANY_TAG}
     * @throws dev.yonder.error.MessageTooLargeException if the buffer is too small; by default the message stays
     */
    public final Received receive(int rank, int tag, MemorySegment into) {
        return receives.receive(rank, tag, into, null, Waiting.FOREVER, reader);
    }

    /**
     * Like {@link #receive(int, int, MemorySegment)}, with a time limit for the message to turn up.
     *
     * @throws dev.yonder.error.WaitTimeoutException if none does; nothing has been received
     */
    public final Received receive(int rank, int tag, MemorySegment into, Duration timeout) {
        return receives.receive(rank, tag, into, null, Waiting.nanos(timeout), reader);
    }

    /** Waits for a message, and spreads it over the places of the buffer that a layout covers. */
    public final Received receive(int rank, int tag, MemorySegment into, Layout layout) {
        return receives.receive(rank, tag, into, layout, reader);
    }

    /** Waits for a message, and gives it in an array of its size. {@link #claim} also tells the sender and tag. */
    public final byte[] receiveBytes(int rank, int tag) {
        return receiveWhole(rank, tag).bytes();
    }

    final Receives.Whole receiveWhole(int rank, int tag) {
        return receives.receiveWhole(rank, tag);
    }

    /** Starts a receive of a message into an array of its size. */
    final Request<ByteArrayReceive> receiveWholeAsync(int rank, int tag) {
        ByteArrayReceive receive = receives.receiveWholeAsync(rank, tag);
        return Request.of(messageEngine, receive, receive::result);
    }

    /** Starts a receive, which borrows the buffer and can be {@linkplain Request#cancel cancelled} until it is matched. */
    public final Request<Received> receiveAsync(int rank, int tag, MemorySegment into) {
        return Request.ofReceive(messageEngine, receives.receiveAsync(rank, tag, into));
    }

    /** Starts a receive into the places of the buffer that a layout covers, and borrows the buffer. */
    public final Request<Received> receiveAsync(int rank, int tag, MemorySegment into, Layout layout) {
        return Request.ofReceive(messageEngine, receives.receiveAsync(rank, tag, into, layout));
    }

    /** Sends and receives at once, so that a ring of such calls cannot deadlock. Waits for both. The buffers must differ. */
    public final Received sendAndReceive(
            int target, int sendTag, MemorySegment data, int source, int receiveTag, MemorySegment into) {
        return tagged.sendAndReceive(target, sendTag, data, source, receiveTag, into, reader);
    }

    /** Waits for a message that a receive would match, and leaves it there. */
    public final Received probe(int rank, int tag) {
        return probe(rank, tag, Waiting.FOREVER).orElseThrow();
    }

    /** Like {@link #probe(int, int)}, but gives nothing once the time, which may be zero, is over. */
    public final Optional<Received> tryProbe(int rank, int tag, Duration timeout) {
        return probe(rank, tag, Waiting.nanos(timeout));
    }

    private Optional<Received> probe(int rank, int tag, long timeoutNanos) {
        HandlerThread.refuse("probe");
        return Optional.ofNullable(receives.probe(rank, tag, timeoutNanos)).map(Received::of);
    }

    /** Waits for a message and reserves it for the caller, who can then size a buffer with no race against other threads. */
    public final ClaimedMessage claim(int rank, int tag) {
        return claim(rank, tag, Waiting.FOREVER).orElseThrow();
    }

    /** Like {@link #claim(int, int)}, but gives nothing once the time, which may be zero, is over. */
    public final Optional<ClaimedMessage> tryClaim(int rank, int tag, Duration timeout) {
        return claim(rank, tag, Waiting.nanos(timeout));
    }

    private Optional<ClaimedMessage> claim(int rank, int tag, long timeoutNanos) {
        HandlerThread.refuse("claim");
        return Optional.ofNullable(receives.claim(rank, tag, timeoutNanos))
                .map(claim -> new ClaimedMessage(state.worker(), claim));
    }

    /**
     * Ends this rank's use of the team, and never waits. Its waiting receives fail, and messages that it has not received are
     * dropped. The other members' receives from it fail once they have had what it sent. Windows and active messages that were made on the team keep working. Can be repeated.
     */
    @Override
    public void close() {
        state.close();
    }
}

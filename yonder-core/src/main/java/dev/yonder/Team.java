package dev.yonder;

import dev.yonder.data.DataType;
import dev.yonder.data.Layout;
import dev.yonder.data.Op;
import dev.yonder.error.LimitExceededException;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.HandlerThread;
import dev.yonder.internal.channel.Waiting;
import dev.yonder.internal.protocol.collective.Collective;
import dev.yonder.internal.protocol.tagged.TaggedMessages;
import dev.yonder.internal.runtime.TeamState;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An ordered set of ranks, with its collectives and its tagged messages. Every method is thread-safe.
 *
 * <p>A <em>collective</em> must be called by every member, in the same order; a team's collectives go one at a time. Members
 * that enter different ones throw {@link dev.yonder.error.CollectiveMismatchException}.
 *
 * <p>A <em>tagged message</em> is matched with the earliest receive of its team that accepts its sender and tag, and two
 * messages from one sender never overtake each other.
 *
 * <p>A plain call takes heap or native memory of any arena, and has finished with it when it returns. A call that ends in
 * {@code Async} never waits, borrows its buffers until its {@link Request} is over, and refuses a confined arena's memory.
 * A call that needs a rank that has died or left throws {@link dev.yonder.error.PeerFailedException}.
 */
public sealed class Team implements AutoCloseable permits Job {
    /** In a receive or probe, accepts every sender. */
    public static final int ANY_SOURCE = TaggedMessages.ANY;

    /** In a receive or probe, accepts every tag. */
    public static final int ANY_TAG = TaggedMessages.ANY;

    private final TeamState state;
    private final Engine engine;
    private final TaggedMessages tagged;

    Team(TeamState state) {
        this.state = state;
        this.engine = state.rank().engine();
        this.tagged = state.tagged();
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

    /** {@return the rank in the job of a member} */
    public final int jobRank(int rank) {
        return state.members().jobRank(rank);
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

    private long allReduce(Op op, DataType type, long bits) {
        type.require(op);
        if (op == Op.REPLACE || op == Op.NO_OP) {
            throw new IllegalArgumentException(op + " is for windows; it is not a reduction");
        }
        return state.collectives().allReduce(Collective.ALL_REDUCE_SCALAR, op, type, bits);
    }

    /**
     * Sends a message with a tag of 0 or more. A small one waits only while the receiver has no room; one above {@code
     * yonder.message.eager} waits for its receive. If the wait is interrupted, the message still goes.
     */
    public final void send(int rank, int tag, MemorySegment data) {
        tagged.send(rank, tag, data, false);
    }

    /** Sends what a layout covers, packed, and waits as {@link #send(int, int, MemorySegment)} does. */
    public final void send(int rank, int tag, MemorySegment data, Layout layout) {
        HandlerThread.refuse("send");
        Request.of(engine, tagged.sendPacked(rank, tag, data, layout)).await();
    }

    /** Sends, and waits until a receive has taken the message. */
    public final void sendSynchronous(int rank, int tag, MemorySegment data) {
        tagged.send(rank, tag, data, true);
    }

    /**
     * Starts a send. Of a burst of small messages, the later ones are packed together and leave when this rank next waits, or
     * within 2 ms.
     */
    public final Request<@Nullable Void> sendAsync(int rank, int tag, MemorySegment data) {
        return Request.of(engine, tagged.sendAsync(rank, tag, data, false));
    }

    /** Starts a send of what a layout covers. The data is packed before this returns, and is not borrowed. */
    public final Request<@Nullable Void> sendAsync(int rank, int tag, MemorySegment data, Layout layout) {
        return Request.of(engine, tagged.sendPacked(rank, tag, data, layout));
    }

    /** Starts a send that is over when a receive has taken the message. */
    public final Request<@Nullable Void> sendSynchronousAsync(int rank, int tag, MemorySegment data) {
        return Request.of(engine, tagged.sendAsync(rank, tag, data, true));
    }

    /**
     * Waits for a message, and puts it in the start of the buffer.
     *
     * @param rank the sender, or {@link #ANY_SOURCE}
     * @param tag the tag, or {@link #ANY_TAG}
     * @throws IllegalArgumentException if the buffer is too small; the message stays, for another receive
     */
    public final Received receive(int rank, int tag, MemorySegment into) {
        return Received.of(tagged.receive(rank, tag, into, null, Waiting.FOREVER));
    }

    /**
     * Like {@link #receive(int, int, MemorySegment)}, with a time limit for the message to turn up.
     *
     * @throws dev.yonder.error.WaitTimeoutException if none does; nothing has been received
     */
    public final Received receive(int rank, int tag, MemorySegment into, Duration timeout) {
        return Received.of(tagged.receive(rank, tag, into, null, Waiting.nanos(timeout)));
    }

    /** Waits for a message, and spreads it over the places of the buffer that a layout covers. */
    public final Received receive(int rank, int tag, MemorySegment into, Layout layout) {
        return Received.of(tagged.receive(rank, tag, into, Objects.requireNonNull(layout), Waiting.FOREVER));
    }

    /** Waits for a message, and gives it in an array of its size. {@link #claim} also tells the sender and tag. */
    public final byte[] receiveBytes(int rank, int tag) {
        ClaimedMessage message = claim(rank, tag);
        long bytes = message.envelope().bytes();
        if (bytes > Integer.MAX_VALUE - Long.BYTES) {
            throw new LimitExceededException("a message of " + bytes + " bytes does not fit an array; use claim");
        }
        byte[] array = new byte[(int) bytes];
        message.receive(MemorySegment.ofArray(array));
        return array;
    }

    /** Starts a receive, which can be {@linkplain Request#cancel cancelled} until it is matched. */
    public final Request<Received> receiveAsync(int rank, int tag, MemorySegment into) {
        return Request.ofReceive(engine, tagged.receiveAsync(rank, tag, into, null));
    }

    /** Starts a receive into the places of the buffer that a layout covers. */
    public final Request<Received> receiveAsync(int rank, int tag, MemorySegment into, Layout layout) {
        return Request.ofReceive(engine, tagged.receiveAsync(rank, tag, into, Objects.requireNonNull(layout)));
    }

    /** Sends and receives at once, so that a ring of such calls cannot deadlock. Waits for both. The buffers must differ. */
    public final Received sendAndReceive(
            int target, int sendTag, MemorySegment data, int source, int receiveTag, MemorySegment into) {
        return Received.of(tagged.sendAndReceive(target, sendTag, data, source, receiveTag, into));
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
        return Optional.ofNullable(tagged.probe(rank, tag, timeoutNanos)).map(Received::of);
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
        return Optional.ofNullable(tagged.claim(rank, tag, timeoutNanos))
                .map(claim -> new ClaimedMessage(engine, claim));
    }

    /**
     * Ends this rank's use of the team, and never waits. Its waiting receives fail, and messages that it has not received are
     * dropped. Windows and active messages that were made on the team keep working. Can be repeated.
     */
    @Override
    public void close() {
        state.close();
    }
}

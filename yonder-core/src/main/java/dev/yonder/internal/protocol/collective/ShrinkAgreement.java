package dev.yonder.internal.protocol.collective;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.yonder.internal.channel.Completion;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.Frame;
import dev.yonder.internal.channel.FrameTable;
import dev.yonder.internal.channel.Peer;
import dev.yonder.internal.channel.Traffic;
import dev.yonder.internal.protocol.team.Members;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The consensus on which members of a team survive, for one shrink. It tolerates deaths while it runs. Guarded by the
 * engine lock.
 *
 * <p>The lowest surviving member is the coordinator. Each member sends it JOIN. The coordinator sends PROPOSE with the
 * set of members that joined, and sends COMMIT once each of them has sent ACCEPT or is gone. So if any member has
 * committed, every survivor holds that proposal, and a new coordinator that holds a proposal repeats it. A member that
 * has committed keeps answering, since others may have missed the COMMIT.
 *
 * <p>A frame's words are the team's context, the agreement's number, the signal and the proposed context. Its payload has a
 * bit for each proposed member.
 */
final class ShrinkAgreement extends Completion.Plain {
    static final int SIGNAL = FrameTable.COLLECTIVE + 5;

    private static final int JOIN = 0;
    private static final int PROPOSE = 1;
    private static final int ACCEPT = 2;
    private static final int COMMIT = 3;
    /** Probes a member that has not joined. It answers ABSENT if it has closed the team. */
    private static final int SUMMON = 4;
    /** Says that the sender has closed the team. */
    private static final int ABSENT = 5;

    private static final int NONE = -1;
    private static final int INSPECTIONS_PER_REMINDER = 4;

    private final Engine engine;
    private final Members members;
    private final CallSequence sequence;
    private final int number;
    private final BitSet joined = new BitSet();
    private final BitSet absent = new BitSet();
    private final BitSet unanswered = new BitSet();
    private @Nullable SurvivorTeamFactory factory;
    private BitSet proposed = new BitSet();
    private int proposedContext;
    private int proposer = NONE;
    private int coordinator = NONE;
    private int age;

    ShrinkAgreement(Engine engine, Members members, CallSequence sequence, int number) {
        this.engine = engine;
        this.members = members;
        this.sequence = sequence;
        this.number = number;
    }

    void enter(SurvivorTeamFactory own) {
        factory = own;
        joined.set(members.rank());
        advance();
    }

    boolean isEntered() {
        return factory != null;
    }

    SurvivorTeamFactory factory() {
        return Objects.requireNonNull(factory);
    }

    void hear(Frame frame) {
        int source = members.teamRank(frame.source());
        if (source < 0) {
            throw frame.malformed("comes from outside the team");
        }
        int signal = (int) frame.word(2);
        if (factory == null && sequence.isClosed()) {
            tell(source, ABSENT);
            return;
        }
        switch (signal) {
            case JOIN -> {
                joined.set(source);
                if (isOver()) {
                    tell(source, COMMIT);
                }
            }
            case PROPOSE -> consider(source, frame);
            case ACCEPT -> unanswered.clear(source);
            case COMMIT -> succeed();
            case ABSENT -> absent.set(source);
            case SUMMON -> {}
            default -> throw frame.malformed("has the unknown signal " + signal);
        }
        advance();
    }

    private void consider(int source, Frame frame) {
        // A dead coordinator's proposal can come after its successor's.
        if (source >= proposer) {
            MemorySegment bits = frame.memory().asSlice(frame.payloadOffset(), frame.payloadBytes());
            proposer = source;
            adopt(BitSet.valueOf(bits.toArray(JAVA_BYTE)), (int) frame.word(3));
            tell(source, ACCEPT);
        }
    }

    private void adopt(BitSet survivors, int context) {
        if (factory != null && !isOver() && context != proposedContext) {
            proposed = survivors;
            proposedContext = context;
            int rank = survivors.get(0, members.rank()).cardinality();
            factory.openProposed(new Members(
                    context, rank, survivors.stream().map(members::jobRank).toArray()));
        }
    }

    void advance() {
        if (factory == null || isOver()) {
            return;
        }
        int lowest = 0;
        while (isGone(lowest)) {
            lowest++;
        }
        if (lowest != coordinator) {
            coordinator = lowest;
            remind();
        }
        if (coordinator == members.rank()) {
            coordinate(factory);
        }
    }

    private void coordinate(SurvivorTeamFactory own) {
        if (proposer == NONE) {
            if (firstMissing() != NONE) {
                return;
            }
            BitSet survivors = new BitSet();
            joined.stream().filter(rank -> !isGone(rank)).forEach(survivors::set);
            adopt(survivors, own.spareContext());
        }
        if (proposer != members.rank()) {
            proposer = members.rank();
            unanswered.or(proposed);
            unanswered.clear(proposer);
            tellProposed(PROPOSE);
        }
        if (firstUnanswered() == NONE) {
            tellProposed(COMMIT);
            succeed();
        }
    }

    private int firstUnanswered() {
        return unanswered.stream().filter(rank -> !isGone(rank)).findFirst().orElse(NONE);
    }

    private int firstMissing() {
        int rank = joined.nextClearBit(0);
        while (rank < members.size() && isGone(rank)) {
            rank = joined.nextClearBit(rank + 1);
        }
        return rank < members.size() ? rank : NONE;
    }

    private boolean isGone(int rank) {
        return rank != members.rank() && (absent.get(rank) || engine.roster().isLost(members.jobRank(rank)));
    }

    /** A member may close the team after it was asked, so it is asked again. */
    void inspect() {
        if (factory != null && !isOver() && ++age % INSPECTIONS_PER_REMINDER == 0) {
            remind();
        }
    }

    private void remind() {
        if (coordinator != members.rank()) {
            ask(coordinator, JOIN);
            return;
        }
        for (int rank = joined.nextClearBit(0); rank < members.size(); rank = joined.nextClearBit(rank + 1)) {
            ask(rank, SUMMON);
        }
    }

    private void ask(int rank, int signal) {
        if (!isGone(rank) && !engine.peer(members.jobRank(rank)).isBackedUp()) {
            engine.peer(members.jobRank(rank))
                    .postStatus(SIGNAL, "", members.context(), number, signal, proposedContext);
            engine.peer(members.jobRank(rank)).push();
        }
    }

    private void tellProposed(int signal) {
        proposed.stream()
                .filter(rank -> rank != members.rank() && !isGone(rank))
                .forEach(rank -> tell(rank, signal));
    }

    private void tell(int rank, int signal) {
        byte[] bits = signal == PROPOSE ? proposed.toByteArray() : new byte[0];
        Peer peer = engine.peer(members.jobRank(rank));
        peer.force(Traffic.CONTROL, SIGNAL, 4, bits.length)
                .word(members.context())
                .word(number)
                .word(signal)
                .word(proposedContext)
                .payload(MemorySegment.ofArray(bits), 0, bits.length)
                .end();
        peer.push();
    }

    @Override
    public int awaitedRank() {
        int rank = coordinator != members.rank() ? coordinator : proposer == NONE ? firstMissing() : firstUnanswered();
        return rank == NONE ? NOBODY : members.jobRank(rank);
    }

    @Override
    public String describe() {
        return "rank " + awaitedRank() + " in " + Collective.SHRINK.call();
    }
}

package dev.yonder.internal.protocol.collective;

import dev.yonder.internal.message.Members;
import java.util.ArrayList;
import java.util.List;

/**
 * One rank's steps in an all-reduce of one word, by recursive doubling. The ranks beyond the largest power of two hand their
 * value to a partner and get the result back. Both sides of an exchange combine the same operands in the same order, so all
 * ranks end with the same bits.
 */
final class ScalarPlan {
    /** A step's slot is below this. No two frames of one call to one rank have the same slot. */
    static final int SLOTS = 64;

    private static final int FOLD_SLOT = 0;
    private static final int FIRST_ROUND_SLOT = 1;

    private ScalarPlan() {}

    enum Action {
        SEND,
        /** Combines with the peer's value as the left operand. */
        COMBINE_LEFT,
        COMBINE_RIGHT,
        /** Takes the peer's value as the result. */
        ADOPT
    }

    /** The peer is a job rank. */
    record Step(Action action, int peer, int slot) {}

    static Step[] of(Members members) {
        int rank = members.rank();
        int core = Integer.highestOneBit(members.size());
        List<Step> steps = new ArrayList<>();
        if (rank >= core) {
            steps.add(new Step(Action.SEND, members.jobRank(rank - core), FOLD_SLOT));
            steps.add(new Step(Action.ADOPT, members.jobRank(rank - core), FOLD_SLOT));
            return steps.toArray(new Step[0]);
        }
        boolean hasPartner = rank + core < members.size();
        if (hasPartner) {
            steps.add(new Step(Action.COMBINE_RIGHT, members.jobRank(rank + core), FOLD_SLOT));
        }
        for (int distance = 1, slot = FIRST_ROUND_SLOT; distance < core; distance *= 2, slot++) {
            int peer = members.jobRank(rank ^ distance);
            steps.add(new Step(Action.SEND, peer, slot));
            steps.add(new Step((rank & distance) != 0 ? Action.COMBINE_LEFT : Action.COMBINE_RIGHT, peer, slot));
        }
        if (hasPartner) {
            steps.add(new Step(Action.SEND, members.jobRank(rank + core), FOLD_SLOT));
        }
        return steps.toArray(new Step[0]);
    }
}

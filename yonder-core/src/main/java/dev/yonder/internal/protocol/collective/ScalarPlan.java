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
    private static final int PARENT_SLOT = 32;

    private ScalarPlan() {}

    enum Action {
        SEND,
        /** Combines with the peer's value as the left operand. */
        COMBINE_LEFT,
        COMBINE_RIGHT,
        /** Takes the peer's value as the result. */
        ADOPT
    }

    /** In a finished plan, the peer is a job rank. */
    record Step(Action action, int peer, int slot) {}

    /** The members of a host reduce up a tree to its leader, the leaders exchange, and the result goes back down. */
    static Step[] of(Members members, Hosts hosts) {
        Hosts tiers = hosts.tiers();
        Group neighbours = tiers.neighbours(members.rank(), 0);
        int self = neighbours.self();
        List<Step> steps = new ArrayList<>();
        for (int step = 1; step < neighbours.span(self); step *= 2) {
            steps.add(new Step(Action.COMBINE_RIGHT, neighbours.rank(self + step), childSlot(step)));
        }
        if (self == 0) {
            addExchange(steps, tiers.leaders(members.rank(), 0));
        } else {
            int parent = neighbours.rank(neighbours.parent());
            steps.add(new Step(Action.SEND, parent, childSlot(self)));
            steps.add(new Step(Action.ADOPT, parent, PARENT_SLOT));
        }
        for (int step = Integer.highestOneBit(neighbours.span(self) - 1); step > 0; step /= 2) {
            steps.add(new Step(Action.SEND, neighbours.rank(self + step), PARENT_SLOT));
        }
        return steps.stream()
                .map(step -> new Step(step.action, members.jobRank(step.peer), step.slot))
                .toArray(Step[]::new);
    }

    private static int childSlot(int distance) {
        return PARENT_SLOT + 1 + Integer.numberOfTrailingZeros(distance);
    }

    private static void addExchange(List<Step> steps, Group group) {
        int self = group.self();
        int core = Integer.highestOneBit(group.size());
        if (self >= core) {
            steps.add(new Step(Action.SEND, group.rank(self - core), FOLD_SLOT));
            steps.add(new Step(Action.ADOPT, group.rank(self - core), FOLD_SLOT));
            return;
        }
        boolean hasPartner = self + core < group.size();
        if (hasPartner) {
            steps.add(new Step(Action.COMBINE_RIGHT, group.rank(self + core), FOLD_SLOT));
        }
        for (int distance = 1, slot = FIRST_ROUND_SLOT; distance < core; distance *= 2, slot++) {
            int peer = group.rank(self ^ distance);
            steps.add(new Step(Action.SEND, peer, slot));
            steps.add(new Step((self & distance) != 0 ? Action.COMBINE_LEFT : Action.COMBINE_RIGHT, peer, slot));
        }
        if (hasPartner) {
            steps.add(new Step(Action.SEND, group.rank(self + core), FOLD_SLOT));
        }
    }
}

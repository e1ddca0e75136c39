package dev.yonder.internal.launch;

import java.util.BitSet;

/**
 * Tracks the ranks that are being killed so that all can start again. That is needed once a restartable program has
 * returned: the survivors of a death have gone on to the rest of {@code main}, where a single replacement could not
 * join them.
 */
final class FullRestart {
    private final BitSet running = new BitSet();

    FullRestart(int ranks, BitSet exited) {
        running.set(0, ranks);
        running.andNot(exited);
    }

    /** The ranks whose processes have yet to end. */
    int[] running() {
        return running.stream().toArray();
    }

    void ended(int rank) {
        running.clear(rank);
    }

    boolean isOver() {
        return running.isEmpty();
    }
}

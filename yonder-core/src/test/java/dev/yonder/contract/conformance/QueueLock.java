package dev.yonder.contract.conformance;

import dev.yonder.data.Comparison;
import dev.yonder.data.Op;

/** Mellor-Crummey and Scott's lock, in the first words of a window. Ranks are stored plus one, so that 0 is nobody. */
record QueueLock(Scene scene) {
    static final int WORDS = 3;
    /** Only rank 0's is used. */
    private static final int TAIL = 0;

    private static final int SUCCESSOR = 1;
    private static final int GRANTED = 2;

    boolean tryLock() {
        return scene.compareAndExchange(0, TAIL, 0, self()) == 0;
    }

    void lock() {
        int predecessor = (int) scene.fetchAndOp(0, TAIL, Op.REPLACE, self()) - 1;
        if (predecessor >= 0) {
            scene.fetchAndOp(predecessor, SUCCESSOR, Op.REPLACE, self());
            take(GRANTED);
        }
    }

    void unlock() {
        if (scene.window().compareAndExchangeLongRelease(0, scene.at(0, TAIL), self(), 0) != self()) {
            scene.fetchAndOp((int) take(SUCCESSOR) - 1, GRANTED, Op.REPLACE, 1);
        }
    }

    private long self() {
        return scene.rank() + 1L;
    }

    /** Waits until a word of this rank is set, and clears it. */
    private long take(int word) {
        scene.window().awaitLong(scene.at(scene.rank(), word), Comparison.NOT_EQUAL, 0);
        return scene.fetchAndOp(scene.rank(), word, Op.REPLACE, 0);
    }
}

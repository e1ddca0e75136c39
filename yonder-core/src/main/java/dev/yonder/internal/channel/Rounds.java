package dev.yonder.internal.channel;

import java.lang.invoke.ConstantBootstraps;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** Counts a rank's rounds of progress, and the polls of its application threads. Written under the engine lock. */
final class Rounds {
    private static final VarHandle POLLS = ConstantBootstraps.fieldVarHandle(
            MethodHandles.lookup(), "polls", VarHandle.class, Rounds.class, int.class);

    private int polls;
    private long lastPoller;
    private int round;

    void countRound() {
        round = round + 1 & Integer.MAX_VALUE;
    }

    void countPoll() {
        POLLS.setOpaque(this, polls + 1);
    }

    /** Tells whether another thread has polled since the calling one last did. */
    boolean takeOver() {
        long poller = Thread.currentThread().threadId();
        boolean shared = poller != lastPoller;
        lastPoller = poller;
        return shared;
    }

    /** Needs no lock. */
    int polls() {
        return (int) POLLS.getOpaque(this);
    }

    /** Never negative. */
    int round() {
        return round;
    }
}

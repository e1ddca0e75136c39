package dev.yonder.internal.channel;

import java.util.concurrent.atomic.AtomicInteger;

/** Counts a rank's rounds of progress, and the polls of its application threads. Written under the engine lock. */
final class Rounds {
    private final AtomicInteger polls = new AtomicInteger();
    private long lastPoller;
    private int round;

    void countRound() {
        round = round + 1 & Integer.MAX_VALUE;
    }

    void countPoll() {
        polls.setOpaque(polls.getPlain() + 1);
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
        return polls.getOpaque();
    }

    /** Never negative. */
    int round() {
        return round;
    }
}

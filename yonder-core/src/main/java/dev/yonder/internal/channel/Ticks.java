package dev.yonder.internal.channel;

/**
 * Says how long a progress thread rests while application threads do the polling.
 *
 * <p>Each look takes the core from the rank for some tens of microseconds, and holds up the peers that wait for it. So the
 * longer a rank has polled without a break, the longer the rests get. If it then stops polling, work waits for one rest,
 * which is a small share of the time that it has polled for.
 */
final class Ticks {
    static final long SHORTEST_NANOS = 800_000;
    static final long LONGEST_NANOS = 16 * SHORTEST_NANOS;

    /** A rest is at most one part in this many of the time since the last break. */
    static final int SHARE = 32;

    private long lastBreakNanos;
    private boolean wasLong;

    Ticks(long nowNanos) {
        lastBreakNanos = nowNanos;
    }

    /** Notes that nobody has polled since the last look. */
    void noteBreak(long nowNanos) {
        lastBreakNanos = nowNanos;
        wasLong = false;
    }

    /** A short rest follows each long one, since a long one cannot show that the rank computes between its polls. */
    long nextRestNanos(long nowNanos) {
        long rest = wasLong
                ? SHORTEST_NANOS
                : Math.clamp((nowNanos - lastBreakNanos) / SHARE, SHORTEST_NANOS, LONGEST_NANOS);
        wasLong = rest > SHORTEST_NANOS;
        return rest;
    }
}

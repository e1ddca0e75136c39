package dev.yonder.internal.transport.tcp;

/**
 * The time for which this rank has been inspecting its connections. It all but stands still while the rank is paused,
 * so that on waking the rank does not blame its peers for the silence.
 */
final class RunningClock {
    private static final long LONGEST_STEP_NANOS = 300_000_000;

    private long lastNanos = System.nanoTime();
    private long nanos;

    void advance(long nowNanos) {
        nanos += Math.clamp(nowNanos - lastNanos, 0, LONGEST_STEP_NANOS);
        lastNanos = nowNanos;
    }

    long nanos() {
        return nanos;
    }
}

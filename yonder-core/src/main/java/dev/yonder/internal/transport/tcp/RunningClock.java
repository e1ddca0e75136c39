package dev.yonder.internal.transport.tcp;

/**
 * A clock for timeouts that nearly stops while this process is paused, because it advances by at most 0.3 s for each
 * inspection. So a rank that resumes does not take its peers for dead.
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

package dev.yonder.internal.meter;

/** A clock that runs while at least one thread waits. */
final class WaitClock {
    private int waiters;
    private long sinceNanos;
    private long totalNanos;

    /** Gives the time of the call. */
    synchronized long enter() {
        long now = System.nanoTime();
        if (waiters++ == 0) {
            sinceNanos = now;
        }
        return now;
    }

    /** Gives the time of the call. */
    synchronized long exit() {
        long now = System.nanoTime();
        if (--waiters == 0) {
            totalNanos += now - sinceNanos;
        }
        return now;
    }

    synchronized long nanos() {
        return totalNanos + (waiters > 0 ? System.nanoTime() - sinceNanos : 0);
    }
}

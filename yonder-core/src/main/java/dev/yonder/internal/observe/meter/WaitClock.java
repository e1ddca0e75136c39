package dev.yonder.internal.observe.meter;

import java.util.concurrent.atomic.AtomicLong;

/** A clock that runs while at least one thread waits. */
final class WaitClock {
    private volatile int waiters;
    private long sinceNanos;
    private long totalNanos;

    /** Written under the engine lock. */
    private final AtomicLong spunNanos = new AtomicLong();

    /** Gives the time of the call. */
    synchronized long enter() {
        long now = System.nanoTime();
        waiters = waiters + 1;
        if (waiters == 1) {
            sinceNanos = now;
        }
        return now;
    }

    /** Gives the time of the call. */
    synchronized long exit() {
        long now = System.nanoTime();
        waiters = waiters - 1;
        if (waiters == 0) {
            totalNanos += now - sinceNanos;
        }
        return now;
    }

    /** Adds a short wait that was not entered, unless the clock runs anyway. */
    void addUnderLock(long nanos) {
        if (waiters == 0) {
            spunNanos.lazySet(spunNanos.get() + nanos);
        }
    }

    synchronized long nanos() {
        return spunNanos.get() + totalNanos + (waiters > 0 ? System.nanoTime() - sinceNanos : 0);
    }
}

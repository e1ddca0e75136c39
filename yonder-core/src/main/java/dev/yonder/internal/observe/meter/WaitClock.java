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

    /**
     * Adds a short wait that did not go through {@link #enter}. It is skipped while another thread waits, so that no
     * time counts twice.
     */
    void addUnderLock(long nanos) {
        if (waiters == 0) {
            spunNanos.lazySet(spunNanos.get() + nanos);
        }
    }

    synchronized long nanos() {
        return spunNanos.get() + totalNanos + (waiters > 0 ? System.nanoTime() - sinceNanos : 0);
    }
}

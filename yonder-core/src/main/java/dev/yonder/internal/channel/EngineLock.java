package dev.yonder.internal.channel;

import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A reentrant lock that costs one compare-and-set to take and a plain store to free, since every message takes it.
 *
 * <p>It is only ever tried for. Freeing it wakes nobody, and a thread that waits for it reserves nothing, so one that is
 * not running never keeps the others out. A thread that tries in vain leaves a hint, at which a polling holder gives way.
 */
final class EngineLock {
    private static final AtomicLongFieldUpdater<EngineLock> OWNER =
            AtomicLongFieldUpdater.newUpdater(EngineLock.class, "owner");
    private static final long FREE = 0;
    private static final int SPINS = 100;
    private static final int YIELDS = 50;
    private static final long SHORTEST_NAP_NANOS = 50_000;
    private static final long LONGEST_NAP_NANOS = 1_000_000;

    private volatile long owner = FREE;
    private volatile boolean wanted;
    private int reentries;

    /** Takes the lock for a poll, unless any thread holds it, or one has wanted it since the last such call. */
    boolean tryLock() {
        if (wanted) {
            wanted = false;
            return false;
        }
        return take();
    }

    void lock() {
        if (!take()) {
            lockSlowly(null);
        }
    }

    /** Takes the lock unless a test comes true first. Tells whether it did. */
    boolean lockUnless(BooleanSupplier hopeless) {
        return take() || lockSlowly(hopeless);
    }

    /** Whether another thread has tried to take the lock. */
    boolean isWanted() {
        return wanted;
    }

    boolean isHeldByCurrentThread() {
        return owner == Thread.currentThread().threadId();
    }

    /** Whether the next {@link #unlock} frees the lock. */
    boolean isOutermost() {
        return reentries == 0;
    }

    void unlock() {
        if (reentries > 0) {
            reentries--;
        } else {
            // Partner of the compare-and-set in take.
            OWNER.lazySet(this, FREE);
        }
    }

    private boolean take() {
        return owner == FREE
                && OWNER.compareAndSet(this, FREE, Thread.currentThread().threadId());
    }

    /** Plain locking passes no test, since making one could fail on a full heap. */
    @SuppressWarnings("ThreadPriorityCheck") // The holder may need this very core.
    private boolean lockSlowly(@Nullable BooleanSupplier hopeless) {
        if (isHeldByCurrentThread()) {
            reentries++;
            return true;
        }
        boolean interrupted = false;
        boolean taken = spin(SPINS);
        for (int tries = 0; !taken && tries < YIELDS; tries++) {
            Thread.yield();
            taken = spin(1);
        }
        for (long nap = SHORTEST_NAP_NANOS; !taken && (hopeless == null || !hopeless.getAsBoolean()); ) {
            interrupted |= Thread.interrupted();
            LockSupport.parkNanos(this, nap);
            nap = Math.min(2 * nap, LONGEST_NAP_NANOS);
            taken = spin(SPINS);
        }
        wanted = false;
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return taken;
    }

    private boolean spin(int tries) {
        for (int i = 0; i < tries; i++) {
            if (take()) {
                return true;
            }
            if (!wanted) {
                wanted = true;
            }
            Thread.onSpinWait();
        }
        return false;
    }
}

package dev.yonder.internal.channel;

import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A reentrant lock that costs one compare-and-set to take and a plain store to free, since every message takes it.
 *
 * <p>A thread that fails to take the lock sets {@code wanted}, and a holder that is only polling then unlocks. If that
 * is not enough, the thread parks briefly. The next unlock wakes it and reserves the lock for it for 0.2 ms. The
 * reservation expires whether or not the thread runs, so a thread without a core or carrier cannot block the others.
 */
final class EngineLock {
    private static final AtomicLongFieldUpdater<EngineLock> OWNER =
            AtomicLongFieldUpdater.newUpdater(EngineLock.class, "owner");
    private static final long FREE = 0;
    private static final int SPINS = 100;
    private static final int YIELDS = 2;
    private static final long FAVOUR_NANOS = 200_000;
    private static final long SHORTEST_NAP_NANOS = 50_000;
    private static final long LONGEST_NAP_NANOS = 1_000_000;

    private volatile long owner = FREE;
    private volatile boolean wanted;
    private int reentries;

    /** The thread that parked last. Other parked threads wake by timeout and then store themselves here again. */
    private volatile @Nullable Thread napping;

    private volatile @Nullable Thread favoured;
    private volatile long favourEndNanos;

    /**
     * Takes the lock for a poll. Fails if the lock is held, or if another thread has asked for it since the last call.
     */
    boolean tryLock() {
        if (wanted) {
            wanted = false;
            return false;
        }
        return take();
    }

    void lock() {
        if (!take()) {
            lockSlowly();
        }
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
        } else if (napping == null) {
            // Partner of the compare-and-set in take.
            OWNER.lazySet(this, FREE);
        } else {
            handOver();
        }
    }

    private void handOver() {
        Thread next = napping;
        napping = null;
        favourEndNanos = System.nanoTime() + FAVOUR_NANOS;
        favoured = next;
        owner = FREE;
        LockSupport.unpark(next);
    }

    /** Clears the reservation if it is the calling thread's or has expired, and tells whether it did. */
    private boolean endFavour() {
        if (!Thread.currentThread().equals(favoured) && System.nanoTime() - favourEndNanos < 0) {
            return false;
        }
        favoured = null;
        return true;
    }

    private boolean take() {
        return owner == FREE
                && (favoured == null || endFavour())
                && OWNER.compareAndSet(this, FREE, Thread.currentThread().threadId());
    }

    @SuppressWarnings("ThreadPriorityCheck") // The holder may need this very core.
    private void lockSlowly() {
        if (isHeldByCurrentThread()) {
            reentries++;
            return;
        }
        boolean interrupted = false;
        boolean taken = spin(SPINS);
        for (int tries = 0; !taken && tries < YIELDS; tries++) {
            Thread.yield();
            taken = spin(1);
        }
        for (long nap = SHORTEST_NAP_NANOS; !taken; ) {
            interrupted |= Thread.interrupted();
            napping = Thread.currentThread();
            LockSupport.parkNanos(this, nap);
            nap = Math.min(2 * nap, LONGEST_NAP_NANOS);
            taken = spin(SPINS);
        }
        if (Thread.currentThread().equals(napping)) {
            napping = null;
        }
        wanted = false;
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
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

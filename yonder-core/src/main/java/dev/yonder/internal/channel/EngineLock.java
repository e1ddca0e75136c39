package dev.yonder.internal.channel;

import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A reentrant lock that costs one compare-and-set to take and a plain store to free, since every message takes it.
 *
 * <p>A thread that tries in vain leaves a hint, at which a polling holder gives way. If that is not enough it naps, and the
 * next release wakes it and keeps the others out for a moment. That moment ends whether or not the thread runs, so one that
 * has no core or carrier never keeps the lock from the rest.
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

    /** The last thread that began a nap. Others that nap put themselves here again when they wake. */
    private volatile @Nullable Thread napping;

    private volatile @Nullable Thread favoured;
    private volatile long favourEndNanos;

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

    /** Whether the calling thread may take the lock although one was favoured. */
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

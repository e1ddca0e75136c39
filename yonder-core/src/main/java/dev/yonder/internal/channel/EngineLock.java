package dev.yonder.internal.channel;

import java.lang.invoke.ConstantBootstraps;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A reentrant lock that costs one compare-and-set to take and a plain store to free, since every message takes it.
 *
 * <p>So freeing it wakes nobody. Threads that find it taken for long line up on a lock of the JDK's, and only the first in
 * line looks at this one, again and again, while it keeps newcomers out.
 */
final class EngineLock {
    private static final VarHandle OWNER = ConstantBootstraps.fieldVarHandle(
            MethodHandles.lookup(), "owner", VarHandle.class, EngineLock.class, long.class);
    private static final long FREE = 0;
    private static final int SPINS = 100;
    private static final int YIELDS = 50;
    private static final long NAP_NANOS = 50_000;

    private final ReentrantLock line = new ReentrantLock();
    private final Consumer<Throwable> onFault;
    private volatile long owner = FREE;
    private volatile boolean awaited;
    private volatile boolean wanted;
    private int reentries;
    private boolean settled = true;
    private Unsettled unsettled = () -> {};

    EngineLock(Consumer<Throwable> onFault) {
        this.onFault = onFault;
    }

    /** Takes the lock unless it is held, by any thread, or awaited. */
    boolean tryLock() {
        boolean taken = takeIfFree();
        if (taken && !settled) {
            settleOrUnlock();
        }
        return taken;
    }

    void lock() {
        lockAsLeft();
        if (!settled) {
            settleOrUnlock();
        }
    }

    /** Takes the lock, which the caller does not hold, unless a test comes true first. Tells whether it did. */
    boolean lockUnless(BooleanSupplier hopeless) {
        while (!line.tryLock()) {
            if (hopeless.getAsBoolean()) {
                return false;
            }
            LockSupport.parkNanos(this, NAP_NANOS);
        }
        boolean taken = takeAndLeaveLine(hopeless);
        if (taken && !settled) {
            settleOrUnlock();
        }
        return taken;
    }

    private void settleOrUnlock() {
        try {
            settle();
        } catch (RuntimeException | Error e) {
            unlock();
            throw e;
        }
    }

    /** Takes the lock for one who may go on with what is {@link Unsettled}, and else will {@link #settle} it. */
    void lockAsLeft() {
        if (!takeIfFree()) {
            lockSlowly();
        }
    }

    void settle() {
        if (!settled) {
            settled = true;
            settle(unsettled);
        }
    }

    /** Counts that are left half done could make a peer wait for ever, so a fault here fails the job. */
    void settle(Unsettled rest) {
        try {
            rest.settle();
        } catch (RuntimeException | Error e) {
            onFault.accept(e);
            throw e;
        }
    }

    /** Frees the lock, which is held once, and leaves something for the next holder to settle. */
    @SuppressWarnings("ReferenceEquality") // The test spares the collector's write barrier.
    void unlockUnsettled(Unsettled rest) {
        if (unsettled != rest) {
            unsettled = rest;
        }
        settled = false;
        unlock();
    }

    /** Whether another thread is trying to take the lock. A hint, for a holder that could give way. */
    boolean isWanted() {
        return wanted || awaited;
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
            OWNER.setRelease(this, FREE);
        }
    }

    private boolean takeIfFree() {
        return !awaited && owner == FREE && take();
    }

    private boolean take() {
        return OWNER.compareAndSet(this, FREE, Thread.currentThread().threadId());
    }

    private void lockSlowly() {
        if (isHeldByCurrentThread()) {
            reentries++;
            return;
        }
        wanted = true;
        boolean taken = false;
        for (int i = 0; i < SPINS && !awaited && !taken; i++) {
            Thread.onSpinWait();
            taken = takeIfFree();
        }
        wanted = false;
        if (taken) {
            return;
        }
        line.lock();
        takeAndLeaveLine(null);
    }

    /** Plain locking passes no test, since making one could fail on a full heap. */
    private boolean takeAndLeaveLine(@Nullable BooleanSupplier hopeless) {
        awaited = true;
        try {
            return awaitFirstInLine(hopeless);
        } finally {
            awaited = false;
            line.unlock();
        }
    }

    @SuppressWarnings("ThreadPriorityCheck") // The holder may need this very core.
    private boolean awaitFirstInLine(@Nullable BooleanSupplier hopeless) {
        boolean interrupted = false;
        boolean taken = true;
        for (int tries = 0; owner != FREE || !take(); tries++) {
            if (tries < YIELDS) {
                Thread.yield();
            } else if (hopeless != null && hopeless.getAsBoolean()) {
                taken = false;
                break;
            } else {
                interrupted |= Thread.interrupted();
                LockSupport.parkNanos(this, NAP_NANOS);
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return taken;
    }
}

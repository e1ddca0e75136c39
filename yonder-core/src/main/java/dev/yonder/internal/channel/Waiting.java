package dev.yonder.internal.channel;

import dev.yonder.error.WaitInterruptedException;
import dev.yonder.error.WaitTimeoutException;
import dev.yonder.internal.channel.Sleepers.Sleeper;
import dev.yonder.internal.meter.Meter;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * How a thread waits: it drives progress while it spins, then while it yields, and then sleeps and leaves progress to the
 * progress threads. Callers hold no lock. A wait throws if the thread is interrupted or the job fails or ends.
 */
public final class Waiting {
    public static final long FOREVER = Long.MAX_VALUE;

    /** Reading the clock costs as much as a poll of shared memory. */
    private static final int POLLS_PER_CLOCK_READING = 64;

    /** A simulated network moves only while threads rest, so a loop of tests must rest too. */
    private static final long SIMULATED_TEST_NANOS = 200_000;

    /** A yield that finds no other thread to run returns sooner than this. */
    private static final long LONE_YIELD_NANOS = 2_000;

    /** The shortest nap lasts 50 microseconds, which is little beside so many yields. */
    private static final int SHARED_YIELDS_PER_NAP = 256;

    /** A wait that has kept finding other work for this long is listed with the sleeping ones. */
    private static final long BUSY_NANOS = 20_000_000;

    private final Engine engine;
    private final Driver driver;
    private final Meter meter;
    private final boolean simulated;
    private final long spinNanos;
    private final long pollNanos;
    private final Warnings warnings;

    /** Whether the last yield ran another thread, which may be the awaited rank. A hint, so races do no harm. */
    private boolean coreIsShared;

    /** How many yields in a row ran another thread, where each rank could have a core. Also a hint. */
    private int sharedYields;

    Waiting(Engine engine, Settings settings, boolean crowded) {
        this.engine = engine;
        this.driver = engine.driver();
        this.meter = engine.meter();
        this.simulated = engine.simulation() != null;
        this.spinNanos = crowded ? 0 : settings.number(Setting.SPIN);
        this.pollNanos = spinNanos + settings.number(Setting.YIELD);
        this.warnings = engine.warnings();
    }

    /** Converts a caller's time limit, which may be too large for nanoseconds. */
    public static long nanos(Duration timeout) {
        if (timeout.isNegative()) {
            throw new IllegalArgumentException("the timeout " + timeout + " is negative");
        }
        return TimeUnit.NANOSECONDS.convert(timeout);
    }

    long spinNanos() {
        return spinNanos;
    }

    boolean maySpin() {
        return spinNanos > 0 && !coreIsShared && !Thread.currentThread().isVirtual();
    }

    /** Waits for an operation, and gives its result or throws its failure. */
    public <T extends @Nullable Object> T result(Completion<T> operation) {
        await(operation);
        operation.checkSucceeded();
        return operation.result();
    }

    public void await(Wait wait) {
        if (!wait.isOver()) {
            await(wait, FOREVER);
        }
    }

    /** Waits, and tells whether the wait was over in time. */
    public boolean await(Wait wait, long timeoutNanos) {
        return meter.watchesWaits() ? awaitTimed(wait, timeoutNanos) : awaitUntimed(wait, timeoutNanos);
    }

    private boolean awaitTimed(Wait wait, long timeoutNanos) {
        if (wait.isIdle()) {
            return awaitUntimed(wait, timeoutNanos);
        }
        int peer;
        String description;
        engine.lock();
        try {
            // A wait that is over may no longer know what it was for.
            if (wait.isOver()) {
                return true;
            }
            peer = wait.awaitedRank();
            description = meter.recordsWaits() ? wait.describe() : "";
        } finally {
            engine.unlock();
        }
        return meter.time(peer, description, () -> awaitUntimed(wait, timeoutNanos));
    }

    private boolean awaitUntimed(Wait wait, long timeoutNanos) {
        if (simulated || Thread.currentThread().isVirtual()) {
            return wait.isOver() || sleep(wait, System.nanoTime(), timeoutNanos, wait.isIdle());
        }
        if (spinNanos > 0 && timeoutNanos > 0 && !coreIsShared) {
            for (int i = 0; i < POLLS_PER_CLOCK_READING; i++) {
                int outcome = driver.poll();
                if (wait.isOver()) {
                    return true;
                }
                if ((outcome & Driver.SHARED) != 0) {
                    return awaitSlowly(wait, timeoutNanos, true);
                }
                Thread.onSpinWait();
            }
        }
        return awaitSlowly(wait, timeoutNanos, false);
    }

    /** Makes one round of progress, and tells whether the wait is over. */
    public boolean test(Wait wait) {
        if (wait.isOver()) {
            return true;
        }
        if (simulated) {
            return !Thread.currentThread().isInterrupted()
                    && sleep(wait, System.nanoTime(), SIMULATED_TEST_NANOS, wait.isIdle());
        }
        driver.poll();
        if (wait.isOver()) {
            return true;
        }
        engine.checkRunning();
        return false;
    }

    /**
     * Polls for as long as there was work lately, so that a rank in a wait serves its peers at full speed. Where several
     * threads poll, each yields, as they may share a core, and all but the busiest soon sleep.
     */
    private boolean awaitSlowly(Wait wait, long timeoutNanos, boolean sharedAtFirst) {
        return awaitSlowly(wait, System.nanoTime(), timeoutNanos, sharedAtFirst, false);
    }

    private boolean awaitSlowly(Wait wait, long start, long timeoutNanos, boolean sharedAtFirst, boolean listed) {
        long lastWork = listed ? System.nanoTime() : start;
        boolean shared = sharedAtFirst;
        boolean warned = wait.isIdle();
        for (long now = lastWork; now - lastWork < pollNanos; ) {
            boolean spin = !shared && !coreIsShared && now - lastWork < spinNanos && timeoutNanos > 0;
            int outcome = 0;
            for (int i = spin ? POLLS_PER_CLOCK_READING : 1; i > 0 && outcome == 0; i--) {
                outcome = driver.poll();
                if (wait.isOver()) {
                    return true;
                }
                Thread.onSpinWait();
            }
            now = System.nanoTime();
            if (now - start >= timeoutNanos) {
                return false;
            }
            checkMayWait(wait);
            if (!listed && now - start >= BUSY_NANOS) {
                return awaitListed(wait, start, timeoutNanos, shared);
            }
            // Listing starts this method afresh, which would forget an earlier warning.
            warned = warned || (listed && warnIfLong(wait, now - start));
            shared |= (outcome & Driver.SHARED) != 0;
            if (outcome == Driver.WORKED && !shared) {
                lastWork = now;
            } else if (!spin) {
                now = yieldCore(now);
            }
        }
        return sleep(wait, start, timeoutNanos, warned);
    }

    /** A wait that serves busy peers may never sleep. It must be known all the same, and hear if its peer leaves. */
    private boolean awaitListed(Wait wait, long start, long timeoutNanos, boolean shared) {
        try {
            engine.run(() -> {
                engine.sleepers().addBusy(wait, start);
                wait.beforeSleep();
            });
            return awaitSlowly(wait, start, timeoutNanos, shared, true);
        } finally {
            engine.run(engine.sleepers()::removeBusy);
        }
    }

    private boolean warnIfLong(Wait wait, long waitedNanos) {
        return waitedNanos >= warnings.limitNanos() && warnings.ifLong(() -> describe(wait), waitedNanos);
    }

    /**
     * Linux looks for an idle core when a thread wakes, and not when it yields. So two ranks that meet on one core would
     * take turns there for up to 200 ms while another idles, unless one of them naps now and then.
     */
    @SuppressWarnings("ThreadPriorityCheck") // Ranks that share a core must let each other run.
    private long yieldCore(long before) {
        sharedYields = coreIsShared && spinNanos > 0 ? sharedYields + 1 : 0;
        if (sharedYields < SHARED_YIELDS_PER_NAP) {
            Thread.yield();
        } else {
            sharedYields = 0;
            LockSupport.parkNanos(1);
        }
        long after = System.nanoTime();
        coreIsShared = after - before > LONE_YIELD_NANOS;
        return after;
    }

    private boolean sleep(Wait wait, long start, long timeoutNanos, boolean warnedAlready) {
        boolean warned = warnedAlready;
        while (true) {
            warned = warned || warnIfLong(wait, System.nanoTime() - start);
            park(wait, start, warned ? timeoutNanos : Math.min(timeoutNanos, warnings.limitNanos()));
            if (wait.isOver()) {
                return true;
            }
            if (System.nanoTime() - start >= timeoutNanos) {
                return false;
            }
            checkMayWait(wait);
        }
    }

    private void park(Wait wait, long start, long untilNanos) {
        Sleeper sleeper;
        engine.lock();
        try {
            wait.beforeSleep();
            if (!simulated) {
                driver.progress();
            }
            if (wait.isOver() || !engine.isRunning()) {
                return;
            }
            sleeper = engine.sleepers().add(wait, start);
            engine.summonProgress();
        } finally {
            engine.unlock();
        }
        if (simulated) {
            Objects.requireNonNull(engine.simulation()).rested();
        }
        long left = untilNanos - (System.nanoTime() - start);
        while (left > 0 && !sleeper.isWoken() && !Thread.currentThread().isInterrupted()) {
            LockSupport.parkNanos(wait, left);
            left = untilNanos - (System.nanoTime() - start);
        }
        engine.lock();
        try {
            engine.sleepers().remove(sleeper);
        } finally {
            engine.unlock();
        }
    }

    private void checkMayWait(Wait wait) {
        engine.checkRunning();
        if (Thread.currentThread().isInterrupted()) {
            throw new WaitInterruptedException(
                    "rank " + engine.rank() + " was interrupted while it waited for " + describe(wait));
        }
    }

    /** The exception for a wait that ran out of time. */
    public WaitTimeoutException timedOut(Wait wait, long timeoutNanos) {
        return new WaitTimeoutException(warnings.waitedFor(describe(wait), timeoutNanos));
    }

    private String describe(Wait wait) {
        return engine.locked(wait::describe);
    }
}

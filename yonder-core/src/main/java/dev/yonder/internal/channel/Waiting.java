package dev.yonder.internal.channel;

import dev.yonder.error.DeadlockException;
import dev.yonder.error.WaitInterruptedException;
import dev.yonder.error.WaitTimeoutException;
import dev.yonder.internal.memory.FaultPoints;
import dev.yonder.internal.observe.meter.Meter;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * How a thread waits: it drives progress while it spins, then while it yields, and then sleeps and leaves progress to the
 * progress threads. Callers hold no lock, except in {@link #spin}. A wait throws if the thread is interrupted or the job
 * fails or ends.
 */
public final class Waiting {
    public static final long FOREVER = Long.MAX_VALUE;

    /**
     * The bits of a poll's outcome. WORKED: something moved. SHARED: another thread has polled since this one last did.
     */
    private static final int WORKED = 1;

    private static final int SHARED = 2;

    /**
     * A simulated network moves only while threads sleep, so a program that loops on a test must sleep for this long.
     */
    private static final long SIMULATED_TEST_NANOS = 200_000;

    /** A wait that has stayed busy for this long is added to {@link AwakeWaits}, so that status reports can see it. */
    private static final long BUSY_NANOS = 20_000_000;

    /**
     * The extra time given to an update that cannot be cancelled, after its wait was cut short. A target that is not
     * paused needs far less.
     */
    public static final long GRACE_NANOS = 1_000_000_000;

    private static final long RETRY_NANOS = 100_000;

    /** The longest that a thread yields before it sleeps if it is not the only one of its rank that waits. */
    private static final long BRIEF_YIELD_NANOS = 1_000_000;

    private final Engine engine;
    private final EngineLock lock;
    private final ProgressDriver driver;
    private final Meter meter;
    private final Spinner spinner;
    private final boolean simulated;
    private final boolean crowded;
    private final long pollNanos;
    private final long briefPollNanos;
    private final LongWaitWarnings warnings;

    Waiting(Engine engine, EngineLock lock, Settings settings, boolean crowded) {
        this.engine = engine;
        this.lock = lock;
        this.driver = engine.driver();
        this.meter = engine.meter();
        this.simulated = engine.simulation() != null;
        this.spinner = new Spinner(engine, lock, settings.number(Setting.SPIN), crowded);
        this.briefPollNanos = spinner.spinNanos() + Math.min(settings.number(Setting.YIELD), BRIEF_YIELD_NANOS);
        this.pollNanos = spinner.spinNanos() + settings.number(Setting.YIELD);
        this.crowded = crowded;
        this.warnings = engine.warnings();
    }

    /** Converts a caller's time limit, which may be too large for nanoseconds. */
    public static long nanos(Duration timeout) {
        if (timeout.isNegative()) {
            throw new IllegalArgumentException("the timeout " + timeout + " is negative");
        }
        return TimeUnit.NANOSECONDS.convert(timeout);
    }

    /** Whether the ranks of this machine outnumber its cores. */
    public boolean isCrowded() {
        return crowded;
    }

    long spinNanos() {
        return spinner.spinNanos();
    }

    /** How long a platform thread's wait polls at least before it sleeps. */
    public long leastPollingNanos() {
        return briefPollNanos;
    }

    /** Waits for an operation, and gives its result or throws its failure. */
    public <T extends @Nullable Object> T result(Completion<T> operation) {
        await(operation);
        operation.checkSucceeded();
        return operation.result();
    }

    public void await(Wait wait) {
        await(wait, FOREVER);
    }

    /** Waits, and tells whether the wait was over in time. */
    public boolean await(Wait wait, long timeoutNanos) {
        return wait.isOver() || spinUnlessBusy(wait, timeoutNanos, goalOf(wait)) || awaitAfterSpin(wait, timeoutNanos);
    }

    /**
     * Runs a last wait for an operation that cannot be cancelled, after its first wait was cut short. If this wait
     * throws too, the result is false, because the caller reports the first exception. The interrupt status is
     * preserved.
     */
    public static boolean despiteInterrupt(BooleanSupplier finishes) {
        boolean interrupted = Thread.interrupted();
        try {
            return finishes.getAsBoolean();
        } catch (RuntimeException | Error secondReason) {
            return false;
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /**
     * Waits despite interrupts and job failure, for a caller that must not return early. The interrupt status is
     * preserved.
     */
    public void awaitRegardless(Wait wait) {
        boolean interrupted = false;
        while (!wait.isOver()) {
            interrupted |= Thread.interrupted();
            try {
                await(wait);
            } catch (RuntimeException | OutOfMemoryError e) {
                LockSupport.parkNanos(RETRY_NANOS);
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /**
     * Like {@link #await(Wait, long)}, for a caller that will wait for more operations next. Its polls therefore handle
     * every message that has arrived, and do not stop at the awaited one.
     */
    public boolean awaitAmongOthers(Wait wait, long timeoutNanos) {
        return wait.isOver() || spinUnlessBusy(wait, timeoutNanos, null) || awaitAfterSpin(wait, timeoutNanos);
    }

    private static @Nullable Completion<?> goalOf(Wait wait) {
        return wait instanceof Completion<?> operation ? operation : null;
    }

    /**
     * Spins for a few microseconds, which is the first part of a wait. The caller holds the lock, and not recursively.
     *
     * @return whether the wait is over; if not, the caller frees the lock and calls {@link #awaitAfterSpin}
     */
    public boolean spin(Wait wait, long timeoutNanos) {
        return wait.isOver() || (!simulated && spinner.spin(wait, goalOf(wait), timeoutNanos, meter.counts()));
    }

    private boolean spinUnlessBusy(Wait wait, long timeoutNanos, @Nullable Completion<?> goal) {
        if (simulated || !lock.tryLock()) {
            return false;
        }
        try {
            return spinner.spin(wait, goal, timeoutNanos, meter.counts());
        } finally {
            engine.unlock();
        }
    }

    /** Yields and then sleeps, which is the rest of a wait. Tells whether the wait was over in time. */
    public boolean awaitAfterSpin(Wait wait, long timeoutNanos) {
        if (!meter.watchesWaits() || wait.isIdle()) {
            return awaitUntimed(wait, timeoutNanos);
        }
        int peer;
        String description;
        engine.lock();
        try {
            // A finished wait may have dropped the state that describes it.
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
        long start = System.nanoTime();
        return wait.isOver()
                || (simulated
                        ? sleep(wait, start, timeoutNanos, wait.isIdle())
                        : pollAndYield(wait, start, timeoutNanos, false));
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
        boolean worked = (poll(wait, 0) & WORKED) != 0;
        boolean over = wait.isOver();
        spinner.afterTest(worked || over);
        if (over) {
            return true;
        }
        engine.group().pollOthers(engine);
        engine.checkRunning();
        return false;
    }

    /**
     * Makes a round of progress unless another thread has the lock. If no other thread polls and the round found work,
     * this goes on to spin.
     */
    private int poll(Wait wait, long timeoutNanos) {
        if (!lock.tryLock()) {
            return 0;
        }
        try {
            int outcome = driver.takeOver() ? SHARED : 0;
            outcome |= progressTowards(wait) ? WORKED : 0;
            if (outcome == WORKED && timeoutNanos > 0 && !wait.isOver()) {
                spinner.spin(wait, goalOf(wait), timeoutNanos, false);
            }
            return outcome;
        } finally {
            engine.unlock();
        }
    }

    /** Messages behind the awaited one stay where they are, so that their receives need no further copy. */
    private boolean progressTowards(Wait wait) {
        driver.aimAt(goalOf(wait));
        try {
            return driver.progress();
        } finally {
            driver.aimAt(null);
        }
    }

    /**
     * Polls for as long as work keeps arriving, so that a waiting rank serves its peers at full speed. If several
     * threads poll, each yields after a poll because they may share a core, and all but the busiest soon go to sleep.
     */
    private boolean pollAndYield(Wait wait, long start, long timeoutNanos, boolean listed) {
        long lastWork = listed ? System.nanoTime() : start;
        boolean shared = false;
        boolean warned = wait.isIdle();
        for (long now = lastWork; now - lastWork < patienceNanos(shared || wait.isIdle()); ) {
            int outcome = poll(wait, shared ? 0 : timeoutNanos - (now - start));
            if (wait.isOver()) {
                return true;
            }
            now = System.nanoTime();
            if (now - start >= timeoutNanos) {
                return false;
            }
            checkMayWait(wait);
            if (!listed && now - start >= BUSY_NANOS) {
                return awaitListed(wait, start, timeoutNanos);
            }
            // awaitListed calls this method anew and would warn twice, so only a listed wait warns.
            warned = warned || (listed && warnIfLong(wait, now - start));
            shared |= (outcome & SHARED) != 0;
            if (outcome == WORKED && !shared && !Thread.currentThread().isVirtual()) {
                lastWork = now;
            } else {
                engine.group().pollOthers(engine);
                now = spinner.yieldCore(now);
                if (wait.isOver()) {
                    return true;
                }
            }
        }
        return sleep(wait, start, timeoutNanos, warned);
    }

    /**
     * How long a thread polls in vain before it sleeps. A rank's only waiter outlasts the time slice for which its peer may lose
     * the core, as to the JIT compiler. A sleep would cost it a wake-up, and Linux may then put both ranks on one core.
     */
    private long patienceNanos(boolean amongThreads) {
        // A virtual thread's yield does not give the core to other processes, so it goes to sleep sooner.
        if (Thread.currentThread().isVirtual()) {
            return spinner.spinNanos();
        }
        return amongThreads ? briefPollNanos : pollNanos;
    }

    /**
     * Goes on with a wait that may never sleep because its peers keep it busy. It must still show up in status reports,
     * and must still be told if the awaited rank leaves.
     */
    private boolean awaitListed(Wait wait, long start, long timeoutNanos) {
        try {
            engine.awakeWaits().add(wait, start);
            engine.run(wait::beforeSleep);
            return pollAndYield(wait, start, timeoutNanos, true);
        } finally {
            // Take the lock, because a status report may be calling describe on this wait.
            engine.lock();
            try {
                engine.awakeWaits().remove();
            } finally {
                engine.unlock();
            }
        }
    }

    private boolean warnIfLong(Wait wait, long waitedNanos) {
        return waitedNanos >= warnings.limitNanos() && warnings.ifLong(() -> describe(wait), waitedNanos);
    }

    private boolean sleep(Wait wait, long start, long timeoutNanos, boolean warnedAlready) {
        if (simulated && FaultPoints.waiting(timeoutNanos != FOREVER)) {
            return false;
        }
        engine.group().summonOthers(engine);
        boolean warned = warnedAlready;
        while (true) {
            warned = warned || warnIfLong(wait, System.nanoTime() - start);
            park(
                    wait,
                    start,
                    warned ? timeoutNanos : Math.min(timeoutNanos, warnings.limitNanos()),
                    timeoutNanos == FOREVER);
            if (wait.isOver()) {
                return true;
            }
            if (System.nanoTime() - start >= timeoutNanos) {
                return false;
            }
            checkMayWait(wait);
        }
    }

    private void park(Wait wait, long start, long untilNanos, boolean endless) {
        // A virtual thread's timed park is a task in the JDK's timer, which deadlock detection would take for pending
        // work of the program. So the periodic checks wake such a thread instead.
        boolean byAlarm = endless && Thread.currentThread().isVirtual();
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
            sleeper = engine.sleepers().add(wait, start, endless);
            sleeper.setAlarm(byAlarm ? untilNanos : FOREVER);
            engine.summonProgress();
        } finally {
            engine.unlock();
        }
        if (simulated) {
            Objects.requireNonNull(engine.simulation()).rested();
        }
        long left = untilNanos - (System.nanoTime() - start);
        while (left > 0 && !sleeper.isWoken() && !Thread.currentThread().isInterrupted()) {
            if (byAlarm) {
                LockSupport.park(sleeper);
            } else {
                LockSupport.parkNanos(sleeper, left);
            }
            left = untilNanos - (System.nanoTime() - start);
        }
        RuntimeException abortCause;
        engine.lock();
        try {
            abortCause = sleeper.abortCause();
            engine.sleepers().remove(sleeper);
        } finally {
            engine.unlock();
        }
        // A deadlock is reported even if the wait is over by now, which happens when the other ranks in the cycle have
        // thrown first.
        if (abortCause != null && (abortCause instanceof DeadlockException || !wait.isOver())) {
            abortCause.fillInStackTrace();
            throw abortCause;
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

package dev.yonder.internal.channel;

import dev.yonder.internal.observe.meter.Meter;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The part of a wait in which a thread keeps its core, and the yield with which it then offers the core to others. */
final class Spinner {
    /**
     * A clock reading and a spin-wait hint each cost about two polls of shared memory, so a short wait does neither.
     */
    private static final int POLLS_PER_CLOCK_READING = 16;

    /** With counters on, the last reading is used as the wait's end time, so the clock is read more often. */
    private static final int POLLS_PER_COUNTED_READING = 4;

    /** When threads compete for the core, spin only about as long as the context switch that the spin may save. */
    private static final long BRIEF_NANOS = 4_000;

    /** A yield that finds no other thread to run returns sooner than this. */
    private static final long LONE_YIELD_NANOS = 2_000;

    /**
     * A thread on a shared core parks once in this many yields. The shortest park takes 50 microseconds, which is
     * little beside them.
     */
    private static final int SHARED_YIELDS_PER_NAP = 256;

    /**
     * Linux's scheduler often lets a thread go on after a yield although another could run. So where ranks outnumber cores, it
     * takes this many such yields in a row to show that a rank has its core to itself.
     */
    private static final int LONE_YIELDS_IN_A_CROWD = 64;

    /** A virtual thread skips one spin in so many, or a prompt peer would let it keep its carrier for ever. */
    private static final int VIRTUAL_SPINS_PER_YIELD = 1 << 10;

    /** A rank with a core of its own yields in one of so many tests that find nothing, for its handler thread or the JIT compiler. */
    private static final int VAIN_TESTS_PER_YIELD = 256;

    /** Where ranks outnumber cores, so many take less time than a switch, and a look at a few requests is not yet a loop. */
    private static final int VAIN_TESTS_IN_A_CROWD = 8;

    private final EngineLock lock;
    private final ProgressDriver driver;
    private final Sleepers sleepers;
    private final Meter meter;

    /** How long a wait spins, which is 0 if ranks outnumber cores. */
    private final long spinNanos;

    private final long briefNanos;
    private final int vainTestsPerYield;
    private int virtualSpins;

    /** A hint, so races do no harm. */
    private int vainTests;

    /**
     * Positive if one of the last yields ran another thread, which may be the awaited rank. A hint, so races do no harm.
     */
    private int sharedLately;

    /**
     * The number of consecutive yields that ran another thread, although each rank could have its own core. Also a
     * hint.
     */
    private int sharedYields;

    Spinner(Engine engine, EngineLock lock, long spinNanos, boolean crowded) {
        this.lock = lock;
        this.driver = engine.driver();
        this.sleepers = engine.sleepers();
        this.meter = engine.meter();
        this.vainTestsPerYield = crowded ? VAIN_TESTS_IN_A_CROWD : VAIN_TESTS_PER_YIELD;
        this.spinNanos = crowded ? 0 : spinNanos;
        this.briefNanos = Math.min(spinNanos, BRIEF_NANOS);
    }

    long spinNanos() {
        return spinNanos;
    }

    /**
     * Makes rounds of progress until the wait is over, the time to spin is used up, or another thread wants the lock or has
     * been woken. Under the lock.
     *
     * @param goal the operation at whose end a poll may leave further messages where they are
     * @param counted whether the time goes to the counters
     * @return whether the wait is over
     */
    boolean spin(Wait wait, @Nullable Completion<?> goal, long timeoutNanos, boolean counted) {
        boolean virtual = Thread.currentThread().isVirtual();
        long limit = Math.min(timeoutNanos, limitNanos(driver.takeOver() || virtual));
        if (virtual && ++virtualSpins % VIRTUAL_SPINS_PER_YIELD == 0) {
            return false;
        }
        driver.aimAt(goal);
        try {
            return poll(wait, limit, counted && !wait.isIdle());
        } finally {
            driver.aimAt(null);
        }
    }

    private long limitNanos(boolean amongThreads) {
        if (spinNanos == 0) {
            // The awaited rank may be the one that needs this core.
            return sharedLately > 0 ? 0 : briefNanos;
        }
        return amongThreads || sharedLately > 0 ? briefNanos : spinNanos;
    }

    private boolean poll(Wait wait, long limitNanos, boolean counted) {
        int awaited = counted ? wait.awaitedRank() : Wait.NOBODY;
        int period = counted ? POLLS_PER_COUNTED_READING : POLLS_PER_CLOCK_READING;
        int untilReading = counted ? 1 : period;
        int wakeUps = sleepers.wakeUps();
        boolean timing = false;
        long start = 0;
        long now = 0;
        boolean over;
        while (true) {
            boolean worked = driver.progress();
            over = wait.isOver();
            if (over || limitNanos == 0 || lock.isWanted() || (worked && othersMayRun(wakeUps))) {
                break;
            }
            if (--untilReading == 0 || worked) {
                untilReading = period;
                now = System.nanoTime();
                start = timing ? start : now;
                timing = true;
                if (now - start >= limitNanos) {
                    break;
                }
            } else if (timing) {
                Thread.onSpinWait();
            }
        }
        if (counted && now != start) {
            meter.waitedUnderLock(awaited, now - start);
        }
        return over;
    }

    private boolean othersMayRun(int wakeUpsBefore) {
        return sleepers.hasConditions() || sleepers.wakeUps() != wakeUpsBefore;
    }

    /**
     * Follows a test, with no lock. A program that loops on one would otherwise keep its core for a whole time slice, from the very
     * thread that it waits for.
     */
    @SuppressWarnings("ThreadPriorityCheck")
    void afterTest(boolean foundWork) {
        if (foundWork) {
            vainTests = 0;
        } else if (++vainTests >= vainTestsPerYield) {
            vainTests = 0;
            Thread.yield();
        }
    }

    /**
     * Yields, with no lock, and gives the time afterwards.
     *
     * <p>Linux looks for an idle core when a thread wakes, and not when it yields. So two ranks that meet on one core would
     * take turns there for up to 200 ms while another idles, unless one of them naps now and then.
     */
    @SuppressWarnings("ThreadPriorityCheck") // Ranks that share a core must let each other run.
    long yieldCore(long before) {
        if (Thread.currentThread().isVirtual()) {
            Thread.yield();
            return System.nanoTime();
        }
        sharedYields = sharedLately > 0 && spinNanos > 0 ? sharedYields + 1 : 0;
        if (sharedYields < SHARED_YIELDS_PER_NAP) {
            Thread.yield();
        } else {
            sharedYields = 0;
            LockSupport.parkNanos(1);
        }
        long after = System.nanoTime();
        if (after - before > LONE_YIELD_NANOS) {
            sharedLately = spinNanos == 0 ? LONE_YIELDS_IN_A_CROWD : 1;
        } else if (sharedLately > 0) {
            sharedLately--;
        }
        return after;
    }
}

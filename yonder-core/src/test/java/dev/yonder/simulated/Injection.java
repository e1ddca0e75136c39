package dev.yonder.simulated;

import dev.yonder.Job;
import dev.yonder.JobOptions;
import dev.yonder.error.LimitExceededException;
import dev.yonder.error.WaitInterruptedException;
import dev.yonder.error.WaitTimeoutException;
import dev.yonder.internal.memory.BufferPool;
import dev.yonder.internal.memory.FaultPoints;
import dev.yonder.internal.transport.sim.Networks;
import java.time.Duration;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** One fault, at one of the points that a rank's calls pass on the simulator. */
final class Injection implements FaultPoints {
    private static final String INJECTED = "injected by the simulator";
    private static final Duration HANG = Duration.ofSeconds(Long.getLong("injection.hang", 60));

    enum Kind {
        INTERRUPT,
        /** The thread's next wait is interrupted too. */
        TWO_INTERRUPTS,
        /** The next allocation fails too, as that of the copy from which an interrupted call goes on. */
        INTERRUPT_AND_NO_MEMORY,
        TIMEOUT,
        /** An {@link Error} comes out of the wait itself. */
        ERROR_IN_WAIT,
        NO_MEMORY
    }

    /** A rank's program in a sweep. */
    interface Program {
        void run(Job job, Injection injection) throws Exception;
    }

    private final Kind kind;
    private int pointsLeft;
    private boolean followUp;
    private volatile boolean struck;

    private Injection(Kind kind, int point) {
        this.kind = kind;
        this.pointsLeft = point;
    }

    /**
     * Runs a job once for every kind of fault and every point at which that can strike.
     *
     * @return the number of runs in which it did
     */
    static int sweep(int ranks, JobOptions options, Program program) {
        int strikes = 0;
        try (ScheduledThreadPoolExecutor watchdog = new ScheduledThreadPoolExecutor(1)) {
            watchdog.setRemoveOnCancelPolicy(true);
            for (Kind kind : Kind.values()) {
                for (int point = 0; strikes(new Injection(kind, point), ranks, options, program, watchdog); point++) {
                    strikes++;
                }
            }
        }
        return strikes;
    }

    private static boolean strikes(
            Injection injection, int ranks, JobOptions options, Program program, ScheduledThreadPoolExecutor watchdog) {
        String name = injection.kind + " at point " + injection.pointsLeft;
        var alarm = watchdog.schedule(Thread.currentThread()::interrupt, HANG.toSeconds(), TimeUnit.SECONDS);
        try {
            Job.runInProcess(ranks, options.with("yonder.wait.deadlock", "0s"), job -> {
                Networks.of(job).pace(Duration.ofMillis(1), Duration.ofMillis(100));
                program.run(job, injection);
            });
        } catch (RuntimeException | Error e) {
            if (!isLackOfFrames(e)) {
                throw new AssertionError(name, e);
            }
        } finally {
            alarm.cancel(false);
            Thread.interrupted();
        }
        return injection.struck;
    }

    /** This one fault fails the whole job, which every call then reports. */
    private static boolean isLackOfFrames(Throwable failure) {
        return failure instanceof OutOfMemoryError
                && Stream.of(failure.getStackTrace())
                        .anyMatch(frame -> frame.getClassName().equals(BufferPool.class.getName()));
    }

    boolean hasStruck() {
        return struck;
    }

    /** Makes calls that the fault may strike. Only one rank may use this. */
    void expose(Runnable calls) {
        try {
            ScopedValue.where(OF_CALL, this).run(calls);
        } finally {
            Thread.interrupted();
        }
    }

    /** Makes a call that the fault may strike, and gives what it threw for that reason, or null. */
    Throwable attempt(Runnable call) {
        try {
            expose(call);
            return null;
        } catch (RuntimeException | OutOfMemoryError e) {
            if (!struck || !isFault(e)) {
                throw e;
            }
            return e;
        }
    }

    /** Makes a call, and again for as long as the fault ends it. */
    void repeat(Runnable call) {
        while (attempt(call) != null) {
            Thread.onSpinWait();
        }
    }

    <T> T repeatFor(Supplier<T> call) {
        var result = new Object() {
            T value;
        };
        repeat(() -> result.value = call.get());
        return result.value;
    }

    private static boolean isFault(Throwable thrown) {
        return thrown instanceof WaitInterruptedException
                || thrown instanceof WaitTimeoutException
                || (thrown instanceof OutOfMemoryError && INJECTED.equals(thrown.getMessage()))
                || thrown instanceof LimitExceededException;
    }

    private boolean isDue() {
        boolean due = pointsLeft-- == 0;
        struck |= due;
        return due;
    }

    @Override
    public void atAllocation() {
        if (kind == Kind.NO_MEMORY ? isDue() : kind == Kind.INTERRUPT_AND_NO_MEMORY && followUp) {
            followUp = false;
            throw new OutOfMemoryError(INJECTED);
        }
    }

    @Override
    public boolean atWait(boolean timed) {
        if (kind == Kind.TIMEOUT) {
            return timed && isDue();
        } else if (kind == Kind.TWO_INTERRUPTS && followUp) {
            followUp = false;
            Thread.currentThread().interrupt();
        } else if (kind != Kind.NO_MEMORY && isDue()) {
            if (kind == Kind.ERROR_IN_WAIT) {
                throw new OutOfMemoryError(INJECTED);
            }
            followUp = true;
            Thread.currentThread().interrupt();
        }
        return false;
    }
}

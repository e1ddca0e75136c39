package dev.yonder.cli.bench;

import dev.yonder.Job;
import dev.yonder.data.Op;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.List;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** Decides how long each case is warmed up and timed. Every method is collective, and both ranks decide alike. */
final class Schedule {
    static final int ROUNDS = 9;
    private static final long ROUND_NANOS = 20_000_000;
    private static final long QUICK_ROUND_NANOS = 100_000;

    /** Long enough that reading the clock, at about 30 ns, adds little. */
    private static final long SAMPLE_NANOS = 2_000;

    private static final int SIGNIFICANT_DIGITS = 3;
    private static final long LEAST_WARM_UP_NANOS = 3_000_000_000L;
    private static final long MOST_WARM_UP_NANOS = 30_000_000_000L;

    /** HotSpot's Tier4CompileThreshold. */
    private static final int PRACTICE_STEPS = 15_000;

    private static final int PRACTICE_STEPS_PER_CALL = 10;
    private static final long MOST_PRACTICE_NANOS = 5_000_000_000L;

    /** The JIT is at rest while it takes less than one part in this many of the time. */
    private static final int RESTING_SHARE = 20;

    private static final int MOST_ATTEMPTS = 3;

    private final @Nullable CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
    private final Job job;
    private final boolean quick;
    private final long roundNanos;

    Schedule(Job job, boolean quick) {
        this.job = job;
        this.quick = quick;
        this.roundNanos = quick ? QUICK_ROUND_NANOS : ROUND_NANOS;
    }

    /**
     * Runs all cases in turn until the JIT rests. Short turns give the library's shared code a profile of every case before
     * it is compiled, and short calls get each loop compiled as a method and not only on the stack.
     */
    void warmUp(List<Trial> trials) {
        Moment start = now();
        Moment last = start;
        boolean warm = quick;
        while (!warm) {
            for (Trial trial : trials) {
                trial.verified(() -> sample(trial, roundNanos));
            }
            Moment next = now();
            long nanos = next.nanos - start.nanos;
            warm = nanos > MOST_WARM_UP_NANOS || (nanos > LEAST_WARM_UP_NANOS && next.restedSince(last));
            last = next;
        }
    }

    /**
     * Gives the median over the rounds of the time of one operation. A compiler thread takes a core from a rank, so rounds
     * that it disturbed are made again. The last attempt counts, whether it is faster or slower.
     */
    double medianNanos(Trial trial) {
        if (!quick) {
            trial.verified(() -> practise(trial));
        }
        for (int attempt = 1; ; attempt++) {
            Moment start = now();
            double nanos = trial.verified(() -> medianOfRounds(trial));
            if (quick || now().restedSince(start)) {
                return nanos;
            }
            if (attempt == MOST_ATTEMPTS) {
                warnOfCompiler(trial.subject());
                return nanos;
            }
        }
    }

    Samples samples(Trial trial) {
        return trial.verified(() -> sample(trial, 4 * roundNanos));
    }

    /** Runs a case often enough to be compiled. The JIT counts calls, so a slow case gets too few in the warm-up. */
    private long practise(Trial trial) {
        long nanos = 0;
        for (int steps = 0; steps < PRACTICE_STEPS && nanos < MOST_PRACTICE_NANOS; steps += PRACTICE_STEPS_PER_CALL) {
            nanos += trial.nanosFor(PRACTICE_STEPS_PER_CALL);
        }
        return nanos;
    }

    private void warnOfCompiler(Case subject) {
        if (job.rank() == 0) {
            System.err.println("yonder: the JIT was busy while " + subject.name() + " of " + subject.bytes()
                    + " bytes was timed, so its time may be too long");
        }
    }

    private double medianOfRounds(Trial trial) {
        int steps = trial.stepsLasting(roundNanos);
        long[] rounds = new long[ROUNDS];
        Arrays.setAll(rounds, _ -> trial.nanosFor(steps));
        Arrays.sort(rounds);
        return (double) rounds[ROUNDS / 2] / steps / trial.subject().operationsPerStep();
    }

    private Samples sample(Trial trial, long nanos) {
        int probeSteps = trial.stepsLasting(roundNanos / 40);
        double stepNanos = (double) Math.max(1, trial.nanosFor(probeSteps)) / probeSteps;
        int steps = (int) Math.ceil(SAMPLE_NANOS / stepNanos);
        int calls = (int) Math.ceil(nanos / 4.0 / (steps * stepNanos));
        Histogram histogram = new Histogram(SIGNIFICANT_DIGITS);
        long spent = 0;
        while (spent < nanos) {
            spent += trial.nanosFor(calls, steps, histogram);
        }
        return new Samples(histogram, (long) steps * trial.subject().operationsPerStep());
    }

    private Moment now() {
        long compileMillis = compiler == null ? 0 : compiler.getTotalCompilationTime();
        return new Moment(
                job.allReduceLong(Op.SUM, job.rank() == 0 ? System.nanoTime() : 0),
                job.allReduceLong(Op.SUM, compileMillis * 1_000_000));
    }

    /** Rank 0's clock, and the time that both ranks have spent compiling. */
    private record Moment(long nanos, long compileNanos) {
        boolean restedSince(Moment earlier) {
            return (compileNanos - earlier.compileNanos) * RESTING_SHARE < nanos - earlier.nanos;
        }
    }
}

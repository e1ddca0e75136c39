package dev.yonder.simulated;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Random programs with pools that keep running out, in which ranks die and connections break at random steps of the network.
 * Every result is right, or else the call names a lost rank; and the survivors regroup. {@code -Dchaos.seeds=N} and
 * {@code -Dchaos.first=SEED} choose the seeds.
 */
class ChaosTest {
    private static final Duration HANG = Duration.ofSeconds(20);
    private static final int MOST_FAILURES = 10;

    @Test
    @Timeout(value = 1, unit = TimeUnit.HOURS) // Each seed has a limit of its own.
    void everyRunEndsInTheRightResultOrNamesALostRank() {
        long first = Long.getLong("chaos.first", 0);
        run(LongStream.range(first, first + Long.getLong("chaos.seeds", 100)));
    }

    /** Each of these has failed. They hold only while the exercises, and the choices that a seed makes, stay as they are. */
    @Test
    @Timeout(value = 1, unit = TimeUnit.HOURS)
    void seedsThatFoundFaultsPass() {
        run(LongStream.of(20, 30, 40, 133, 147, 316, 356, 599, 715, 719, 763, 970, 1180, 2756, 4674, 8347));
    }

    private static void run(LongStream seeds) {
        try (ScheduledThreadPoolExecutor watchdog = new ScheduledThreadPoolExecutor(1)) {
            watchdog.setRemoveOnCancelPolicy(true);
            List<AssertionError> failures = seeds.mapToObj(seed -> failureOf(Scenario.of(seed), watchdog))
                    .flatMap(Optional::stream)
                    .limit(MOST_FAILURES)
                    .toList();
            if (!failures.isEmpty()) {
                failures.stream().skip(1).forEach(failures.getFirst()::addSuppressed);
                throw failures.getFirst();
            }
        }
    }

    /** The interrupt ends a job that hangs, with a list of what its ranks wait for. */
    private static Optional<AssertionError> failureOf(Scenario scenario, ScheduledExecutorService watchdog) {
        Future<?> alarm = watchdog.schedule(Thread.currentThread()::interrupt, HANG.toSeconds(), TimeUnit.SECONDS);
        try {
            new ChaosRun(scenario).run();
            return Optional.empty();
        } catch (RuntimeException | AssertionError e) {
            return Optional.of(new AssertionError(scenario + " failed", e));
        } finally {
            alarm.cancel(false);
            Thread.interrupted();
        }
    }
}

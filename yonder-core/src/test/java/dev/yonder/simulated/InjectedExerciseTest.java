package dev.yonder.simulated;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.Job;
import dev.yonder.JobOptions;
import dev.yonder.Team;
import dev.yonder.error.YonderException;
import dev.yonder.internal.runtime.Faults;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Strikes every wait and allocation of the chaos exercises on one rank, which then closes the team. No call gives a wrong result,
 * no peer is left waiting, and the job goes on. {@code -Dinjection.seeds=N} tries more of each exercise's choices.
 */
@Timeout(600)
class InjectedExerciseTest {
    private static final int RANKS = 3;

    /** No closing ends the wait of a remote buffer's owner, or one for any writer. {@link InjectedCallTest} has those calls. */
    @ParameterizedTest
    @EnumSource(
            mode = EnumSource.Mode.EXCLUDE,
            names = {"REMOTE_BUFFERS", "SIGNALS"})
    void everyFaultEndsInTheRightResultOrAnException(Exercise exercise) {
        int strikes = 0;
        for (long seed = 1; seed <= Long.getLong("injection.seeds", 2); seed++) {
            JobOptions options = Scenario.of(seed).options();
            ChaosRun run = new ChaosRun(new Scenario(seed, RANKS, options, List.of(), List.of()));
            long choices = seed;
            strikes += Injection.sweep(RANKS, options, (job, injection) -> {
                play(exercise, new Player(run, job, choices), job, injection, job.rank() == choices % RANKS);
            });
        }
        assertThat(strikes).isPositive();
    }

    private static void play(Exercise exercise, Player player, Job job, Injection injection, boolean victim) {
        Team team = job.duplicate();
        player.use(team);
        player.enter(0);
        try {
            if (victim) {
                injection.expose(() -> exercise.perform(player));
            } else {
                exercise.perform(player);
            }
        } catch (RuntimeException | OutOfMemoryError | AssertionError e) {
            Throwable failure = e instanceof AssertionError && e.getCause() != null ? e.getCause() : e;
            boolean reported = failure instanceof YonderException
                    || failure instanceof OutOfMemoryError
                    || failure instanceof IllegalStateException;
            if (!injection.hasStruck() || !reported) {
                throw e;
            }
        }
        team.close();
        player.team().close();
        TeamExercises.headCount(job);
        while (Faults.windowsKept(job) > 0) {
            job.tryProbe(job.rank(), 0, Duration.ofMillis(1));
        }
    }
}

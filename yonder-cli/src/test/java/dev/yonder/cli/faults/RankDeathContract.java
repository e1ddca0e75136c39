package dev.yonder.cli.faults;

import static dev.yonder.cli.faults.RankReports.VICTIM;
import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.cli.testing.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code kill -9} of a rank, and what the survivors and the launcher make of it. */
interface RankDeathContract {
    String KILLED = "yonder: rank 2 was killed by signal 9 (SIGKILL)";

    TransportSetup wire();

    @ParameterizedTest
    @ValueSource(strings = {"beforeJoining", "collective", "transfer", "lock"})
    default void everySurvivorHearsOfAKill(String place) throws Exception {
        assertSurvived(wire(), place);
    }

    @Test
    default void aKillWhileJoiningReachesThoseWhoWaitAndThoseWhoComeLater() throws Exception {
        try (FaultyJob job = wire().with("--keep-going").start(4, KilledRankPrograms.class, "joining")) {
            job.awaitReady();
            job.kill(VICTIM);
            job.assertMourned(VICTIM, 1, 3);
            job.cue();
            assertThat(job.awaitLine("lost0 2 ")).contains("rank 2 was killed by signal 9");
            assertThat(job.finish().errorLines(137)).containsExactly(KILLED, "yonder: 1 of 4 ranks failed");
        }
    }

    @Test
    default void aKillThatNobodyCatchesIsTheOneCause() throws Exception {
        try (FaultyJob job = wire().start(3, Workers.class, "0")) {
            job.awaitReady();
            job.kill(VICTIM);
            assertThat(job.finish().errorLines(137)).containsExactly(KILLED);
        }
    }

    @Test
    default void survivorsGoOnAndAgreeOnWhoIsLeftThoughAnotherDies() throws Exception {
        try (FaultyJob job = wire().with("--keep-going").start(5, Survivors.class)) {
            job.awaitReady();
            job.kill(VICTIM);
            job.assertMourned(VICTIM, 0, 1, 3, 4);
            for (int rank : new int[] {0, 1, 3}) {
                job.awaitLine("shrinking" + rank);
            }
            job.kill(0);
            Outcome outcome = job.finish();
            assertThat(outcome.errorLines(137))
                    .containsExactly(KILLED, KILLED.replace("rank 2", "rank 0"), "yonder: 2 of 5 ranks failed");
            assertThat(outcome.out().lines())
                    .contains("team1 [1, 3, 4]", "team3 [1, 3, 4]", "team4 [1, 3, 4]", "the chain has ended");
        }
    }

    static void assertSurvived(TransportSetup wire, String place) throws Exception {
        try (FaultyJob job = wire.with("--keep-going").start(4, KilledRankPrograms.class, place)) {
            job.awaitReady();
            job.kill(VICTIM);
            job.assertMourned(VICTIM, 0, 1, 3);
            assertThat(job.finish().errorLines(137)).containsExactly(KILLED, "yonder: 1 of 4 ranks failed");
        }
    }
}

package dev.yonder.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.cli.testing.Outcome;
import org.junit.jupiter.api.Test;

/** A real process is stopped in the middle of its puts into shared memory, and is evicted. */
final class EvictionProcessTest {
    private static void stopAndEvict(FaultyJob job) throws Exception {
        job.awaitLine("ready" + RankReports.VICTIM);
        Kernel.stop(job.pid(RankReports.VICTIM));
        job.cue();
        job.awaitLine("evicted ");
    }

    @Test
    void itWakesToFailAloneAndChangesNothing() throws Exception {
        try (FaultyJob job = TransportSetup.of().start(3, EvictedRankProgram.class)) {
            stopAndEvict(job);
            ProcessHandle victim = ProcessHandle.of(job.pid(RankReports.VICTIM)).orElseThrow();
            Kernel.signal("CONT", victim.pid());
            victim.onExit().get();
            job.cue();
            Outcome outcome = job.finish();
            assertThat(outcome.errorLines(0))
                    .hasSize(2)
                    .contains("yonder: rank 2 was evicted")
                    .anyMatch(line -> line.endsWith("rank 2 was evicted by rank 0"));
            assertThat(outcome.out()).contains("survivors0 2", "survivors1 2");
        }
    }

    @Test
    void withRestartsItIsKilledAndReplaced() throws Exception {
        try (FaultyJob job = TransportSetup.of("--restart", "1").start(3, EvictedRankProgram.class)) {
            stopAndEvict(job);
            job.cue();
            Outcome outcome = job.finish();
            assertThat(outcome.errorLines(0)).containsExactly("yonder: rank 2 was evicted; restart 1 of 1");
            assertThat(outcome.out()).contains("whole0 3", "whole1 3", "whole2 3");
        }
    }
}

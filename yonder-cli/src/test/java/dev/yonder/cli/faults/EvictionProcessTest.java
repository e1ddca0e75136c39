package dev.yonder.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.cli.testing.Outcome;
import org.junit.jupiter.api.Test;

/** A real process is stopped in the middle of its puts into shared memory, and is evicted. */
final class EvictionProcessTest {
    private static void stopAndEvict(Trial job) throws Exception {
        job.awaitLine("ready" + Script.VICTIM);
        Kernel.stop(job.pid(Script.VICTIM));
        job.cue();
        job.awaitLine("evicted ");
    }

    @Test
    void itWakesToFailAloneAndChangesNothing() throws Exception {
        try (Trial job = Wire.of().start(3, Evictee.class)) {
            stopAndEvict(job);
            ProcessHandle victim = ProcessHandle.of(job.pid(Script.VICTIM)).orElseThrow();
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
        try (Trial job = Wire.of("--restart", "1").start(3, Evictee.class)) {
            stopAndEvict(job);
            job.cue();
            Outcome outcome = job.finish();
            assertThat(outcome.errorLines(0)).containsExactly("yonder: rank 2 was evicted; restart 1 of 1");
            assertThat(outcome.out()).contains("whole0 3", "whole1 3", "whole2 3");
        }
    }
}

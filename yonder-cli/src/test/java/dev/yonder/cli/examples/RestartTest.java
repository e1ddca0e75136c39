package dev.yonder.cli.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.cli.testing.Command;
import dev.yonder.cli.testing.Outcome;
import dev.yonder.cli.testing.Running;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** {@code yonder run --restart} on its example, with real processes that are killed. */
final class RestartTest {
    private static final String STEPS = "450";

    @TempDir
    Path folder;

    private Running start(String... options) {
        return Command.yonder("run", "-n", "3", "-J-XX:TieredStopAtLevel=1")
                .with(options)
                .with("examples/Restart.java", folder.resolve("disturbed").toString(), STEPS)
                .start();
    }

    private static void kill(Running job, int rank, int afterStep) {
        job.awaitText("saved step " + afterStep + "\n");
        String pid = job.awaitLine("rank " + rank + " is process ").split(",", 2)[0];
        assertThat(ProcessHandle.of(Long.parseLong(pid)).orElseThrow().destroyForcibly())
                .isTrue();
        job.awaitError(Pattern.compile("rank " + rank + " was killed"));
    }

    @Test
    @Timeout(120)
    void everyRankIsKilledOnceAndTheResultIsThatOfAnUndisturbedRun() {
        String result = new Example("Restart")
                .lines(2, "shm", folder.resolve("undisturbed"), STEPS, 0)
                .getLast();
        assertThat(result).startsWith("result ");
        try (Running job = start("--restart", "3", "-J-Dyonder.hosts=2")) {
            kill(job, 1, 50);
            kill(job, 0, 100);
            kill(job, 2, 150);
            Outcome outcome = job.finish();
            assertThat(outcome.errorLines(0))
                    .containsExactly(
                            "yonder: rank 1 was killed by signal 9 (SIGKILL); restart 1 of 3",
                            "yonder: rank 0 was killed by signal 9 (SIGKILL); restart 2 of 3",
                            "yonder: rank 2 was killed by signal 9 (SIGKILL); restart 3 of 3");
            assertThat(outcome.out()).containsPattern("rank 2 is process \\d+, one of 3, from step [1-4]\\d0\n");
            assertThat(outcome.out().lines()).contains(result);
        }
    }

    @Test
    void aDeathBeyondTheLimitEndsTheJob() {
        try (Running job = start("--restart", "1")) {
            kill(job, 1, 50);
            kill(job, 2, 100);
            assertThat(job.finish().errorLines(137))
                    .containsExactly(
                            "yonder: rank 1 was killed by signal 9 (SIGKILL); restart 1 of 1",
                            "yonder: rank 2 was killed by signal 9 (SIGKILL)");
        }
    }
}

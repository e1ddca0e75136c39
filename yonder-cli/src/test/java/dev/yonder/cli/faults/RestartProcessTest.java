package dev.yonder.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.cli.testing.Outcome;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class RestartProcessTest {
    @Test
    void aRankIsReplacedBeforeItJoinsAndUnderAHandlerThatNeedsIt(@TempDir Path folder) throws Exception {
        try (Trial job = Wire.of("--restart", "2").start(3, Relays.class, folder.toString())) {
            Outcome outcome = job.finish();
            assertThat(outcome.errorLines(0))
                    .containsExactly(
                            "yonder: rank 2 exited with status 3; restart 1 of 2",
                            "yonder: rank 2 exited with status 4; restart 2 of 2");
            assertThat(outcome.out().lines())
                    .containsExactlyInAnyOrder(
                            "rank 0 returns early",
                            "rank 0 is done in life 1",
                            "rank 1 is done in life 1",
                            "rank 2 is done in life 3");
        }
    }
}

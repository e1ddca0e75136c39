package dev.yonder.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.cli.testing.Command;
import dev.yonder.cli.testing.Outcome;
import dev.yonder.cli.testing.Running;
import java.io.File;
import java.io.IOException;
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

    @Test
    void anEvictedRankComesBackToItsRendezvous() throws IOException {
        String address = Command.freeAddress();
        try (Running first = member(address, 0);
                Running second = member(address, 1)) {
            assertThat(first.finish().successfulLines()).containsExactly("run 2 has 2 ranks");
            assertThat(second.finish().successfulLines()).containsExactly("run 2 has 2 ranks");
        }
    }

    private static Running member(String address, int rank) {
        return Command.java("--enable-native-access=ALL-UNNAMED", "-XX:TieredStopAtLevel=1")
                .with("-cp", Command.TEST_CLASSES + File.pathSeparator + Command.CORE_CLASSES, Comeback.class.getName())
                .environment("YONDER_RENDEZVOUS_ADDRESS", address)
                .environment("YONDER_RENDEZVOUS_RANK", rank)
                .environment("YONDER_RENDEZVOUS_SIZE", 2)
                .environment("YONDER_RENDEZVOUS_SECRET", "sixteen characters")
                .start();
    }
}

package dev.yonder.cli.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.cli.testing.Command;
import dev.yonder.cli.testing.Outcome;
import dev.yonder.cli.testing.Running;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

final class GrowTest {
    private static Command grow(String address, String... launcher) {
        return Command.yonder(launcher)
                .with("-J-XX:TieredStopAtLevel=1", "examples/Grow.java", "4")
                .environment("YONDER_RENDEZVOUS_ADDRESS", address)
                .environment("YONDER_RENDEZVOUS_SECRET", "sixteen characters");
    }

    @Test
    void aLaunchedJobAdmitsAProcessAndALaunchedPair() throws IOException {
        String address = Command.freeAddress();
        String newcomer = "YONDER_RENDEZVOUS_NEWCOMER";
        try (Running first = grow(address, "run", "-n", "1").start();
                Running single =
                        grow(address, "exec").environment(newcomer, true).start();
                Running pair = grow(address, "run", "-n", "2")
                        .environment(newcomer, true)
                        .start()) {
            assertThat(first.finish().successfulLines()).containsExactly("rank 0 counts 4 ranks");
            assertThat(Stream.of(single.finish(), pair.finish())
                            .map(Outcome::successfulLines)
                            .flatMap(List::stream))
                    .containsExactlyInAnyOrder(
                            "rank 1 counts 4 ranks", "rank 2 counts 4 ranks", "rank 3 counts 4 ranks");
        }
    }
}

package dev.yonder.cli.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.cli.testing.Command;
import dev.yonder.cli.testing.Outcome;
import dev.yonder.cli.testing.Running;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

final class GrowTest {
    private static Command grow(int port, String... launcher) {
        return Command.yonder(launcher)
                .with("-J-XX:TieredStopAtLevel=1", "examples/Grow.java", "4")
                .environment("YONDER_RENDEZVOUS_ADDRESS", "localhost:" + port)
                .environment("YONDER_RENDEZVOUS_SECRET", "sixteen characters");
    }

    @Test
    void aLaunchedJobAdmitsAProcessAndALaunchedPair() throws IOException {
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        String newcomer = "YONDER_RENDEZVOUS_NEWCOMER";
        try (Running first = grow(port, "run", "-n", "1").start();
                Running single = grow(port, "exec").environment(newcomer, true).start();
                Running pair =
                        grow(port, "run", "-n", "2").environment(newcomer, true).start()) {
            assertThat(first.finish().successfulLines()).containsExactly("rank 0 counts 4 ranks");
            assertThat(Stream.of(single.finish(), pair.finish())
                            .map(Outcome::successfulLines)
                            .flatMap(List::stream))
                    .containsExactlyInAnyOrder(
                            "rank 1 counts 4 ranks", "rank 2 counts 4 ranks", "rank 3 counts 4 ranks");
        }
    }
}

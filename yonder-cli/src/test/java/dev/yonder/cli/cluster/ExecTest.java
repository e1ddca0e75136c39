package dev.yonder.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.cli.testing.Command;
import dev.yonder.cli.testing.Outcome;
import dev.yonder.cli.testing.Running;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code yonder exec} and {@code yonder classpath}, and processes that meet at a rendezvous. */
class ExecTest {
    private static final String SECRET = "correct horse battery staple";

    @Test
    void execBecomesTheRankAndKeepsItsArgumentsAndInput(@TempDir Path folder) throws IOException {
        Path source = Files.writeString(folder.resolve("Echo.java"), """
                void main(String[] arguments) {
                    IO.println(ProcessHandle.current().pid() + " " + List.of(arguments) + " " + IO.readln());
                    IO.println(dev.yonder.internal.platform.VectorLoops.whyUnavailable().isEmpty() + " " + Integer.getInteger("x"));
                }
                """);
        Command exec = Command.yonder("exec", "-J-Dx=5", source.toString(), "", "a 'b\n$c", "--help", "");
        try (Running rank = exec.start()) {
            rank.type("typed\n");
            assertThat(rank.finish().successfulLines())
                    .containsExactly(rank.handle().pid() + " [, a 'b", "$c, --help, ] typed", "true 5");
        }
    }

    @Test
    void execPassesOnHelpAndMistakes() {
        assertThat(Command.yonder("exec", "--help").run().successfulLines()).anyMatch(line -> line.contains("-jar"));
        assertThat(Command.yonder("exec", "Absent.java").run().errorLines(2))
                .containsExactly("yonder: Absent.java does not exist");
    }

    @Test
    void theClassPathHoldsTheLibrary() {
        assertThat(Command.yonder("classpath").run().successfulLines())
                .singleElement()
                .asString()
                .contains(Command.CORE_CLASSES);
    }

    @Test
    void infoHidesTheSecret() {
        List<String> lines = Command.yonder("info")
                .environment("YONDER_OFI_LIBRARY", "none")
                .environment("YONDER_RENDEZVOUS_SECRET", SECRET)
                .run()
                .successfulLines();
        assertThat(String.join("\n", lines))
                .contains("yonder.rendezvous.secret=(hidden)")
                .doesNotContain(SECRET);
    }

    @Test
    void anAbortEndsEveryProcessOfARendezvous() throws IOException {
        for (Outcome outcome : meet("abort")) {
            assertThat(outcome.errorLines(7)).containsExactly("yonder: rank 1 ended the job: the input is torn");
        }
    }

    @Test
    void aDeathEndsARendezvous() throws IOException {
        assertThat(meet("die").getFirst().errorLines(1).getFirst()).contains("PeerFailedException: rank 1 ");
    }

    private static List<Outcome> meet(String scene) throws IOException {
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        try (Running one = rank(1, port, scene);
                Running zero = rank(0, port, scene)) {
            return List.of(zero.finish(), one.finish());
        }
    }

    private static Running rank(int rank, int port, String scene) {
        return Command.yonder("exec", "-cp", Command.TEST_CLASSES, Participant.class.getName(), scene)
                .environment("YONDER_RENDEZVOUS_ADDRESS", "localhost:" + port)
                .environment("YONDER_RENDEZVOUS_RANK", rank)
                .environment("YONDER_RENDEZVOUS_SIZE", 2)
                .environment("YONDER_RENDEZVOUS_SECRET", SECRET)
                .start();
    }
}

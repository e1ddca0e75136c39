package dev.yonder.cli.observing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.yonder.cli.testing.Command;
import dev.yonder.cli.testing.Outcome;
import dev.yonder.cli.testing.Running;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StatusCommandTest {
    private static final String CYCLE = "cycle: rank 0 waits for rank 1, which waits for rank 0";

    /** Asks until the ranks have come as far as the text shows. */
    private static String awaitStatus(Object job, String sign) {
        String status;
        do {
            status = String.join(
                    "\n", Command.yonder("status", job.toString()).run().successfulLines());
        } while (!status.contains(sign));
        return status;
    }

    private static void signal(String name, String process) {
        assertThat(Command.shell("kill -" + name + " " + process).run().status())
                .isZero();
    }

    @Test
    void showsWhatEachRankWaitsForAndWhere() {
        try (Running job = ObservedPrograms.launched("deadlock", "-n", "2").start()) {
            String first = job.awaitLine("rank 0 is ");
            assertThat(awaitStatus(job.handle().pid(), CYCLE))
                    .startsWith("job " + first + ": 2 ranks, started ")
                    .containsPattern("rank 0 \\(process " + first + "\\) has waited [\\d.]+ m?s for the receive of a"
                            + " message from rank 1 with tag 7\n    on rank 1, in Team.receiveBytes at"
                            + " dev.yonder.cli.observing.ObservedPrograms.deadlock\\(ObservedPrograms.java:\\d+\\)");
        }
    }

    @Test
    void refusesWhatIsNoJob() {
        assertThat(Command.yonder("status", "mine").run().errorLines(2))
                .containsExactly("yonder: JOB is 'mine', but must be a process id or HOST:PORT");
        assertThat(Command.yonder("status", "99999999").run().errorLines(1))
                .singleElement()
                .asString()
                .contains("process 99999999 is no rank");
    }

    @Test
    @Tag("soak")
    void namesAStoppedRankAndADeadOne() {
        try (Running job =
                ObservedPrograms.launched("deadlock", "-n", "3", "--keep-going").start()) {
            String first = job.awaitLine("rank 0 is ");
            String second = job.awaitLine("rank 1 is ");
            signal("STOP", second);
            signal("KILL", job.awaitLine("rank 2 is "));
            awaitStatus(first, "rank 2 has died");
            assertThat(awaitStatus(first, "held up: rank 0 by rank 1"))
                    .contains("3 ranks, 2 found", "rank 1 (process " + second + ") is stopped");
            signal("CONT", second);
            assertThat(awaitStatus(second, CYCLE)).doesNotContain("stopped");
        }
    }

    @Test
    @Tag("soak")
    void theTimeoutShowsTheSameFirst() {
        for (String transport : List.of("shm", "sim")) {
            Outcome outcome = ObservedPrograms.launched(
                            "deadlock", "-n", "2", "--transport", transport, "--timeout", "8s")
                    .run();
            assertThat(outcome.errorLines(124)).endsWith(CYCLE, "yonder: timed out after 8 s");
            assertThat(outcome.err())
                    .startsWith("yonder: job ")
                    .contains("ObservedPrograms.deadlock(ObservedPrograms.java:");
        }
    }

    @Test
    @Tag("soak")
    void findsPlainJvmsFromBeforeTheyMeetAndLeavesNoFile(@TempDir Path temporary) throws IOException {
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        try (Running first = plainRank(0, port, temporary).start();
                Running alone = ObservedPrograms.plain("deadlock", "-Djava.io.tmpdir=" + temporary)
                        .start()) {
            alone.awaitLine("rank 0 is ");
            long job = first.handle().pid();
            while (!Command.yonder("status").run().out().contains("job " + job + ": 2 ranks, 1 found on this host")) {
                assertThat(first.handle().isAlive()).isTrue();
            }
            assertThat(awaitStatus(job, "not found: rank 1")).contains("the other ranks to start and join");
            try (Running second = plainRank(1, port, temporary).start()) {
                second.awaitLine("rank 1 is ");
                assertThat(awaitStatus(job, CYCLE))
                        .contains("rank 1 (process " + second.handle().pid());
                assertThat(Command.yonder("status").run().successfulLines())
                        .anyMatch(
                                line -> line.startsWith("job " + alone.handle().pid() + ": 1 rank,"))
                        .endsWith("Choose one with 'yonder status JOB'.");
                assertThat(temporary).isEmptyDirectory();
            }
        }
    }

    private static Command plainRank(int rank, int port, Path temporary) {
        return ObservedPrograms.plain("deadlock", "-Djava.io.tmpdir=" + temporary, "-Dyonder.transport=tcp")
                .environment("YONDER_RENDEZVOUS_ADDRESS", "127.0.0.1:" + port)
                .environment("YONDER_RENDEZVOUS_RANK", rank)
                .environment("YONDER_RENDEZVOUS_SIZE", 2)
                .environment("YONDER_RENDEZVOUS_SECRET", "a secret of this test's own");
    }

    @Test
    @Tag("cluster")
    void findsAJobOfMpiexecByItsLauncher() {
        try (Running job = Command.shell("exec testbeds/loopback-only mpiexec.mpich -n 2 ./yonder exec \"$@\"")
                .with("launcher", "-cp", Command.TEST_CLASSES, ObservedPrograms.class.getName(), "deadlock")
                .start()) {
            String second = job.awaitLine("rank 1 is ");
            assertThat(awaitStatus(job.handle().pid(), CYCLE)).contains("rank 1 (process " + second + ")");
        }
    }

    @Test
    @Tag("cluster")
    void anotherUserCannotOpenTheFile() {
        assumeTrue(System.getProperty("user.name").equals("root"), "only root can act as another user");
        try (Running job = ObservedPrograms.launched("deadlock", "-n", "1").start()) {
            String find = "find /proc/" + job.awaitLine("rank 0 is ") + "/fd -lname '*yonder-status*'";
            String file = Command.shell(find).run().successfulLines().getFirst();
            assertThat(Command.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups", "cat", file)
                            .environment("LC_ALL", "C")
                            .run()
                            .errorLines(1))
                    .containsExactly("cat: " + file + ": Permission denied");
        }
    }
}

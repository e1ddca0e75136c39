package dev.yonder.cli.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.cli.testing.Command;
import dev.yonder.cli.testing.Running;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Spawning, ports and published names, between real processes. */
@Timeout(120)
class DynamicTest {
    @TempDir
    Path cache;

    private Command family(int ranks, String part) {
        return Command.yonder("run", "-n", Integer.toString(ranks), "-J-XX:TieredStopAtLevel=1")
                .with("-cp", System.getProperty("java.class.path"), SpawnChecks.class.getName(), part)
                .environment("XDG_CACHE_HOME", cache);
    }

    private Path names() {
        return cache.resolve("yonder/mpi-names");
    }

    @Test
    void parentsAndChildrenWorkTogetherAndTheChildrensLastWordsArrive() {
        assertThat(family(2, "parents").run().successfulLines())
                .containsExactlyInAnyOrder("child 0 has ended", "child 1 has ended");
    }

    @Test
    void aChildsFailureFailsItsParentsJobAlsoAfterTheyHaveDisconnected() {
        assertThat(family(1, "unlucky").run().errorLines(1))
                .anyMatch(line -> line.contains("the child's own failure"))
                .anyMatch(line -> line.contains("the spawned processes have failed with status 1"));
    }

    @Test
    void aFinalizeThatFailsStillWithdrawsItsNames() {
        assertThat(family(1, "bereaved").run().errorLines(1))
                .anyMatch(line -> line.contains("the spawned processes have failed with status 3"));
        assertThat(names()).isDirectoryNotContaining("glob:**.port");
    }

    @Test
    void aServerOutlivesItsClientsAndTakesOverTheNameOfOneThatWasKilled() {
        Supplier<Command> server = () -> family(1, "server").environment("YONDER_MPI_NAMES", "shop");
        try (Running killed = server.get().start()) {
            killed.awaitLine("open");
            killed.handle()
                    .descendants()
                    .filter(child -> child.info().command().orElse("").endsWith("/java"))
                    .forEach(ProcessHandle::destroyForcibly);
            killed.finish();
        }
        assertThat(names()).isDirectoryContaining("glob:**.port");
        try (Running running = server.get().start()) {
            running.awaitLine("open");
            assertThat(family(1, "client").run().errorLines(38))
                    .anyMatch(line -> line.contains("nobody has published the name 'doubler'"));
            family(1, "dying").environment("YONDER_MPI_NAMES", "shop").run().errorLines(9);
            for (int client = 0; client < 2; client++) {
                assertThat(family(1, "client")
                                .environment("YONDER_MPI_NAMES", "shop")
                                .run()
                                .successfulLines())
                        .containsExactly("42");
            }
            running.finish().successfulLines();
        }
        assertThat(names()).isDirectoryNotContaining("glob:**.port");
    }
}

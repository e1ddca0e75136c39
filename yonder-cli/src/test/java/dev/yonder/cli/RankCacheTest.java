package dev.yonder.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.yonder.Job;
import dev.yonder.cli.testing.Caches;
import dev.yonder.cli.testing.Command;
import dev.yonder.internal.platform.VectorLoops;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RankCacheTest {
    @BeforeEach
    void needsJars() {
        assumeFalse(Caches.FOLDER.isEmpty(), "the libraries are not jars yet");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-Xmx64m", "-XX:+UseG1GC"})
    void aUsersClassStartsFromTheCacheAndHasVectorLoops(String option) {
        assertThat(run(option)).containsExactly("cache true, vectors true");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-XX:+UseZGC", "-Xshare:off", "-Xmx40g", "--add-modules=jdk.incubator.vector"})
    void anOptionThatDoesNotSuitTheCacheWinsInSilence(String option) {
        assertThat(run(option)).containsExactly("cache false, vectors true");
    }

    @Test
    void aRankOfAnotherLauncherHasItToo() {
        Command rank = Command.yonder("exec", "-cp", Command.TEST_CLASSES, Probe.class.getName());
        assertThat(rank.run().successfulLines()).containsExactly("cache true, vectors true");
    }

    private static List<String> run(String option) {
        return Command.yonder("run", "-n", "1", "-J" + option, "-cp", Command.TEST_CLASSES, Probe.class.getName())
                .run()
                .successfulLines();
    }

    static final class Probe {
        private Probe() {}

        static void main() {
            Job.run(_ -> {
                boolean mapped = Files.readString(Path.of("/proc/self/maps")).contains("rank.aot");
                System.out.println("cache " + mapped + ", vectors "
                        + VectorLoops.whyUnavailable().isEmpty());
            });
        }
    }
}

package mpi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.mpj.Starter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MpjTest {
    @ParameterizedTest
    @ValueSource(strings = {"shm", "tcp"})
    @Timeout(120)
    void everyAreaWorksAsInMpjExpress(String transport, @TempDir Path folder) throws IOException, InterruptedException {
        Path output = folder.resolve("output");
        Path errors = folder.resolve("errors");
        Process job = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-ea",
                        "-XX:TieredStopAtLevel=1",
                        "--enable-native-access=ALL-UNNAMED",
                        "-Djdk.serialFilter=!" + ObjectChecks.Refused.class.getName(),
                        "-Dyonder.ranks=3",
                        "-Dyonder.transport=" + transport,
                        "-cp",
                        System.getProperty("java.class.path"),
                        Starter.class.getName(),
                        MpjProgram.class.getName(),
                        "own",
                        "7")
                .redirectOutput(output.toFile())
                .redirectError(errors.toFile())
                .start();
        try {
            int status = job.waitFor();
            assertThat(status).as(Files.readString(errors)).isZero();
        } finally {
            job.destroyForcibly();
        }
        assertThat(Files.readAllLines(output))
                .containsExactly("MessageChecks", "CollectiveChecks", "ObjectChecks", "GroupChecks");
    }
}

package dev.yonder.cli.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.cli.testing.Command;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArrayOverloadsTest {
    @Test
    void theGeneratedClassIsWhatItsScriptWrites(@TempDir Path folder) throws Exception {
        Path written = folder.resolve("ArrayOperations.java");
        Process script = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        Command.ROOT.resolve("scripts/ArrayOverloads.java").toString(),
                        written.toString())
                .redirectErrorStream(true)
                .start();
        assertThat(script.getInputStream()).isEmpty();
        assertThat(script.waitFor()).isZero();

        Path kept = Command.ROOT.resolve("yonder-core/src/main/java/dev/yonder/ArrayOperations.java");
        assertThat(Files.readString(kept)
                        .replaceAll("\\s", "")
                        .equals(Files.readString(written).replaceAll("\\s", "")))
                .withFailMessage("ArrayOperations.java differs from what scripts/ArrayOverloads.java writes")
                .isTrue();
    }
}

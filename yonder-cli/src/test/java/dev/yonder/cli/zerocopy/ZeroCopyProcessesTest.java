package dev.yonder.cli.zerocopy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.cli.testing.Command;
import dev.yonder.cli.testing.Outcome;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ZeroCopyProcessesTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @Timeout(180) // A virtual machine can take half a minute to hand out 6 GiB of fresh pages.
    @ValueSource(strings = {"shm", "tcp"})
    @Tag("soak")
    void threeGibibytesAddLittleResidentMemory(String transport) {
        String program = "yonder-cli/src/test/java/dev/yonder/cli/zerocopy/HugeGet.java";
        List<String> lines = Command.yonder("run", "-n", "2", "--transport", transport, program)
                .run()
                .successfulLines();
        assertThat(lines).hasSize(2).allMatch(line -> line.startsWith("0 "));
        assertThat(lines.stream()
                        .mapToLong(line -> Long.parseLong(line.substring(2)))
                        .sum())
                .isLessThan(64 << 10);
    }

    @ParameterizedTest
    @CsvSource({"0, shm", "5, tcp", "9000001, shm"})
    void shareFilePrintsTheDigestOnEveryRank(int bytes, String transport) throws Exception {
        byte[] contents = new byte[bytes];
        new Random(1).nextBytes(contents);
        String digest =
                HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(contents));
        assertThat(share(transport, Files.write(directory.resolve("a file"), contents))
                        .successfulLines())
                .containsExactlyInAnyOrder("rank 0: " + digest, "rank 1: " + digest, "rank 2: " + digest);
    }

    @Test
    void shareFileNamesAMissingFile() {
        Outcome outcome = share("shm", directory.resolve("missing"));
        assertThat(outcome.status()).isEqualTo(2);
        assertThat(outcome.out()).isEmpty();
        assertThat(outcome.err()).contains("missing is not a readable file").hasLineCount(1);
    }

    private static Outcome share(String transport, Path file) {
        return Command.yonder("run", "-n", "3", "-J-XX:TieredStopAtLevel=1", "--transport", transport)
                .with("examples/ShareFile.java", file.toString())
                .run();
    }
}

package dev.yonder.cli.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.cli.testing.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The whole programs in the manual do what their pages say. */
class ManualTest {
    private static final Pattern SAMPLE = Pattern.compile("```java\n(.*?)```", Pattern.DOTALL);

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            README.md         | 0 | rank 1 reads 998001
            docs/arrays.md    | 0 | [100, 200, 0, 0, 200, 100, 200, 0, 0, 200]
            docs/messaging.md | 0 | rank 1 sent 1
            docs/messaging.md | 1 | total = 3
            """)
    void aSamplePrintsItsResult(String page, int index, String line, @TempDir Path folder) throws IOException {
        List<String> samples = SAMPLE.matcher(Files.readString(Command.ROOT.resolve(page)))
                .results()
                .map(match -> match.group(1))
                .toList();
        Path file = Files.writeString(folder.resolve("Sample.java"), samples.get(index));
        assertThat(Command.yonder("run", "-n", "2", file.toString()).run().successfulLines())
                .contains(line);
    }
}

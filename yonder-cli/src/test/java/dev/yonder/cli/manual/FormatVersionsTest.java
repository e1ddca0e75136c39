package dev.yonder.cli.manual;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.cli.testing.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The manual lists the version of every format that the code gives one, and no other. */
final class FormatVersionsTest {
    private static final Pattern ROW = Pattern.compile("^\\|[^|]+\\| (\\d+) \\| `([\\w.]+)` \\|", Pattern.MULTILINE);
    private static final Pattern CONSTANT = Pattern.compile("static final (?:int |long FORMAT_)VERSION = (\\d+);");

    @Test
    void theTableAgreesWithTheCode() throws IOException {
        Map<String, String> listed = ROW.matcher(Sample.read("docs/internals/formats.md"))
                .results()
                .collect(toMap(row -> row.group(2), row -> row.group(1)));

        assertThat(listed).isNotEmpty().isEqualTo(declared());
    }

    private static Map<String, String> declared() throws IOException {
        Map<String, String> versions = new HashMap<>();
        for (String module : List.of("yonder-core", "yonder-ucx", "yonder-cli")) {
            Path sources = Command.ROOT.resolve(module).resolve("src/main/java/dev/yonder");
            try (Stream<Path> files = Files.walk(sources)) {
                for (Path file : files.filter(Files::isRegularFile).toList()) {
                    String name = file.getParent().getFileName() + "."
                            + file.getFileName().toString().replace(".java", "");
                    CONSTANT.matcher(Files.readString(file))
                            .results()
                            .forEach(constant -> versions.put(name, constant.group(1)));
                }
            }
        }
        return versions;
    }
}

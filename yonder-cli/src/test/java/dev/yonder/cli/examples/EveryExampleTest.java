package dev.yonder.cli.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.cli.testing.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What holds for every single-file program in {@code examples/}, also for one added later. */
final class EveryExampleTest {
    @Test
    void someTestRunsIt() throws IOException {
        StringBuilder tests = new StringBuilder();
        for (Path module : list(Command.ROOT, "")) {
            Path sources = module.resolve("src/test/java");
            if (Files.isDirectory(sources)) {
                try (Stream<Path> files = Files.walk(sources)) {
                    for (Path file : files.filter(Files::isRegularFile).toList()) {
                        tests.append(Files.readString(file));
                    }
                }
            }
        }

        assertThat(examples())
                .map(file -> file.getFileName().toString().replace(".java", ""))
                .isNotEmpty()
                .allMatch(name -> tests.indexOf("new Example(\"" + name + "\")") >= 0
                        || tests.indexOf("examples/" + name + ".java") >= 0);
    }

    @Test
    void itUsesThePublicApiAlone() throws IOException {
        assertThat(examples())
                .allSatisfy(file -> assertThat(Files.readString(file)).doesNotContain(".internal."));
    }

    private static List<Path> examples() throws IOException {
        return list(Command.ROOT.resolve("examples"), ".java");
    }

    private static List<Path> list(Path folder, String ending) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.toString().endsWith(ending)).toList();
        }
    }
}

package dev.yonder.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Other programs, which must succeed. Each gives its output. */
final class Tools {
    private Tools() {}

    static String gcc(String... arguments) {
        return run(List.of("gcc", "-Wall", "-Wextra", "-Werror"), arguments);
    }

    static String java(String... arguments) {
        return run(
                List.of(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-ea",
                        "-XX:TieredStopAtLevel=1",
                        "--enable-native-access=ALL-UNNAMED",
                        "-cp",
                        System.getProperty("java.class.path")),
                arguments);
    }

    private static String run(List<String> program, String... arguments) {
        try {
            Process process = new ProcessBuilder(Stream.concat(program.stream(), Stream.of(arguments))
                            .toList())
                    .redirectErrorStream(true)
                    .start();
            String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            assertThat(process.onExit().join().exitValue()).as(output).isZero();
            return output;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

package dev.yonder.internal.transport.fabric;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Runs programs where a network library can reach no real network, and without the settings that it finds here. */
public final class Testbeds {
    /** Where .ci/run installs what comes from conda-forge. */
    public static final String TOOLS = System.getenv().getOrDefault("YONDER_TOOLS", "/opt/yonder-testbeds");

    private Testbeds() {}

    /** The exit status, and standard output and error together. */
    public record Result(int status, String output) {
        public String successfulOutput() {
            assertThat(status).as(output).isZero();
            return output;
        }
    }

    public static String script(String name) {
        return Path.of("..", "testbeds", name).toAbsolutePath().toString();
    }

    /** Runs a JVM with this one's class path under a script of testbeds/. */
    public static Result java(
            String testbed, Map<String, String> environment, List<String> options, String... arguments) {
        List<String> command = new ArrayList<>(List.of(
                // Under nohup the signal would be inherited as ignored.
                "env",
                "--default-signal=HUP",
                script(testbed),
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-cp",
                System.getProperty("java.class.path")));
        command.addAll(options);
        command.addAll(List.of(arguments));
        return run(command, environment);
    }

    /** Has a C compiler work out each expression, with the headers under a prefix, and compares the values. */
    public static void assertHeadersAgree(String prefix, List<String> headers, Map<String, Long> assumed, Path folder)
            throws IOException {
        StringBuilder source = new StringBuilder("#include <stddef.h>\n#include <stdio.h>\n");
        headers.forEach(header -> source.append("#include <" + header + ">\n"));
        source.append("""
            #define SHOW(expression) printf("%s is %ld\\n", #expression, (long) (expression));
            int main(void) {
            """);
        assumed.keySet().forEach(expression -> source.append("SHOW(" + expression + ")\n"));
        Path file = Files.writeString(folder.resolve("layouts.c"), source.append("}\n"));
        String program = folder.resolve("layouts").toString();

        run(List.of("cc", "-I", prefix + "/include", "-o", program, file.toString()), Map.of())
                .successfulOutput();

        assertThat(run(List.of(program), Map.of()).successfulOutput().lines())
                .isNotEmpty()
                .containsExactlyElementsOf(assumed.entrySet().stream()
                        .map(entry -> entry.getKey() + " is " + entry.getValue())
                        .toList());
    }

    public static Result run(List<String> command, Map<String, String> environment) {
        try {
            Path output = Files.createTempFile("yonder-testbed", ".txt");
            ProcessBuilder builder =
                    new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(output.toFile());
            builder.environment().keySet().removeIf(name -> name.startsWith("UCX_") || name.startsWith("FI_"));
            builder.environment().putAll(environment);
            Process process = builder.start();
            try {
                return new Result(process.waitFor(), Files.readString(output));
            } catch (InterruptedException e) {
                throw new AssertionError("no end of " + command + ", which wrote:\n" + Files.readString(output), e);
            } finally {
                process.destroy();
                Files.delete(output);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

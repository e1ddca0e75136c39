package dev.yonder.ucx;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The versions of UCX that .ci/run installs, and ways to run them where they can reach no real network. */
enum Installation {
    DEBIAN("/usr", "libucp.so.0"),
    CONDA_FORGE(condaPrefix(), condaPrefix() + "/lib/libucp.so.0");

    final String prefix;
    private final String library;

    Installation(String prefix, String library) {
        this.prefix = prefix;
        this.library = library;
    }

    /** The exit status, and standard output and error together. */
    record Result(int status, String output) {
        String successfulOutput() {
            assertThat(status).as(output).isZero();
            return output;
        }
    }

    static String testbed(String name) {
        return Path.of("..", "testbeds", name).toAbsolutePath().toString();
    }

    private static String condaPrefix() {
        return System.getenv().getOrDefault("YONDER_TOOLS", "/opt/yonder-testbeds") + "/ucx";
    }

    /** Runs a JVM on UCX's tcp transport, in a network namespace that has only the loopback interface. */
    Result overTcp(String... javaArguments) {
        return java("loopback-only", Map.of("UCX_TLS", "tcp", "UCX_NET_DEVICES", "lo"), javaArguments);
    }

    /** Runs a JVM in a guest whose only device is soft-RoCE. */
    Result overVerbs(String... javaArguments) {
        // Soft-RoCE takes UCX's default of 7 retries to mean "for ever".
        return java("soft-roce", Map.of("UCX_TLS", "rc_verbs,ud_verbs", "UCX_RC_RETRY_COUNT", "5"), javaArguments);
    }

    Result java(String testbed, Map<String, String> environment, String... arguments) {
        List<String> command = new ArrayList<>(List.of(
                // Under nohup the signal would be inherited as ignored.
                "env",
                "--default-signal=HUP",
                testbed(testbed),
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-Dyonder.ucx.library=" + library,
                "-cp",
                System.getProperty("java.class.path")));
        command.addAll(List.of(arguments));
        return run(command, environment);
    }

    static Result run(List<String> command, Map<String, String> environment) {
        try {
            Path output = Files.createTempFile("yonder-ucx", ".txt");
            ProcessBuilder builder =
                    new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(output.toFile());
            builder.environment().keySet().removeIf(name -> name.startsWith("UCX_"));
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

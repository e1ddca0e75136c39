package dev.yonder.cli.testing;

import dev.yonder.error.YonderException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A real process for a test, started in the repository's root:
 *
 * <pre>{@code
 * Outcome outcome = Command.yonder("run", "-n", "2", "examples/Tickets.java").run();
 * try (Running job = Command.yonder("run", ...).start()) { job.awaitLine("ready"); ... }
 * }</pre>
 */
public final class Command {
    /** The root of the repository. Maven runs tests in the module's folder. */
    public static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

    /** The compiled test classes, for {@code yonder run -cp}. */
    public static final String TEST_CLASSES = locationOf(Command.class);

    /** The classes of yonder-core. */
    public static final String CORE_CLASSES = locationOf(YonderException.class);

    private final ProcessBuilder builder;

    private Command(String program, String... arguments) {
        List<String> words = new ArrayList<>(List.of(program));
        words.addAll(List.of(arguments));
        builder = new ProcessBuilder(words).directory(ROOT.toFile());
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        builder.environment()
                .put(
                        "XDG_CACHE_HOME",
                        Path.of("target/test-cache").toAbsolutePath().toString());
    }

    /** A path under {@code target} that no other test JVM uses at the same time. */
    static Path ownFile(String name) {
        return Path.of("target", System.getProperty("test.fork", "test") + "-" + name)
                .toAbsolutePath();
    }

    public static Command of(String program, String... arguments) {
        return new Command(program, arguments);
    }

    /** The {@code ./yonder} script, on the classes under test. */
    public static Command yonder(String... arguments) {
        return of(ROOT.resolve("yonder").toString(), arguments).onClassesUnderTest();
    }

    /** A bash script, in which {@code ./yonder} runs on the classes under test. */
    public static Command shell(String script) {
        return of("bash", "-c", script).onClassesUnderTest();
    }

    /** A plain JVM, with no launcher. */
    public static Command java(String... arguments) {
        return of(Path.of(System.getProperty("java.home"), "bin", "java").toString(), arguments);
    }

    /** An address on loopback at which nothing listens now. */
    public static String freeAddress() throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return "localhost:" + free.getLocalPort();
        }
    }

    public Command with(String... arguments) {
        builder.command().addAll(List.of(arguments));
        return this;
    }

    public Command environment(String variable, Object value) {
        builder.environment().put(variable, value.toString());
        return this;
    }

    public Command directory(Path directory) {
        builder.directory(directory.toFile());
        return this;
    }

    public Running start() {
        try {
            return new Running(builder.start());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Runs to the end with empty input. At the test's time limit the process and its children are killed. */
    public Outcome run() {
        try (Running running = start()) {
            return running.finish();
        }
    }

    private Command onClassesUnderTest() {
        return environment("YONDER_CLI_CLASS_PATH", System.getProperty("java.class.path"))
                .environment("YONDER_CLI_CACHES", Caches.FOLDER);
    }

    private static String locationOf(Class<?> type) {
        try {
            return Path.of(type.getProtectionDomain()
                            .getCodeSource()
                            .getLocation()
                            .toURI())
                    .toString();
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }
}

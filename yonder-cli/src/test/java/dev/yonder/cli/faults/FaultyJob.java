package dev.yonder.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.cli.testing.Command;
import dev.yonder.cli.testing.Jars;
import dev.yonder.cli.testing.Outcome;
import dev.yonder.cli.testing.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A job to which something is going to happen. It has a session and a folder of its own, so that whatever it leaves
 * behind can be found.
 */
final class FaultyJob implements AutoCloseable {
    private static final Duration NOTICE_OF_A_DEATH = Duration.ofSeconds(2);

    private final Path folder = Files.createTempDirectory("trial");
    private final Running running;
    private final int ranks;
    private long killedAtMillis;

    /**
     * Starts the launcher.
     *
     * @param wrapper a command that runs the launcher's command
     * @param options the launcher's options, the program and its arguments
     */
    FaultyJob(List<String> wrapper, int ranks, List<String> options) throws IOException {
        this.ranks = ranks;
        List<String> words = new ArrayList<>(List.of("trial"));
        words.addAll(wrapper);
        words.addAll(List.of(Command.ROOT.resolve("yonder").toString(), "run", "-n", Integer.toString(ranks)));
        words.addAll(List.of("-J-XX:TieredStopAtLevel=1", "-J-Djava.io.tmpdir=" + folder));
        words.addAll(options);
        // A test that runs in the background has inherited SIGINT as ignored.
        running = Command.shell("exec setsid env --default-signal=INT \"$@\"")
                .with(words.toArray(String[]::new))
                .directory(folder)
                .environment("YONDER_CLI_CLASS_PATH", Jars.classPath())
                .environment("TMPDIR", folder)
                .environment("XDG_RUNTIME_DIR", folder)
                .start();
    }

    /** The launcher, or its wrapper. Its id is that of the job's session and process group. */
    ProcessHandle launcher() {
        return running.handle();
    }

    long pid(int rank) {
        return Long.parseLong(running.awaitLine("pid" + rank + " "));
    }

    String awaitLine(String start) {
        return running.awaitLine(start);
    }

    void awaitError(String regex) {
        running.awaitError(Pattern.compile(regex));
    }

    String status() {
        return Command.yonder("status", Long.toString(launcher().pid())).run().out();
    }

    /** Waits until every rank has said that it is in its place. */
    void awaitReady() {
        for (int rank = 0; rank < ranks; rank++) {
            running.awaitLine("ready" + rank);
        }
    }

    /** Gives rank 0 a line of input. */
    void cue() {
        running.type("\n");
    }

    void kill(int rank) {
        ProcessHandle process = ProcessHandle.of(pid(rank)).orElseThrow();
        killedAtMillis = System.currentTimeMillis();
        assertThat(process.destroyForcibly()).isTrue();
    }

    /** Asserts that the survivors caught a {@code PeerFailedException} that names the victim, soon after the kill. */
    void assertMourned(int victim, int... survivors) {
        for (int survivor : survivors) {
            String[] report = running.awaitLine("lost" + survivor + " ").split(" ", 3);
            assertThat(Integer.parseInt(report[0])).as(report[2]).isEqualTo(victim);
            assertThat(report[2]).contains("rank " + victim + " ");
            assertThat(Duration.ofMillis(Long.parseLong(report[1]) - killedAtMillis))
                    .as("from the kill until rank %d had: %s", survivor, report[2])
                    .isBetween(Duration.ZERO, NOTICE_OF_A_DEATH);
        }
    }

    /** Waits for the launcher's exit, and asserts that no process or file outlasts it. */
    Outcome finish() throws IOException, InterruptedException {
        Outcome outcome = running.finish();
        Kernel.awaitEmptySession(launcher().pid());
        try (Stream<Path> files = Files.walk(folder)) {
            assertThat(files.filter(file -> !Files.isDirectory(file))).isEmpty();
        }
        try (Stream<Path> files = Files.list(Path.of("/dev/shm"))) {
            assertThat(files.map(Path::toString)).noneMatch(name -> name.contains("yonder"));
        }
        return outcome;
    }

    @Override
    public void close() throws IOException {
        running.close();
        Kernel.session(launcher().pid()).forEach(ProcessHandle::destroyForcibly);
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.toList().reversed()) {
                Files.delete(file);
            }
        }
    }
}

package dev.yonder.cli.faults;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Signals, and what Linux tells of processes. */
final class Kernel {
    private static final int STATE = 0;
    private static final int SESSION = 3;

    /** A killed process takes a moment to go. The children that the tests' ranks start would stay for minutes. */
    private static final Duration DYING = Duration.ofSeconds(10);

    private Kernel() {}

    /** Signals a process, or with a negative id its group. */
    static void signal(String name, long id) throws IOException, InterruptedException {
        Process kill = new ProcessBuilder("bash", "-c", "kill -s " + name + " -- " + id).start();
        if (kill.waitFor() != 0) {
            throw new AssertionError("cannot send SIG" + name + " to " + id);
        }
    }

    /** Returns when no thread of the process runs any more. */
    static void stop(long pid) throws IOException, InterruptedException {
        signal("STOP", pid);
        while (!isStopped(pid)) {
            Thread.sleep(1);
        }
    }

    /** The live processes of a session. */
    static List<ProcessHandle> session(long id) {
        return ProcessHandle.allProcesses()
                .filter(process -> {
                    List<String> status = status(Path.of("/proc/" + process.pid()));
                    return !status.isEmpty()
                            && !status.get(STATE).equals("Z")
                            && Long.parseLong(status.get(SESSION)) == id;
                })
                .toList();
    }

    static void awaitEmptySession(long id) throws InterruptedException {
        long start = System.nanoTime();
        for (List<ProcessHandle> left = session(id); !left.isEmpty(); left = session(id)) {
            if (System.nanoTime() - start > DYING.toNanos()) {
                throw new AssertionError(
                        "left behind: " + left.stream().map(ProcessHandle::info).toList());
            }
            Thread.sleep(10);
        }
    }

    private static boolean isStopped(long pid) throws IOException {
        try (Stream<Path> threads = Files.list(Path.of("/proc/" + pid + "/task"))) {
            return threads.map(Kernel::status)
                    .allMatch(status -> status.isEmpty() || status.get(STATE).equals("T"));
        }
    }

    /** The fields after the name, or none if the process has gone. */
    private static List<String> status(Path process) {
        try {
            String line = Files.readString(process.resolve("stat"));
            return List.of(line.substring(line.lastIndexOf(") ") + 2).split(" ", -1));
        } catch (IOException gone) {
            return List.of();
        }
    }
}

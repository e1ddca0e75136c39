package dev.yonder.internal.launch;

import dev.yonder.internal.platform.ProcessState;
import dev.yonder.internal.settings.Setting;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Ends the ranks that still run, with their children: first by SIGTERM, so that they can save, then by force. */
final class Termination {
    private static final long CHECK_MILLIS = 100;
    private static final Duration UNREMARKED = Duration.ofSeconds(5);

    private final List<Process> ranks;
    private final Duration grace;
    private final Consumer<String> user;
    private final long startNanos = System.nanoTime();
    private volatile boolean hurried;
    private boolean remarked;

    Termination(List<Process> ranks, Duration grace, Consumer<String> user) {
        this.ranks = ranks;
        this.grace = grace;
        this.user = user;
    }

    /** Returns the exits of the ranks that did not have to be killed. */
    List<LaunchEvent.Exited> run() throws InterruptedException {
        List<Process> running = ranks.stream().filter(Process::isAlive).toList();
        List<ProcessHandle> children =
                running.stream().flatMap(Process::descendants).toList();
        // Process.destroy would also close the streams, and lose the last output.
        running.forEach(process -> process.toHandle().destroy());
        List<LaunchEvent.Exited> unforced = new ArrayList<>();
        for (int rank = 0; rank < ranks.size(); rank++) {
            Process process = ranks.get(rank);
            if (!process.isAlive() || awaitEnd(rank, process)) {
                unforced.add(new LaunchEvent.Exited(rank, process.exitValue()));
            } else {
                process.toHandle().destroyForcibly();
            }
        }
        children.forEach(ProcessHandle::destroyForcibly);
        for (Process process : running) {
            process.waitFor();
        }
        return unforced;
    }

    /** Tells whether the rank ends by itself. Ctrl-C cuts the wait short, and a stopped process is not waited for. */
    private boolean awaitEnd(int rank, Process process) throws InterruptedException {
        while (!hurried && !hasPassed(grace) && ProcessState.of(process.pid()) != ProcessState.STOPPED) {
            if (process.waitFor(CHECK_MILLIS, TimeUnit.MILLISECONDS)) {
                return true;
            }
            if (!remarked && hasPassed(UNREMARKED)) {
                remarked = true;
                user.accept("waiting for rank " + rank + " to end, for at most " + JobFailure.seconds(grace) + " ("
                        + Setting.SHUTDOWN_GRACE.key() + "); Ctrl-C kills it now");
            }
        }
        if (hasPassed(grace) && process.isAlive()) {
            user.accept("killed rank " + rank + ", which had not ended " + JobFailure.seconds(grace)
                    + " after SIGTERM (" + Setting.SHUTDOWN_GRACE.key() + ")");
        }
        return !process.isAlive();
    }

    /** Ends the grace period at once. Any thread may call this. */
    void hurry() {
        hurried = true;
    }

    private boolean hasPassed(Duration time) {
        return System.nanoTime() - startNanos >= time.toNanos();
    }
}

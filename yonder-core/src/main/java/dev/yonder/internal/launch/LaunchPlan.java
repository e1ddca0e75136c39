package dev.yonder.internal.launch;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;

/**
 * What to start, and how to watch over it.
 *
 * @param command the command line of each process
 * @param threaded whether one process holds all ranks as threads, and so needs no PMI
 * @param keepGoing whether the other ranks go on when one dies
 * @param restarts how often a rank that dies is replaced, over all ranks
 * @param grace how long a process may take to end after SIGTERM
 */
public record LaunchPlan(
        int processes,
        IntFunction<List<String>> command,
        boolean threaded,
        boolean tagOutput,
        boolean keepGoing,
        int restarts,
        Optional<Duration> timeout,
        Duration grace) {
    /** The most processes of one job, so that a typing error cannot fill the machine with JVMs. */
    private static final int MOST_PROCESSES = 1024;

    public LaunchPlan {
        checkProcesses(processes);
    }

    /** A plan that replaces no rank. */
    public LaunchPlan(
            int processes,
            IntFunction<List<String>> command,
            boolean threaded,
            boolean tagOutput,
            boolean keepGoing,
            Optional<Duration> timeout,
            Duration grace) {
        this(processes, command, threaded, tagOutput, keepGoing, 0, timeout, grace);
    }

    public static void checkProcesses(int processes) {
        if (processes < 1 || processes > MOST_PROCESSES) {
            throw new IllegalArgumentException(
                    "a job has 1 to " + MOST_PROCESSES + " processes on one machine, not " + processes);
        }
    }
}

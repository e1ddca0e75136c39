package dev.yonder.mpi.dynamic;

import dev.yonder.internal.launch.LaunchPlan;
import dev.yonder.internal.launch.Supervisor;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import dev.yonder.mpi.process.RankVariables;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * The launcher of a spawned job. It is a process of its own, since a launcher takes over signals and the end of its JVM. For
 * each program, its arguments are the number of processes, the working folder, the number of words, and those words.
 */
final class ChildLauncher {
    /** Names the port of the parents. It is a variable, since a command line is public. */
    static final String PORT = "YONDER_MPI_PARENT_PORT";
    /** Has this process's number, a colon and the index of the rank's program. */
    static final String PROGRAM = "YONDER_MPI_PROGRAM";

    private ChildLauncher() {}

    static void main(String[] arguments) {
        // The parent waits for this process, so its earlier end is a failure.
        var _ = ProcessHandle.of(Long.parseLong(arguments[0]))
                .map(ProcessHandle::onExit)
                .orElse(CompletableFuture.completedFuture(ProcessHandle.current()))
                .thenRun(() -> System.exit(1));
        List<List<String>> commands = new ArrayList<>();
        for (int at = 1, program = 0; at < arguments.length; program++) {
            int end = at + 3 + Integer.parseInt(arguments[at + 2]);
            List<String> command = new ArrayList<>(
                    List.of(PROGRAM + "=" + ProcessHandle.current().pid() + ":" + program));
            command.addAll(List.of("/bin/sh", "-c", "cd \"$0\" && exec \"$@\"", arguments[at + 1]));
            command.addAll(Arrays.asList(arguments).subList(at + 3, end));
            commands.addAll(Collections.nCopies(Integer.parseInt(arguments[at]), command));
            at = end;
        }
        System.exit(Supervisor.run(new LaunchPlan(
                commands.size(),
                rank -> Stream.concat(
                                RankVariables.command(rank, commands.size()).stream(), commands.get(rank).stream())
                        .toList(),
                false,
                false,
                false,
                Optional.empty(),
                Duration.ofNanos(new Settings(Map.of()).number(Setting.SHUTDOWN_GRACE)))));
    }
}

package dev.yonder.cli.program;

import dev.yonder.internal.launch.LaunchPlan;
import dev.yonder.internal.launch.RankFlags;
import dev.yonder.internal.launch.Supervisor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Makes the JDK's AOT cache of the classes that a rank loads and links, which is most of its start-up time. It holds
 * nothing of a user's, so one cache serves every program. The {@code yonder} script runs this, with the file to write.
 */
final class RankCache {
    private static final int RANKS = 2;

    /**
     * Classes only. Profiles of a mix of calls make the JIT compile more than any one program needs, and machine code would suit only this processor,
     * while the nodes of a cluster may share the file.
     */
    private static final List<String> CLASSES_ONLY =
            List.of("-XX:+UnlockDiagnosticVMOptions", "-XX:-AOTRecordTraining", "-XX:-AOTAdapterCaching");

    private RankCache() {}

    static void main(String[] arguments) {
        List<String> recording = new ArrayList<>(CLASSES_ONLY);
        recording.add("-XX:AOTCacheOutput=" + arguments[0]);
        LaunchPlan plan = new LaunchPlan(
                RANKS,
                rank -> command(rank == 0 ? recording : List.of()),
                false,
                false,
                false,
                Optional.empty(),
                Duration.ZERO);
        System.exit(Supervisor.run(plan));
    }

    private static List<String> command(List<String> options) {
        List<String> command = RankFlags.java(RANKS, options);
        command.addAll(options);
        command.addAll(List.of("-cp", ClassPath.common().toString(), "dev.yonder.AotTrainingJob"));
        return command;
    }
}

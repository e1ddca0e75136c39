package dev.yonder.cli.cluster;

import dev.yonder.cli.testing.Command;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The launchers of other projects, each in a network namespace that has only loopback. */
enum Launcher {
    MPICH("testbeds/loopback-only mpiexec.mpich"),
    OPEN_MPI_4("testbeds/loopback-only mpirun.openmpi --allow-run-as-root --oversubscribe"),
    OPEN_MPI_5("testbeds/loopback-only \"${YONDER_TOOLS:-/opt/yonder-testbeds}\"/openmpi5/bin/mpirun"
            + " --allow-run-as-root --oversubscribe"),
    SLURM_PMI2("testbeds/with-slurm srun --mpi=pmi2"),
    SLURM_PMIX("testbeds/with-slurm srun --mpi=pmix");

    /** A plain java command that runs {@link Participant}. */
    static final List<String> JAVA = List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "--enable-native-access=ALL-UNNAMED",
            "-XX:TieredStopAtLevel=1",
            "-XX:-UsePerfData",
            "-cp",
            Command.CORE_CLASSES + File.pathSeparator + Command.TEST_CLASSES,
            Participant.class.getName());

    private final String script;

    Launcher(String script) {
        this.script = script;
    }

    /** The launcher with its options. The ranks' command is added to it. */
    Command with(String options) {
        return Command.shell("exec " + script + " " + options + " \"$@\"").with("launcher");
    }

    Command participants(String options, String scene) {
        List<String> words = new ArrayList<>(JAVA);
        words.add(scene);
        return with(options).with(words.toArray(String[]::new));
    }
}

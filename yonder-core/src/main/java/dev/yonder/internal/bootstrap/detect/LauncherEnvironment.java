package dev.yonder.internal.bootstrap.detect;

import dev.yonder.error.YonderException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the environment variables that other launchers set: those of MPICH, Open MPI, Slurm, Flux and PALS. */
record LauncherEnvironment(Map<String, String> environment) {
    // Launchers nest, so the one that usually runs innermost comes first. SLURM_NTASKS is left out, since a batch
    // script has it too and is a single process. Flux removes its own variables from a batch script's environment.
    private static final List<String> TASK_COUNTS = List.of(
            "OMPI_COMM_WORLD_SIZE",
            "PMI_SIZE",
            "MPI_LOCALNRANKS",
            "MV2_COMM_WORLD_SIZE",
            "FLUX_JOB_SIZE",
            "PALS_LOCAL_SIZE",
            "PMI_LOCAL_SIZE",
            "SLURM_STEP_NUM_TASKS");

    boolean has(String variable) {
        return environment.containsKey(variable);
    }

    int number(String variable) {
        String text = environment.getOrDefault(variable, "");
        if (!text.matches("[0-9]{1,9}")) {
            throw new YonderException(variable + " is '" + text + "', but must be a whole number");
        }
        return Integer.parseInt(text);
    }

    /** The variable and value which show that this process is one of several tasks. */
    Optional<String> signOfSiblings() {
        return TASK_COUNTS.stream()
                .filter(this::has)
                .findFirst()
                .filter(variable -> number(variable) > 1)
                .or(this::signOfOtherNodes)
                .map(variable -> variable + "=" + number(variable))
                .or(() -> has("PMI_PORT") && has("PMI_ID") ? Optional.of("PMI_PORT") : Optional.empty());
    }

    /** Cray's PALS counts only the tasks of this node. */
    private Optional<String> signOfOtherNodes() {
        return Optional.of("PALS_RANKID").filter(rank -> has(rank) && number(rank) > 0 && !has("FLUX_JOB_SIZE"));
    }

    /** Slurm's count is tried last, since an mpiexec inside a Slurm job may start its daemons with srun. */
    int ranksOnMachine() {
        return firstCount("MPI_LOCALNRANKS", "OMPI_COMM_WORLD_LOCAL_SIZE")
                .or(this::fluxTasksOnNode)
                .or(() -> firstCount("PALS_LOCAL_SIZE", "PMI_LOCAL_SIZE"))
                .orElseGet(() -> has("SLURM_NODEID") ? tasksOnNode(number("SLURM_NODEID")) : 1);
    }

    private Optional<Integer> firstCount(String... variables) {
        return Stream.of(variables).filter(this::has).findFirst().map(variable -> Math.max(1, number(variable)));
    }

    /** Flux gives no count for a node. It deals tasks out evenly, unless the nodes or a task map differ. */
    private Optional<Integer> fluxTasksOnNode() {
        int atLeast = has("FLUX_TASK_LOCAL_ID") ? number("FLUX_TASK_LOCAL_ID") + 1 : 1;
        return firstCount("FLUX_JOB_NNODES")
                .flatMap(nodes ->
                        firstCount("FLUX_JOB_SIZE").map(tasks -> Math.max(atLeast, Math.ceilDiv(tasks, nodes))));
    }

    /** Slurm writes "2(x3),1" for two tasks on each of three nodes and one on a fourth. */
    private int tasksOnNode(int node) {
        Matcher group = Pattern.compile("([1-9][0-9]{0,8})(?:\\(x([0-9]{1,9})\\))?")
                .matcher(environment.getOrDefault("SLURM_STEP_TASKS_PER_NODE", ""));
        long nodes = 0;
        while (group.find()) {
            nodes += group.group(2) == null ? 1 : Integer.parseInt(group.group(2));
            if (node < nodes) {
                return Integer.parseInt(group.group(1));
            }
        }
        return 1;
    }
}

package dev.yonder.internal.bootstrap.detect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.yonder.internal.bootstrap.Bootstrap;
import dev.yonder.internal.bootstrap.common.AbortHandler;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is made of the variables that launchers set. */
class LaunchersTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SLURM_STEP_NUM_TASKS=4            | Use 'srun --mpi=pmix'
            OMPI_COMM_WORLD_SIZE=2            | (OMPI_COMM_WORLD_SIZE=2)
            PMI_PORT=localhost:1 PMI_ID=0     | without -pmi-port
            PMI_FD=99999 PMI_SIZE=2           | (PMI_FD=99999) was closed on the way
            FLUX_JOB_SIZE=4 FLUX_TASK_RANK=0  | (FLUX_JOB_SIZE=4), but its launcher offers no way to connect them. Use 'flux run
            PALS_LOCAL_SIZE=2 PALS_RANKID=0   | Use 'mpiexec --pmi=pmix'
            PALS_LOCAL_SIZE=1 PALS_RANKID=3   | (PALS_RANKID=3)
            PMI_LOCAL_SIZE=2                  | (PMI_LOCAL_SIZE=2)
            PMI_FD=six                        | PMI_FD is 'six', but must be a whole number
            """)
    void tasksThatCannotConnectAreRefusedUnlessToldToRunAlone(String variables, String message) {
        assertThatThrownBy(() -> detect("auto", variables)).hasMessageContaining(message);
        assertThat(detect("none", variables)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SLURM_NTASKS=4 SLURM_PROCID=0",
                "SLURM_NTASKS=4 SLURM_STEP_NUM_TASKS=1",
                "FLUX_JOB_SIZE=1 SLURM_STEP_NUM_TASKS=4",
                "FLUX_JOB_SIZE=1 PALS_RANKID=2",
                "PALS_LOCAL_SIZE=1 PALS_RANKID=0"
            })
    void oneProcessInAnAllocationRunsAlone(String variables) {
        assertThat(detect("auto", variables)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SLURM_NODEID=2 SLURM_STEP_TASKS_PER_NODE=12(x3),5,7(x2)      | 12
            SLURM_NODEID=3 SLURM_STEP_TASKS_PER_NODE=12(x3),5,7(x2)      | 5
            SLURM_NODEID=5 SLURM_STEP_TASKS_PER_NODE=12(x3),5,7(x2)      | 7
            SLURM_NODEID=0 SLURM_STEP_TASKS_PER_NODE=1 MPI_LOCALNRANKS=8 | 8
            OMPI_COMM_WORLD_LOCAL_SIZE=3                                 | 3
            SLURM_NODEID=0                                               | 1
            FLUX_JOB_SIZE=8 FLUX_JOB_NNODES=1 PALS_LOCAL_SIZE=1          | 8
            FLUX_JOB_SIZE=7 FLUX_JOB_NNODES=2 FLUX_TASK_LOCAL_ID=0       | 4
            FLUX_JOB_SIZE=7 FLUX_JOB_NNODES=2 FLUX_TASK_LOCAL_ID=5       | 6
            PALS_LOCAL_SIZE=12                                           | 12
            PMI_LOCAL_SIZE=6                                             | 6
            """)
    void theRanksOfAMachineAreCounted(String variables, int ranks) {
        assertThat(Launchers.ranksOnMachine(environment(variables))).isEqualTo(ranks);
    }

    @Test
    void onlyASoleTaskMayStartRanksUnlessToldToRunAlone() {
        Settings plain = new Settings(Map.of());
        assertThatThrownBy(() -> Launchers.requireNoSiblings(plain, environment("PMI_SIZE=2")))
                .hasMessageContainingAll("PMI_SIZE=2", "yonder exec", "YONDER_LAUNCHER=none");
        Launchers.requireNoSiblings(plain, environment("PMI_SIZE=1 SLURM_NTASKS=4"));
        Launchers.requireNoSiblings(new Settings(Map.of(Setting.LAUNCHER, "none")), environment("PMI_SIZE=2"));
    }

    private static Optional<Bootstrap> detect(String launcher, String variables) {
        return Launchers.detect(
                new Settings(Map.of(Setting.LAUNCHER, launcher)), environment(variables), new AbortHandler(status -> {
                    throw new AssertionError("halted with " + status);
                }));
    }

    private static Map<String, String> environment(String variables) {
        return Stream.of(variables.split(" "))
                .map(variable -> variable.split("=", 2))
                .collect(Collectors.toMap(parts -> parts[0], parts -> parts[1]));
    }
}

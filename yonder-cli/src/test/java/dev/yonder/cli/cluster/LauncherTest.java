package dev.yonder.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.cli.service.Service;
import dev.yonder.cli.testing.Command;
import dev.yonder.cli.testing.Outcome;
import dev.yonder.cli.testing.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Whole jobs under MPICH's mpiexec, Open MPI's mpirun and Slurm's srun. */
@Tag("cluster")
class LauncherTest {
    private static final String[] RING_OF_THREE = {"0 heard 2 sum 6", "1 heard 0 sum 6", "2 heard 1 sum 6"};

    @ParameterizedTest
    @EnumSource
    void execRunsASourceFileAndAddsNothingToTheOutput(Launcher launcher, @TempDir Path folder) throws IOException {
        Path source = Files.writeString(folder.resolve("Sum.java"), """
                void main() {
                    dev.yonder.Job.run(job -> IO.print(job.allReduceLong(dev.yonder.data.Op.SUM, job.rank() + 1) + "\\n"));
                }
                """);
        Command job = launcher.with("-n 2").with("./yonder", "exec", source.toString());
        assertThat(job.run().successfulLines()).containsExactly("3", "3");
    }

    @ParameterizedTest
    @EnumSource
    void runUnderAnotherLauncherIsRefusedWithTheRemedy(Launcher launcher) {
        Outcome outcome = launcher.with("-n 2")
                .with("./yonder", "run", "-n", "2", "-cp", Command.TEST_CLASSES, Participant.class.getName(), "ring")
                .run();
        assertThat(outcome.status()).isNotZero();
        assertThat(outcome.out()).doesNotContain("heard");
        assertThat(outcome.err()).contains("each would start a separate job", "use 'yonder exec'");
    }

    @ParameterizedTest
    @EnumSource
    void aRankKnowsItsPlace(Launcher launcher) {
        assertThat(places(launcher.participants("-n 2", "place")))
                .containsExactly("0/2 local=2 single=true intact=true", "1/2 local=2 single=true intact=true");
    }

    /** Open MPI 5 takes hosts that have the same addresses for one. */
    @ParameterizedTest
    @EnumSource(names = {"MPICH", "OPEN_MPI_4"})
    void aRankKnowsItsPlaceAmongTwoMachines(Launcher launcher) {
        String machines = launcher == Launcher.MPICH
                ? "-launcher fork -hosts 127.0.0.1:2,127.0.0.2:1"
                : "--mca plm_rsh_agent pretend-ssh --host left:2,right:1";
        // Open MPI cuts the agent's path at a space, so it must find the agent by name.
        String path = Command.ROOT.resolve("testbeds") + ":" + System.getenv("PATH");
        assertThat(places(launcher.participants(machines + " -n 3", "place").environment("PATH", path)))
                .containsExactly(
                        "0/3 local=2 single=false intact=true",
                        "1/3 local=2 single=false intact=true",
                        "2/3 local=1 single=false intact=true");
    }

    @Test
    void aRankBoundToOneCoreIsNotCrowded() {
        int ranks = Math.min(2, Runtime.getRuntime().availableProcessors());
        Command job = Launcher.OPEN_MPI_4.participants("--use-hwthread-cpus --bind-to hwthread -n " + ranks, "place");
        assertThat(job.run().successfulLines())
                .hasSize(ranks)
                .allMatch(line -> line.endsWith("cores=1 crowded=false share=1"));
    }

    @ParameterizedTest
    @EnumSource(names = {"MPICH", "OPEN_MPI_5"})
    void guestsGoOnAfterTheJobHasFailed(Launcher launcher) {
        List<String> command = new ArrayList<>(Launcher.JAVA);
        command.set(command.size() - 1, Service.class.getName());
        Outcome outcome = launcher.with("-n 2")
                .with(command.toArray(String[]::new))
                .with("guest", "throw")
                .run();
        assertThat(outcome.status()).as(outcome.err()).isZero();
        assertThat(outcome.out().lines()).filteredOn("goes on with []"::equals).hasSize(2);
    }

    @Test
    void plainJavaRunsOneJobAndIsToldWhyNotASecond() {
        List<String> lines = Launcher.MPICH.participants("-n 3", "twice").run().successfulLines();
        assertThat(lines)
                .contains(RING_OF_THREE)
                .filteredOn(line -> line.contains("join its job once"))
                .hasSize(3);
    }

    @ParameterizedTest
    @EnumSource
    void anAbortShowsItsReasonOnce(Launcher launcher) {
        Outcome outcome = launcher.participants("-n 3", "abort").run();
        assertThat(reasons(outcome)).containsExactly("yonder: rank 1 ended the job: the input is torn");
        // Slurm kills the step, and reports that.
        if (!launcher.name().startsWith("SLURM")) {
            assertThat(outcome.status()).isEqualTo(7);
        }
    }

    @ParameterizedTest
    @EnumSource
    void anExceptionOnEveryRankIsShownOnce(Launcher launcher) {
        Outcome outcome = launcher.participants("-n 3", "throw").run();
        assertThat(reasons(outcome)).singleElement().asString().endsWith("IllegalStateException: the input is torn");
        assertThat(outcome.err()).containsOnlyOnce("Participant.throwEverywhere");
    }

    @Test
    void aDeathEndsAJobThatSlurmWouldLetRun() {
        Outcome outcome = Launcher.SLURM_PMI2.participants("-n 3", "die").run();
        assertThat(reasons(outcome)).singleElement().asString().contains("PeerFailedException: rank 1 ");
    }

    @ParameterizedTest
    @EnumSource
    void ranksDoNotOutliveTheProcessThatServesThem(Launcher launcher, @TempDir Path litter) {
        try (Running job = launcher.participants("-n 2", "linger")
                .environment("OMPI_MCA_orte_tmpdir_base", litter)
                .environment("PRTE_MCA_prte_tmpdir_base", litter)
                .start()) {
            List<ProcessHandle> zero = processes(job.awaitLine("rank 0 "));
            List<ProcessHandle> one = processes(job.awaitLine("rank 1 "));
            try {
                zero.getLast().destroyForcibly();
                assertThat(zero.getFirst().onExit()).succeedsWithin(Duration.ofSeconds(30));
                assertThat(one.getFirst().onExit()).succeedsWithin(Duration.ofSeconds(30));
            } finally {
                List.of(zero.getFirst(), one.getFirst(), job.handle()).forEach(ProcessHandle::destroy);
            }
            assertThat(job.finish().status()).isNotZero();
        }
    }

    @Test
    void slurmWithoutPmiIsRefusedButABatchScriptIsOneProcess(@TempDir Path folder) throws IOException {
        Path script = Files.writeString(folder.resolve("batch"), """
                #!/bin/bash
                "$@" ring
                ./yonder run -n 3 -cp "$TEST_CLASSES" dev.yonder.cli.cluster.Participant ring
                srun --mpi=none "$@" ring || echo refused
                """);
        // The pipe ends with the job; sbatch --wait would look only every half minute.
        String submit = "mkfifo \"$0\" && sbatch --quiet --ntasks=2 --output=\"$0\" \"$@\" && cat \"$0\"";
        List<String> lines = Command.shell("exec testbeds/with-slurm sh -c \"$0\" \"$@\"")
                .with(submit, folder.resolve("output").toString(), script.toString())
                .with(Launcher.JAVA.toArray(String[]::new))
                .environment("TEST_CLASSES", Command.TEST_CLASSES)
                .run()
                .successfulLines();
        assertThat(String.join("\n", lines))
                .containsOnlyOnce("0 heard 0 sum 1")
                .contains(RING_OF_THREE)
                .contains("SLURM_STEP_NUM_TASKS=2", "srun --mpi=pmix", "refused");
    }

    private static List<String> places(Command job) {
        Outcome outcome = job.run();
        assertThat(outcome.status()).as("%s", outcome).isZero();
        return outcome.out()
                .lines()
                .map(line -> line.replaceFirst(" cores=.*", ""))
                .sorted()
                .toList();
    }

    private static List<String> reasons(Outcome outcome) {
        assertThat(outcome.status()).as("%s", outcome).isNotIn(0, 124, 125);
        return outcome.err()
                .lines()
                .filter(line -> line.contains("ended the job"))
                .toList();
    }

    private static List<ProcessHandle> processes(String ids) {
        return Stream.of(ids.split(" "))
                .map(id -> ProcessHandle.of(Long.parseLong(id)).orElseThrow())
                .toList();
    }
}

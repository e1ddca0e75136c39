package dev.yonder.cli.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.cli.testing.Command;
import dev.yonder.cli.testing.Outcome;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MpiTest {
    static Outcome run(int ranks, String transport, Class<?> program, String... arguments) {
        return Command.yonder(
                        "run", "-n", Integer.toString(ranks), "--transport", transport, "-J-XX:TieredStopAtLevel=1")
                .with("-cp", System.getProperty("java.class.path"), program.getName())
                .with(arguments)
                .run();
    }

    @ParameterizedTest
    @CsvSource({"2,shm", "3,tcp", "4,shm", "4,tcp", "5,shm", "5,tcp"})
    @Tag("soak")
    @Timeout(120)
    void everyAreaFollowsTheStandardOnMoreRanks(int ranks, String transport) {
        everyAreaFollowsTheStandard(ranks, transport);
    }

    @ParameterizedTest
    @CsvSource({"1,shm", "2,tcp", "3,shm"})
    @Timeout(120)
    void everyAreaFollowsTheStandard(int ranks, String transport) {
        assertThat(run(ranks, transport, Conformance.class).successfulLines())
                .hasSize(13)
                .endsWith("FinalizeChecks");
    }

    @ParameterizedTest
    @CsvSource({
        "fatal,6,there is no rank 99 among 2",
        "abort,42,MPI abort with code 42",
        "throw,1,the program's own failure",
        "return,1,without leaving the job"
    })
    void aMishapEndsTheWholeJob(String mishap, int status, String explanation) {
        assertThat(run(2, "auto", FailingRankProgram.class, mishap).errorLines(status))
                .anyMatch(line -> line.contains(explanation));
    }

    @ParameterizedTest
    @CsvSource({"testbeds/loopback-only mpiexec.mpich", "testbeds/with-slurm srun --mpi=pmi2"})
    @Tag("cluster")
    void anMpiProgramRunsUnderOtherLaunchers(String launcher) {
        assertThat(Command.shell(launcher + " -n 2 ./yonder exec examples/MpiPi.java")
                        .run()
                        .successfulLines())
                .containsExactly("pi is about 3.1415926536, by 2 ranks");
    }

    @Test
    @Tag("cluster")
    void aHostsNameNeedNotResolve() {
        String script =
                "hostname nowhere.invalid && exec ./yonder run -n 1 -cp \"$CLASSES\" " + ProcessorName.class.getName();
        assertThat(Command.shell("testbeds/loopback-only unshare --uts sh -c '" + script + "'")
                        .environment("CLASSES", System.getProperty("java.class.path"))
                        .run()
                        .successfulLines())
                .containsExactly("nowhere.invalid");
    }

    @Test
    void theBenchmarksVerifyTheirDataThroughThisLayer() {
        assertThat(Command.yonder("bench", "--mpi", "--quick", "--csv").run().successfulLines())
                .hasSize(18)
                .anyMatch(row -> row.startsWith("ping-pong,8,"));
    }

    @Test
    void ranksCannotBeThreads() {
        assertThat(run(2, "sim", FailingRankProgram.class, "abort").errorLines(1))
                .anyMatch(line -> line.contains("MPI.Init make the whole process one rank"));
    }

    @Test
    void theLauncherCompilesAndRunsAnMpiProgram() {
        assertThat(Command.yonder("run", "-n", "3", "examples/MpiPi.java").run().successfulLines())
                .singleElement()
                .asString()
                .matches("pi is about 3.1415926536, by 3 ranks");
    }
}

package dev.yonder.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.cli.testing.Command;
import dev.yonder.cli.testing.Jars;
import dev.yonder.cli.testing.Outcome;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs on hosts, and in scripts, that are a little out of the ordinary. */
@Tag("cluster")
class UnusualHostTest {
    private static final String[] RING_OF_TWO = {"0 heard 1 sum 3", "1 heard 0 sum 3"};
    private static final String NO_IPV4 = "ip address del 127.0.0.1/8 dev lo && ";

    @ParameterizedTest
    @ValueSource(strings = {"shm", "tcp"})
    void aLoopbackOfOnlyIpv6Serves(String transport) {
        assertThat(isolated(NO_IPV4 + "./yonder run -n 2 --transport " + transport + " \"$@\"", "ring")
                        .successfulLines())
                .containsExactlyInAnyOrder(RING_OF_TWO);
    }

    @Test
    void aRendezvousAtLocalhostNeedsNoIpv4() {
        String script = NO_IPV4 + """
                export YONDER_RENDEZVOUS_{ADDRESS=localhost:7400,SIZE=2,SECRET=sixteen-characters}
                YONDER_RENDEZVOUS_RANK=1 ./yonder exec "$@" &
                YONDER_RENDEZVOUS_RANK=0 ./yonder exec "$@" && wait $!
                """;
        assertThat(isolated(script, "ring").successfulLines()).containsExactlyInAnyOrder(RING_OF_TWO);
    }

    /** Seven ports listen. The other sixteen are too few for a port to each of the 6 + 15 connections. */
    @Test
    void connectionsToDifferentPeersSharePorts() {
        String script = "echo 40000 40022 >/proc/sys/net/ipv4/ip_local_port_range"
                + " && ./yonder run -n 6 --transport tcp \"$@\"";
        assertThat(isolated(script, "everyone").successfulLines()).hasSize(6).containsOnly("met 5");
    }

    @Test
    void aShortLackOfDescriptorsIsNotTakenForTheLaunchersEnd() {
        Command job = Launcher.MPICH
                .with("-n 2 prlimit --nofile=256")
                .with("./yonder", "exec", "-cp", Command.TEST_CLASSES, Participant.class.getName(), "hoard")
                .environment("YONDER_CLI_CLASS_PATH", Jars.classPath());
        assertThat(job.run().successfulLines()).hasSize(4).containsOnly(RING_OF_TWO);
    }

    @Test
    void pmixMemoryGoesBackToAPreloadedAllocator() {
        Outcome outcome = Launcher.OPEN_MPI_4
                .participants("-n 2 env LD_PRELOAD=libjemalloc.so.2", "ring")
                .run();
        assertThat(outcome.successfulLines()).containsExactlyInAnyOrder(RING_OF_TWO);
        assertThat(outcome.err()).doesNotContain("cannot be preloaded");
    }

    @ParameterizedTest
    @EnumSource
    void aSoleTaskRunsOneProgramAfterAnother(Launcher launcher) {
        assertThat(twice(launcher, 1).successfulLines()).containsExactly("0 heard 0 sum 1", "0 heard 0 sum 1");
    }

    @ParameterizedTest
    @EnumSource(names = {"OPEN_MPI_4", "OPEN_MPI_5", "SLURM_PMIX"})
    void aSecondProgramUnderPmixDoesNotGetTheAddressesOfTheFirst(Launcher launcher) {
        assertThat(twice(launcher, 2).successfulLines()).hasSize(4).containsOnly(RING_OF_TWO);
    }

    @ParameterizedTest
    @EnumSource(names = {"MPICH", "SLURM_PMI2"})
    void aSecondProgramOfSeveralTasksIsToldThatTheLauncherHasHungUp(Launcher launcher) {
        Outcome outcome = twice(launcher, 2);
        assertThat(outcome.status()).isNotZero();
        assertThat(outcome.out().lines()).containsOnlyOnce(RING_OF_TWO);
        assertThat(outcome.err()).contains("an earlier program of this task has used up the line");
    }

    @Test
    void aBoundRankInAWrapperShellIsNotCrowded() {
        int ranks = Math.min(2, Runtime.getRuntime().availableProcessors());
        Command job = Launcher.OPEN_MPI_4.participants(
                "--use-hwthread-cpus --bind-to hwthread -n " + ranks + " sh -c '\"$@\"; exit' wrapper", "place");
        assertThat(job.run().successfulLines())
                .hasSize(ranks)
                .allMatch(line -> line.endsWith("cores=1 crowded=false share=1"));
    }

    private static Outcome twice(Launcher launcher, int tasks) {
        return launcher.participants("-n " + tasks + " sh -c '\"$@\" && \"$@\"' task", "ring")
                .run();
    }

    private static Outcome isolated(String script, String scene) {
        return Command.shell("exec testbeds/loopback-only bash -c \"$0\" task \"$@\"")
                .with(script, "-cp", Command.TEST_CLASSES, Participant.class.getName(), scene)
                .run();
    }
}

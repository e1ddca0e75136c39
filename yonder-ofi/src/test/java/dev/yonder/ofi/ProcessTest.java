package dev.yonder.ofi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.internal.transport.fabric.RankProgram;
import dev.yonder.internal.transport.fabric.Testbeds.Result;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Jobs of two real processes. */
@Tag("cluster")
class ProcessTest {
    private static final String PROGRAM = RankProgram.class.getName();
    private static final String TWO_RANKS = "-Dyonder.ranks=2";
    private static final String TWO_HOSTS = "-Dyonder.hosts=2";
    private static final String FORCED = "-Dyonder.transport=ofi";
    private static final String NO_LIBRARY = "-Dyonder.ofi.library=libnone.so";

    /** The shm provider's handler would delete the file by which a peer that comes later finds this rank. */
    @ParameterizedTest
    @EnumSource
    void aNullPointerInCompiledCodeHarmsNoEndpoint(Installation libfabric) {
        assertThat(libfabric
                        .on("shm", "-Xbatch", "-XX:TieredStopAtLevel=1", FaultProgram.class.getName())
                        .successfulOutput())
                .contains("caught a null", "1 endpoint is left");
    }

    @Test
    void forcedWithNothingNamedTakesTcp() {
        assertThat(Installation.CONDA_FORGE_2
                        .java("loopback-only", Map.of(), TWO_RANKS, FORCED, PROGRAM, "exchange")
                        .successfulOutput())
                .contains("received 1");
    }

    @Test
    void forcedWithoutItsLibraryFailsAndSaysSo() {
        Result result = Installation.DEBIAN.on("tcp", TWO_RANKS, FORCED, NO_LIBRARY, PROGRAM, "exchange");
        assertThat(result.status()).isNotZero();
        assertThat(result.output()).contains("the ofi transport does not work here: cannot load libnone.so");
    }

    @Test
    void ownSettingsOfLibfabricAreRespected() {
        Result result = Installation.CONDA_FORGE_2.java(
                "loopback-only", Map.of("FI_PROVIDER", "efa"), TWO_RANKS, FORCED, PROGRAM, "exchange");
        assertThat(result.status()).isNotZero();
        assertThat(result.output()).contains("has no usable endpoint", "FI_PROVIDER");
    }

    @Test
    void anAdapterThatLibfabricCannotUseLeavesTheJobToTcp() {
        assertThat(Installation.CONDA_FORGE_2
                        .java(
                                "dead-rdma-port",
                                Map.of("DEAD_ADAPTER", "cxi"),
                                TWO_RANKS,
                                TWO_HOSTS,
                                PROGRAM,
                                "exchange")
                        .successfulOutput())
                .contains("rank 0 uses tcp, since", "no usable endpoint of the provider cxi", "received 1");
    }

    @Test
    void withNoAdapterAJobOfTwoHostsLoadsNoLibrary() {
        assertThat(Installation.DEBIAN
                        .java("loopback-only", Map.of(), TWO_RANKS, TWO_HOSTS, NO_LIBRARY, PROGRAM, "exchange")
                        .successfulOutput())
                .contains("received 1")
                .doesNotContain("libnone");
    }
}

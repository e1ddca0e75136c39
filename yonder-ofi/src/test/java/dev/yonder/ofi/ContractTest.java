package dev.yonder.ofi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.internal.transport.fabric.Suite;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs the contract suites of yonder-core, and the checks of a fabric, on libfabric's providers. */
@Tag("cluster")
@Timeout(600)
class ContractTest {
    private static final String SUITE = Suite.class.getName();
    private static final String QUICK_JIT = "-XX:TieredStopAtLevel=1";

    /** Gigabytes take too long, and the manual's samples name no transport. */
    private static final String CONTRACT = "(?!Huge|Manual)\\w+Test#.*";

    private static void assertPasses(Installation libfabric, String provider, String... arguments) {
        assertThat(libfabric.on(provider, arguments).successfulOutput()).contains(" passed, 0 failed");
    }

    /** The provider is told that it has RDMA, so that the suite covers the paths of a device. */
    @Test
    void theContractHoldsOverTcp() {
        assertPasses(Installation.DEBIAN, "tcp", QUICK_JIT, "-Dyonder.ofi.rdma=true", SUITE, "TCP", CONTRACT);
    }

    @Test
    void theContractHoldsOverShm() {
        assertPasses(Installation.CONDA_FORGE_2, "shm", QUICK_JIT, SUITE, "TCP", CONTRACT);
    }

    @ParameterizedTest
    @EnumSource
    void everyVersionPassesTheChecksOverTcp(Installation libfabric) {
        assertPasses(
                libfabric,
                "tcp",
                QUICK_JIT,
                "-Dsuite.seeds=20",
                SUITE,
                "TCP,MIXED",
                "(?!Verbs)\\w+Checks#.*",
                "WindowCopyTest#.*");
    }

    /** That provider is given no puts and gets. */
    @ParameterizedTest
    @EnumSource
    void everyVersionPassesTheChecksOverShm(Installation libfabric) {
        assertPasses(libfabric, "shm", QUICK_JIT, "-Dsuite.seeds=20", SUITE, "TCP", "(Stream|HalfMade|Peer)Checks#.*");
    }

    /** The guest is emulated, and some sixty times slower. */
    @Test
    void aRepresentativePartHoldsOverVerbs() {
        String[] arguments = {
            QUICK_JIT,
            SUITE,
            "TCP",
            "VerbsChecks#.*",
            "PathChecks#putsAndGets.*",
            "PathChecks#largeMessage.*",
            "ExposedChecks#eachRegion.*",
            "Window\\w+#whoeverSeesTheCounterSeesTheData",
            "ActiveMessageTest#callsGetRepliesOfEverySize",
            "MemoryChecks#transferToALostPeer.*"
        };
        assertThat(Installation.DEBIAN.on("verbs", arguments).successfulOutput())
                .contains("rxe0 received", "8 passed, 0 failed");
    }
}

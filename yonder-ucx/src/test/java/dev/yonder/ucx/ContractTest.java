package dev.yonder.ucx;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.internal.transport.fabric.Suite;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs the contract suites of yonder-core, and this module's checks, on each version of UCX. */
@Tag("cluster")
@Timeout(300)
class ContractTest {
    /**
     * Naming a device makes ucx the choice between the two hosts of the mixed medium. Gigabytes take too long. One version
     * is told that it has RDMA, so that the suite covers the paths of a device too.
     */
    @ParameterizedTest
    @EnumSource
    void everythingHoldsOverTcp(Installation ucx) {
        assertThat(ucx.overTcp(
                                "-Dyonder.ucx.devices=lo",
                                "-Dyonder.ucx.rdma=" + (ucx == Installation.DEBIAN ? "true" : "auto"),
                                Suite.class.getName(),
                                "TCP,MIXED",
                                "(?!VerbsChecks|Huge|Manual)\\w+#.*")
                        .successfulOutput())
                .contains(" passed, 0 failed");
    }

    /** The guest is emulated, and some sixty times slower. */
    @ParameterizedTest
    @EnumSource
    void aRepresentativePartHoldsOverVerbs(Installation ucx) {
        String[] arguments = {
            "-XX:TieredStopAtLevel=1",
            Suite.class.getName(),
            "TCP",
            "VerbsChecks#.*",
            "PathChecks#putsAndGets.*",
            "PathChecks#largeMessage.*",
            "Window\\w+#whoeverSeesTheCounterSeesTheData",
            "ActiveMessageTest#callsGetRepliesOfEverySize",
            "MemoryChecks#transferToALostPeer.*"
        };
        assertThat(ucx.overVerbs(arguments).successfulOutput()).contains("rxe0 received", "7 passed, 0 failed");
    }
}

package dev.yonder.ucx;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.internal.transport.fabric.RankProgram;
import dev.yonder.internal.transport.fabric.Testbeds.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Jobs of two real processes. */
@Tag("cluster")
class ProcessTest {
    private static final String PROGRAM = RankProgram.class.getName();
    private static final String TWO_RANKS = "-Dyonder.ranks=2";
    private static final String FORCED = "-Dyonder.transport=ucx";
    private static final String NO_LIBRARY = "-Dyonder.ucx.library=libnone.so";

    /** With these settings of a user's, UCX would take the JVM's null checks as crashes. */
    @ParameterizedTest
    @EnumSource
    void nullPointerInCompiledCodeIsAnException(Installation ucx) {
        Map<String, String> environment =
                Map.of("UCX_TLS", "tcp", "UCX_NET_DEVICES", "lo", "UCX_ERROR_SIGNALS", "SIGSEGV");
        assertThat(ucx.java("loopback-only", environment, TWO_RANKS, FORCED, "-Xbatch", PROGRAM, "nulls")
                        .successfulOutput())
                .contains("caught a null");
    }

    @ParameterizedTest
    @EnumSource
    void hangUpEndsARank(Installation ucx) {
        Result result = ucx.overTcp(TWO_RANKS, FORCED, PROGRAM, "hangUp");
        assertThat(result.status()).isNotZero();
        assertThat(result.output()).contains("rank 1");
    }

    @Test
    void forcedWithoutItsLibraryFailsAndSaysSo() {
        Result result = Installation.DEBIAN.overTcp(TWO_RANKS, FORCED, NO_LIBRARY, PROGRAM, "exchange");
        assertThat(result.status()).isNotZero();
        assertThat(result.output()).contains("the ucx transport does not work here: cannot load libnone.so");
    }

    @ParameterizedTest
    @EnumSource
    void ownSettingsOfUcxAreRespected(Installation ucx) {
        Map<String, String> environment = Map.of("UCX_TLS", "rc_verbs", "UCX_NET_DEVICES", "lo");
        Result result = ucx.java("loopback-only", environment, TWO_RANKS, FORCED, PROGRAM, "exchange");
        assertThat(result.status()).isNotZero();
        assertThat(result.output()).contains("the ucx transport does not work here", "UCX_TLS");
    }

    @Test
    void preferredWithoutItsLibraryWarnsAndUsesTcp() {
        assertThat(Installation.DEBIAN
                        .overTcp(
                                TWO_RANKS,
                                "-Dyonder.hosts=2",
                                "-Dyonder.ucx.devices=lo",
                                NO_LIBRARY,
                                PROGRAM,
                                "exchange")
                        .successfulOutput())
                .contains("rank 0 uses tcp, since", "cannot load libnone.so", "received 1");
    }

    @ParameterizedTest
    @EnumSource
    void aPortThatUcxCannotUseLeavesTheJobToTcp(Installation ucx) {
        assertThat(ucx.java("dead-rdma-port", Map.of(), TWO_RANKS, "-Dyonder.hosts=2", PROGRAM, "exchange")
                        .successfulOutput())
                .contains("rank 0 uses tcp, since", "cannot use irdma0:1", "received 1");
    }

    @ParameterizedTest
    @EnumSource
    void aNamedDeviceThatIsMissingLeavesTheJobToTcp(Installation ucx) {
        String[] job = {TWO_RANKS, "-Dyonder.hosts=2", "-Dyonder.ucx.devices=mlx5_9:1", PROGRAM, "exchange"};
        assertThat(ucx.java("loopback-only", Map.of(), job).successfulOutput())
                .contains("rank 0 uses tcp, since", "cannot use mlx5_9:1", "received 1");
    }

    @ParameterizedTest
    @EnumSource
    void aConfigurationFileBeatsYondersDefaults(Installation ucx, @TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("ucx.conf"), "UCX_KEEPALIVE_INTERVAL=7s\n");
        Map<String, String> environment = Map.of("UCX_CONFIG_DIR", folder.toString());
        assertThat(ucx.java("loopback-only", environment, TWO_RANKS, FORCED, SettingsProgram.class.getName())
                        .successfulOutput())
                .contains("UCX_IB_REG_METHODS=direct", "UCX_TCP_MAX_POLL=1", "UCX_KEEPALIVE_INTERVAL is not set");
    }

    @Test
    void oneHostJobDoesNotLookForIt() {
        assertThat(Installation.DEBIAN
                        .overTcp(TWO_RANKS, "-verbose:class", PROGRAM, "exchange")
                        .successfulOutput())
                .contains("received 1", "ShmTransport")
                .doesNotContain("UcxProvider", "TransportProvider");
    }
}

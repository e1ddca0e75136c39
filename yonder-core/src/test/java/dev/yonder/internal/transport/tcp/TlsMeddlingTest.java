package dev.yonder.internal.transport.tcp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.internal.bootstrap.address.Wiretap;
import dev.yonder.internal.security.Secret;
import dev.yonder.internal.settings.Setting;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Rank 0 reaches rank 1 through a wiretap. A node throws if it is handed a wrong byte. */
class TlsMeddlingTest {
    private static final int DIALER_CLEAR_BYTES = Greeting.BYTES + Secret.PROOF_BYTES;

    private Mesh mesh;
    private Wiretap tap;

    @AfterEach
    void close() throws IOException {
        mesh.close();
        tap.close();
    }

    @ParameterizedTest
    @CsvSource({"true, false", "auto, true", "false, true"})
    void capturedTrafficShowsThePayloadOnlyWithoutTls(String tls, boolean shows) throws IOException {
        start(tls);
        mesh.transfer(0, 1, 100_000);
        mesh.transfer(1, 0, 100_000);
        String wire = tap.recordings().getFirst();
        assertThat(wire).hasSizeGreaterThan(200_000).doesNotContain(new String(Mesh.SECRET, ISO_8859_1));
        assertThat(wire.contains("ABCDEFGH"))
                .as("a piece of the pattern is on the wire")
                .isEqualTo(shows);
    }

    /** The record's type, its version, its length, its first byte, one of the payload, and one of its tag. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4, 5, 500, 1040})
    void anAlteredByteBreaksTheConnectionAndNothingOfItsRecordOrBehindItArrives(int offset) throws IOException {
        start("true");
        mesh.transfer(0, 1, 1);
        tap.flipAfter(offset);
        mesh.node(0).send(1, 1000);
        mesh.node(0).step();
        mesh.node(0).send(1, 1000);
        awaitDeaths();
        assertThat(mesh.node(1).deaths.get(0)).contains("TLS found the data altered on the way");
        assertThat(mesh.node(1).received(0)).isOne();
    }

    @Test
    void aRaisedLengthIsFoundOutThoughNothingElseIsSent() throws IOException {
        start("true");
        mesh.transfer(0, 1, 1);
        tap.flipAfter(3);
        mesh.node(0).send(1, 1000);
        mesh.tickUntil(() -> !mesh.node(1).deaths.isEmpty());
        assertThat(mesh.node(1).deaths.get(0)).contains("TLS found the data altered on the way");
        assertThat(mesh.node(1).received(0)).isOne();
    }

    @Test
    void aRaisedLengthInTheHandshakeIsFoundOut() throws IOException {
        start("true");
        tap.flipAfter(DIALER_CLEAR_BYTES + 3);
        mesh.node(0).send(1, 1000);
        // The clock waits for the verdict, or the dial could be dropped as a slow stranger's.
        mesh.until(() -> String.join("", tap.recordings()).length() > 2 * DIALER_CLEAR_BYTES);
        mesh.tickUntil(() -> !mesh.node(1).deaths.isEmpty());
        assertThat(mesh.node(1).deaths.get(0)).contains("the rest of a record did not come within");
    }

    /** The greeting's choice of encryption, and the random bytes of TLS's first message. */
    @ParameterizedTest
    @ValueSource(ints = {31, DIALER_CLEAR_BYTES + 20})
    void anAlteredHandshakeCarriesNothing(int offset) throws IOException {
        start("true");
        tap.flipAfter(offset);
        mesh.node(0).send(1, 1000);
        mesh.until(() -> !mesh.node(0).deaths.isEmpty());
        assertThat(mesh.node(0).deaths.get(1))
                .containsAnyOf("does not know this job's secret", "failed the TLS handshake");
        assertThat(mesh.node(1).transport.connectedPeers()).isZero();
        assertThat(mesh.node(1).received(0)).isZero();
    }

    @Test
    void aRelayThatEndsTlsIsFoundOutBeforeAnyDataIsSent() throws IOException {
        start("true");
        tap.interceptAfter(DIALER_CLEAR_BYTES, DIALER_CLEAR_BYTES + 1);
        mesh.node(0).send(1, 1000);
        awaitDeaths();
        assertThat(mesh.node(0).deaths.get(1) + mesh.node(1).deaths.get(0))
                .contains("something between the two ends intercepts TLS");
        assertThat(mesh.node(1).received(0)).isZero();
        assertThat(tap.recordings().getFirst()).doesNotContain("ABCDEFGH");
    }

    /** Before the last data, inside it, between it and the ending, and inside the ending. */
    @ParameterizedTest
    @ValueSource(ints = {0, 500, 1046, 1060})
    void aCutIsADeathEvenWhileTheSenderLeaves(int offset) throws IOException {
        start("true");
        mesh.transfer(0, 1, 1);
        tap.cutAfter(offset);
        mesh.node(0).send(1, 1000);
        mesh.node(0).step();
        mesh.node(0).transport.finish();
        mesh.until(() ->
                !mesh.node(1).deaths.isEmpty() || mesh.node(1).streams(0).link.hasEnded());
        assertThat(mesh.node(1).deaths).containsExactly(Map.entry(0, "closed its connection without leaving"));
        assertThat(mesh.node(1).received(0)).isEqualTo(offset < 1046 ? 1 : 1001);
    }

    private void start(String tls) throws IOException {
        mesh = new Mesh(2, Map.of(Setting.TLS, tls));
        tap = new Wiretap(mesh.listener(1).getPort());
        mesh.detour(0, 1, tap.port());
    }

    private void awaitDeaths() {
        mesh.until(() -> mesh.nodes.stream().noneMatch(node -> node.deaths.isEmpty()));
    }
}

package dev.yonder.internal.transport.tcp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.yonder.internal.security.Certificates;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TlsConnectionTest {
    private static final Map<Setting, String> TLS = Map.of(Setting.TLS, "true");

    @ParameterizedTest
    @CsvSource({
        "true, false, this end requires TLS and the other has yonder.tls=false",
        "false, true, the other end requires TLS and this one has yonder.tls=false"
    })
    void endsThatDisagreeSaySo(String dialer, String acceptor, String error) {
        try (Mesh mesh = new Mesh(
                List.of(new Settings(Map.of(Setting.TLS, dialer)), new Settings(Map.of(Setting.TLS, acceptor))))) {
            mesh.node(0).send(1, 1);
            mesh.until(() -> !mesh.node(0).deaths.isEmpty());
            assertThat(mesh.node(0).deaths.get(1)).contains(error);
            assertThat(mesh.node(1).transport.connectedPeers()).isZero();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void aUsersCertificatesAreCheckedAtBothEnds(int dialer) throws Exception {
        Certificates ours = new Certificates();
        Settings member = new Settings(TLS, ours.trusting(ours));
        Settings impostor = new Settings(TLS, new Certificates().trusting(ours));
        try (Mesh mesh = new Mesh(List.of(member, impostor, member))) {
            mesh.transfer(0, 2, 100_000);
            mesh.node(dialer).send(1 - dialer, 1);
            mesh.until(() ->
                    mesh.node(0).deaths.containsKey(1) && mesh.node(1).deaths.containsKey(0));
            assertThat(mesh.node(0).deaths.get(1)).contains("failed the TLS handshake", "PKIX");
            assertThat(mesh.node(1).deaths.get(0)).contains("failed the TLS handshake", "Received fatal alert");
            assertThat(mesh.node(1 - dialer).received(dialer)).isZero();
        }
    }

    @Test
    void aHandshakeThatStandsStillHoldsUpNoOtherTrafficAndIsNoDeath() throws Exception {
        StuckRandom random = new StuckRandom();
        Settings clear = new Settings(Map.of(Setting.TCP_TIMEOUT, "3s"));
        try (Mesh mesh = new Mesh(List.of(new Settings(Map.of(), random.context()), new Settings(TLS), clear))) {
            try {
                mesh.node(0).send(1, 1);
                mesh.until(random.entered::isDone);
                mesh.transfer(0, 2, 1000);
                mesh.tick(1000);
                assertThat(mesh.nodes).allMatch(node -> node.deaths.isEmpty());
            } finally {
                random.released.complete(true);
            }
        }
        assertThat(random.entered.join().isAlive())
                .as("the worker outlives its lane")
                .isFalse();
    }

    @Test
    void anErrorInAHandshakeIsThisRanksOwnFailure() throws Exception {
        StuckRandom random = new StuckRandom();
        random.released.complete(true);
        random.error = new OutOfMemoryError("of the test");
        try (Mesh mesh = new Mesh(List.of(new Settings(TLS, random.context()), new Settings(TLS)))) {
            mesh.node(0).send(1, 1);
            assertThatThrownBy(() -> mesh.until(() -> !mesh.node(1).deaths.isEmpty()))
                    .hasMessage("rank 0 cannot set up TLS: java.lang.OutOfMemoryError: of the test");
        }
    }

    @Test
    void aSenderThatIsPausedInMidRecordIsNoDeathAndItsFillerIsNoData() {
        try (Mesh mesh = new Mesh(2, TLS)) {
            mesh.transfer(0, 1, 1);
            long taken = mesh.node(0).fill(1);
            mesh.tick(1000, mesh.node(1));
            assertThat(mesh.node(1).received(0)).isLessThan(1 + taken);
            mesh.tickUntil(() -> mesh.node(1).received(0) == 1 + taken);
            mesh.tick(20);
            mesh.transfer(0, 1, 1000);
            mesh.transfer(1, 0, 1000);
            assertThat(mesh.nodes).allMatch(node -> node.deaths.isEmpty());
        }
    }

    @Test
    void whatAFullSocketRefusedLeavesWithNoFurtherWriteAndBeforeTheEnding() {
        try (Mesh mesh = new Mesh(3, TLS)) {
            mesh.transfer(0, 1, 1);
            mesh.transfer(0, 2, 1);
            long toOne = mesh.node(0).fill(1);
            long toTwo = mesh.node(0).fill(2);
            mesh.until(() -> mesh.node(1).received(0) == 1 + toOne, mesh.node(0), mesh.node(1));
            mesh.until(() ->
                    mesh.nodes.stream().filter(node -> node.transport.finish()).count() == 3);
            assertThat(mesh.node(2).received(0)).isEqualTo(1 + toTwo);
            assertThat(mesh.nodes).allMatch(node -> node.deaths.isEmpty());
        }
    }

    @Test
    void randomTrafficSurvivesReconnectsAndDialsFromBothEnds() {
        int size = 4;
        Random random = new Random(1);
        try (Mesh mesh = new Mesh(size, Map.of(Setting.TLS, "true", Setting.TCP_CONNECTIONS, "1"))) {
            for (int closes = 0; closes < 60; ) {
                int from = random.nextInt(size);
                int to = (from + 1 + random.nextInt(size - 1)) % size;
                long bytes = 1L + random.nextInt(1 << random.nextInt(18));
                long there = mesh.node(to).received(from) + bytes;
                long back = mesh.node(from).received(to) + 1;
                mesh.node(from).send(to, bytes);
                mesh.node(to).send(from, 1);
                while (mesh.node(to).received(from) < there || mesh.node(from).received(to) < back) {
                    Node node = mesh.node(random.nextInt(size));
                    int before = node.transport.connectedPeers();
                    mesh.tick(1, node);
                    closes += node.transport.connectedPeers() < before ? 1 : 0;
                    assertThat(node.deaths).isEmpty();
                    assertThat(Thread.interrupted()).as("timed out").isFalse();
                }
            }
        }
    }

    /** Stops the first thread that makes a handshake's random bytes, and may then fail it. */
    @SuppressWarnings("serial")
    private static final class StuckRandom extends SecureRandom {
        final CompletableFuture<Thread> entered = new CompletableFuture<>();
        final CompletableFuture<Boolean> released = new CompletableFuture<>();
        volatile Error error;
        private volatile boolean armed;

        SSLContext context() throws GeneralSecurityException {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, null, this);
            armed = true;
            return context;
        }

        @Override
        public void nextBytes(byte[] bytes) {
            if (armed) {
                entered.complete(Thread.currentThread());
                released.join();
                if (error != null) {
                    throw error;
                }
            }
            super.nextBytes(bytes);
        }
    }
}

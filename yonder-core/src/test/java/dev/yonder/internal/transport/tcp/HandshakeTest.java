package dev.yonder.internal.transport.tcp;

import static dev.yonder.internal.transport.Rig.randomBytes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.internal.security.Encryption;
import dev.yonder.internal.security.Secret;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(30)
class HandshakeTest {
    private final Mesh mesh = new Mesh(3, Map.of(Setting.TCP_TIMEOUT, "3s"));
    private final List<AutoCloseable> opened = new ArrayList<>(List.of(mesh));

    @AfterEach
    void closeAll() throws Exception {
        for (AutoCloseable each : opened) {
            each.close();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 32, 64, 65, 200})
    void proofsAreHmacSha256(int keyBytes) throws GeneralSecurityException {
        byte[] key = randomBytes(1, keyBytes);
        byte[] message = randomBytes(2, 129);
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(key, "HmacSHA256"));
        assertThat(new Secret(key).sign(message)).isEqualTo(mac.doFinal(message));
    }

    @Test
    void rubbishAndAHugeLengthAreDroppedWithoutWaiting() throws IOException {
        byte[] hugeLength = ByteBuffer.allocate(1000).putLong(Long.MAX_VALUE).array();
        for (byte[] rubbish : List.of(randomBytes(3, 1000), hugeLength)) {
            SocketChannel stranger = stranger(rubbish);
            mesh.until(() -> isDropped(stranger));
        }
        assertUndisturbed();
    }

    @Test
    void aCrowdOfSilentStrangersIsBoundedAndThenDropped() throws IOException {
        List<SocketChannel> crowd = new ArrayList<>();
        for (int i = 0; i < 2 * Listener.MOST_UNPROVEN; i++) {
            crowd.add(stranger(new byte[i % 2]));
            mesh.node(0).step();
        }
        assertUndisturbed();
        mesh.until(() -> crowd.stream().filter(stranger -> !isDropped(stranger)).count() <= Listener.MOST_UNPROVEN);
        mesh.tickUntil(() -> crowd.stream().allMatch(HandshakeTest::isDropped));
    }

    @Test
    void theAcceptorsOwnProofOrAnOldOneDoesNotPass() throws IOException {
        Secret secret = new Secret(Mesh.SECRET);
        byte[] greeting = new Greeting(1, 0, 1, 0, 0, Encryption.OPTIONAL).encode(secret.nonce(1, 1));
        SocketChannel first = stranger(greeting);
        byte[] challenge = read(first, Greeting.BYTES);
        first.write(ByteBuffer.wrap(read(first, Secret.PROOF_BYTES)));
        mesh.until(() -> isDropped(first));

        SocketChannel second = stranger(greeting);
        read(second, Greeting.BYTES + Secret.PROOF_BYTES);
        second.write(ByteBuffer.wrap(secret.dialerProof(greeting, challenge)));
        mesh.until(() -> isDropped(second));
        assertUndisturbed();
    }

    @Test
    void aRankOfAnotherJobIsNamedAsSuch() {
        Node other = Mesh.open(new Settings(Map.of()), 1, 3, randomBytes(4, 32));
        mesh.nodes.add(other);
        assertThat(failureOfDialing(other.transport.address())).contains("it does not know this job's secret");
        assertThat(other.transport.connectedPeers()).isZero();
    }

    @Test
    void anAddressThatLeadsBackToTheDialerIsNamedAsSuch() {
        assertThat(failureOfDialing(mesh.node(0).transport.address())).contains("(rank 0 answered)");
    }

    @Test
    void aRefusalListsWhatWasTried() {
        int port = mesh.listener(1).getPort();
        mesh.nodes.remove(1).transport.close();
        assertThat(failureOfDialing(mesh.node(0).addresses.get(1)))
                .startsWith("could not be reached over TCP; tried 127.0.0.1 port " + port + " (Connection refused");
    }

    @Test
    void anotherVersionIsAClearError() throws IOException {
        ServerSocketChannel future = listen();
        mesh.node(0).send(1, 1);
        mesh.node(0).step();
        try (SocketChannel accepted = future.accept()) {
            accepted.write(ByteBuffer.allocate(Greeting.BYTES)
                    .putLong(Greeting.MAGIC)
                    .putInt(99)
                    .clear());
            mesh.until(() -> !mesh.node(0).deaths.isEmpty());
        }
        assertThat(mesh.node(0).deaths.get(1))
                .contains("version 99 of the TCP format and this rank version " + Greeting.VERSION);
    }

    @Test
    void aListenerThatAlwaysHangsUpIsGivenUp() throws IOException {
        ServerSocketChannel rude = listen();
        rude.configureBlocking(false);
        mesh.node(0).send(1, 1);
        while (mesh.node(0).deaths.isEmpty()) {
            mesh.tick(1);
            SocketChannel accepted = rude.accept();
            if (accepted != null) {
                accepted.close();
            }
        }
        assertThat(mesh.node(0).deaths.get(1)).contains("it closed every connection during the handshake");
    }

    private void assertUndisturbed() {
        assertThat(mesh.node(0).transport.connectedPeers()).isZero();
        mesh.transfer(1, 0, 1000);
        assertThat(mesh.nodes).allMatch(node -> node.deaths.isEmpty());
    }

    private String failureOfDialing(String addressOfRankOne) {
        mesh.node(0).addresses.put(1, addressOfRankOne);
        mesh.node(0).send(1, 1);
        mesh.until(() -> !mesh.node(0).deaths.isEmpty());
        return mesh.node(0).deaths.get(1);
    }

    /** Opens a plain listener, which rank 0 takes for rank 1. */
    private ServerSocketChannel listen() throws IOException {
        ServerSocketChannel server =
                ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        opened.add(server);
        mesh.detour(0, 1, server.socket().getLocalPort());
        return server;
    }

    private SocketChannel stranger(byte[] says) throws IOException {
        SocketChannel channel = SocketChannel.open(mesh.listener(0));
        opened.add(channel);
        channel.write(ByteBuffer.wrap(says));
        channel.configureBlocking(false);
        return channel;
    }

    private byte[] read(SocketChannel channel, int bytes) throws IOException {
        ByteBuffer buffer = ByteBuffer.allocate(bytes);
        while (buffer.hasRemaining()) {
            mesh.node(0).step();
            assertThat(channel.read(buffer)).isNotNegative();
        }
        return buffer.array();
    }

    private static boolean isDropped(SocketChannel stranger) {
        try {
            int bytes = stranger.read(ByteBuffer.allocate(1));
            assertThat(bytes).as("bytes sent to a stranger").isNotPositive();
            return bytes < 0;
        } catch (IOException e) {
            assertThat(e).matches(failure -> Sockets.isReset(e));
            return true;
        }
    }
}

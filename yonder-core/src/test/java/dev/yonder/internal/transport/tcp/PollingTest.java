package dev.yonder.internal.transport.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.internal.transport.Transport;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(30)
class PollingTest {
    @ParameterizedTest
    @ValueSource(ints = {1, Connections.MOST_READ_DIRECTLY + 2})
    void pollingGoesOnBesideASleeperAndANewDialWakesIt(int peers) throws InterruptedException {
        try (Mesh mesh = new Mesh(peers + 2)) {
            Transport transport = mesh.node(0).transport;
            for (int peer = 1; peer <= peers; peer++) {
                mesh.transfer(peer, 0, 1);
            }
            transport.arm();
            mesh.tick(1);
            Thread sleeper = Thread.ofPlatform().daemon().start(() -> transport.sleep(TimeUnit.MINUTES.toNanos(5)));
            for (int i = 0; i < 20_000; i++) {
                assertThat(transport.poll()).isFalse();
            }
            assertThat(sleeper.isAlive()).isTrue();
            mesh.node(0).send(peers + 1, 5);
            mesh.node(0).streams(peers + 1).write();
            sleeper.join();
            mesh.transfer(0, peers + 1, 5);
            assertThat(transport.connectedPeers()).isEqualTo(peers + 1);
        }
    }
}

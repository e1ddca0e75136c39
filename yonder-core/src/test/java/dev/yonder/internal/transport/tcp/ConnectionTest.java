package dev.yonder.internal.transport.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.internal.settings.Setting;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(30)
class ConnectionTest {
    @Test
    void connectsOnFirstUseOnly() {
        try (Mesh mesh = new Mesh(3)) {
            mesh.tick(3);
            assertThat(mesh.nodes)
                    .extracting(node -> node.transport.connectedPeers())
                    .containsExactly(0, 0, 0);
            mesh.transfer(0, 2, 100);
            mesh.transfer(2, 0, 100);
            assertThat(mesh.nodes)
                    .extracting(node -> node.transport.connectedPeers())
                    .containsExactly(1, 0, 1);
        }
    }

    @Test
    void simultaneousDialsMergeInEveryInterleaving() {
        for (int order = 0; order < 256; order++) {
            try (Mesh mesh = new Mesh(2)) {
                mesh.node(0).send(1, 10);
                mesh.node(1).send(0, 20);
                for (int step = 0; step < 8; step++) {
                    mesh.tick(1, mesh.node((order >> step) & 1));
                }
                mesh.until(() -> mesh.node(1).received(0) == 10 && mesh.node(0).received(1) == 20);
                mesh.tick(5);
                assertThat(mesh.nodes).allSatisfy(node -> {
                    assertThat(node.transport.connectedPeers()).isOne();
                    assertThat(node.deaths).isEmpty();
                });
            }
        }
    }

    @Test
    void theConnectionThatWasIdleLongestClosesAndReopens() {
        try (Mesh mesh = new Mesh(4, Map.of(Setting.TCP_CONNECTIONS, "2"))) {
            for (int peer : new int[] {2, 1, 3}) {
                mesh.transfer(0, peer, 1000);
                mesh.tick(1);
            }
            mesh.tickUntil(() -> mesh.node(0).transport.connectedPeers() == 2);
            mesh.tick(20);
            assertThat(mesh.nodes)
                    .extracting(node -> node.transport.connectedPeers())
                    .containsExactly(2, 1, 0, 1);
            mesh.transfer(2, 0, 1000);
            mesh.transfer(0, 2, 1000);
            assertThat(mesh.nodes).allMatch(node -> node.deaths.isEmpty());
        }
    }

    @ParameterizedTest
    @CsvSource({"1, 1", "1, 2", "2, 3"})
    void randomTrafficSurvivesConstantReconnects(String cap, long seed) {
        int size = 6;
        Random random = new Random(seed);
        long[][] totals = new long[size][size];
        try (Mesh mesh = new Mesh(size, Map.of(Setting.TCP_CONNECTIONS, cap))) {
            int closes = 0;
            for (int round = 0; round < 20_000; round++) {
                int from = random.nextInt(size);
                Node node = mesh.node(from);
                if (random.nextInt(12) == 0) {
                    int to = (from + 1 + random.nextInt(size - 1)) % size;
                    long bytes = 1L + random.nextInt(1 << random.nextInt(20));
                    node.send(to, bytes);
                    totals[from][to] += bytes;
                }
                int before = node.transport.connectedPeers();
                mesh.tick(1, node);
                closes += node.transport.connectedPeers() < before ? 1 : 0;
            }
            for (int pair = 0; pair < size * size; pair++) {
                int from = pair / size;
                int to = pair % size;
                mesh.tickUntil(() -> from == to || mesh.node(to).received(from) == totals[from][to]);
            }
            assertThat(closes).isGreaterThan(200);
            assertThat(mesh.nodes).allSatisfy(node -> assertThat(node.deaths).isEmpty());
        }
    }

    @Test
    void anUnannouncedEndIsADeathThatFollowsTheLastByte() {
        try (Mesh mesh = new Mesh(2)) {
            mesh.transfer(1, 0, 1);
            mesh.node(1).send(0, 500);
            mesh.node(1).step();
            mesh.node(1).transport.close();
            mesh.until(() -> !mesh.node(0).deaths.isEmpty(), mesh.node(0));
            assertThat(mesh.node(0).received(1)).isEqualTo(501);
            assertThat(mesh.node(0).deaths).containsExactly(Map.entry(1, "closed its connection without leaving"));
            assertThat(mesh.node(0).transport.connectedPeers()).isZero();
        }
    }

    @Test
    void aResetIsADeath() {
        try (Mesh mesh = new Mesh(2)) {
            mesh.transfer(0, 1, 1);
            mesh.node(0).send(1, 1L << 40);
            mesh.node(0).step();
            mesh.node(1).transport.close();
            mesh.until(() -> !mesh.node(0).deaths.isEmpty(), mesh.node(0));
            assertThat(mesh.node(0).deaths.get(1)).contains("its connection without leaving");
        }
    }

    @Test
    void aRankThatWasGivenUpLearnsItWhenItDials() {
        try (Mesh mesh = new Mesh(2)) {
            mesh.node(0).streams(1).link.abandon();
            mesh.node(1).send(0, 1);
            mesh.until(() -> !mesh.node(1).deaths.isEmpty());
            assertThat(mesh.node(1).deaths.get(0)).contains("it holds rank 1 for dead");
            assertThat(mesh.node(0).deaths).isEmpty();
        }
    }

    @Test
    void finishingInTheMiddleOfARecordIsNoDeath() {
        try (Mesh mesh = new Mesh(2)) {
            mesh.transfer(0, 1, 1);
            mesh.transfer(1, 0, 1);
            long fromZero = mesh.node(0).fill(1);
            long fromOne = mesh.node(1).fill(0);
            mesh.until(() ->
                    mesh.nodes.stream().filter(node -> node.transport.finish()).count() == 2);
            assertThat(mesh.node(1).received(0)).isEqualTo(1 + fromZero);
            assertThat(mesh.node(0).received(1)).isEqualTo(1 + fromOne);
            assertThat(mesh.nodes).allMatch(node -> node.deaths.isEmpty());
        }
    }

    @Test
    void aPeerThatIsPausedWithFullBuffersIsNotDead() {
        try (Mesh mesh = new Mesh(2, Map.of(Setting.TCP_TIMEOUT, "3s"))) {
            mesh.transfer(0, 1, 1);
            mesh.node(0).send(1, 64 << 20);
            mesh.tick(1000, mesh.node(0));
            assertThat(mesh.node(0).unsent(1)).isPositive();
            mesh.until(() -> mesh.node(1).received(0) == 1 + (64 << 20));
            assertThat(mesh.nodes).allMatch(node -> node.deaths.isEmpty());
        }
    }

    @ParameterizedTest
    @CsvSource({"0, 0", "0, 1", "0, 2", "0, 3", "1, 0", "1, 1", "1, 2", "1, 3"})
    void aPauseAnywhereInTheHandshakeIsNoDeath(int awake, int stepsBeforeThePause) {
        try (Mesh mesh = new Mesh(2, Map.of(Setting.TCP_TIMEOUT, "3s"))) {
            mesh.node(0).send(1, 77);
            mesh.node(0).streams(1).write();
            for (int step = 0; step < stepsBeforeThePause; step++) {
                mesh.tick(1, mesh.node(step % 2));
            }
            mesh.tick(200, mesh.node(awake));
            mesh.tickUntil(() -> mesh.node(1).received(0) == 77);
            assertThat(mesh.nodes).allMatch(node -> node.deaths.isEmpty());
        }
    }
}

package dev.yonder.simulated;

import static dev.yonder.internal.transport.Rig.randomBytes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.internal.transport.sim.DrivenRank;
import dev.yonder.internal.transport.sim.SimNetwork;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Lives outside the internal packages, since the simulator tells a user's blocking from Yonder's own by the stack. */
class SimNetworkTest {
    private interface Body {
        void run(int rank, DrivenRank engine) throws Exception;
    }

    @Test
    void seedAloneDecidesTheSteps() throws Exception {
        // The first run loads classes, which on a busy machine can outlast the simulator's patience.
        digestOfExchange(0, 0);
        long digest = digestOfExchange(7, 1);
        assertThat(digestOfExchange(7, 2)).isEqualTo(digest);
        assertThat(digestOfExchange(7, 3)).isEqualTo(digest);
        assertThat(digestOfExchange(8, 1)).isNotEqualTo(digest);
    }

    @Test
    void tokenGoesRoundAThousandRanksAndIsCounted() throws Exception {
        int size = 1024;
        try (SimNetwork network = new SimNetwork(size, 1)) {
            run(network, size, 0, (rank, engine) -> {
                int previous = (rank + size - 1) % size;
                if (rank > 0) {
                    engine.await(() -> engine.receivedBytes(previous) == 24);
                }
                engine.send((rank + 1) % size, new byte[24]);
                engine.await(() -> engine.receivedBytes(previous) == 24);
            });
            assertThat(network.writes(500)).isEqualTo(1);
            assertThat(network.bytes(500)).isEqualTo(24);
            assertThat(network.transport(500).connectedPeers()).isEqualTo(2);
        }
    }

    @Test
    void threadThatBlocksOutsideIsNotWaitedFor() throws Exception {
        CountDownLatch received = new CountDownLatch(1);
        assertThat(replayableAfter(received, received::await)).isFalse();
    }

    @Test
    void threadThatComputesIsNotWaitedForEver() throws Exception {
        CountDownLatch received = new CountDownLatch(1);
        Stall computing = () -> {
            while (received.getCount() > 0) {
                Thread.onSpinWait();
            }
        };
        assertThat(replayableAfter(received, computing)).isFalse();
    }

    @Test
    void threadThatHasEndedIsNotWaitedForAndAnIdleNetworkIsInspected() throws Exception {
        try (SimNetwork network = new SimNetwork(2, 1)) {
            Thread.ofPlatform()
                    .start(() -> new DrivenRank(network.transport(0)).send(1, new byte[3]))
                    .join();
            DrivenRank survivor = new DrivenRank(network.transport(1));
            survivor.await(() -> survivor.receivedBytes(0) == 3);
            survivor.leave();
            survivor.inspections.await();
            assertThat(survivor.state.deaths()).isEmpty();
        }
    }

    private interface Stall {
        void run() throws InterruptedException;
    }

    /** Rank 0 sends, and stalls until rank 1 has received. */
    private static boolean replayableAfter(CountDownLatch received, Stall stall) throws Exception {
        try (SimNetwork network = new SimNetwork(2, 1)) {
            run(network, 2, 0, (rank, engine) -> {
                if (rank == 0) {
                    engine.send(1, new byte[100]);
                    stall.run();
                } else {
                    engine.await(() -> engine.receivedBytes(0) == 100);
                    received.countDown();
                }
            });
            return network.isReplayable();
        }
    }

    private static long digestOfExchange(long seed, long startOrder) throws Exception {
        int size = 5;
        int[] rounds = {10, 300_000, 1000, 24};
        List<byte[]> messages =
                IntStream.of(rounds).mapToObj(bytes -> randomBytes(1, bytes)).toList();
        try (SimNetwork network = new SimNetwork(size, seed)) {
            run(network, size, startOrder, (rank, engine) -> {
                int[] peers =
                        IntStream.range(0, size).filter(peer -> peer != rank).toArray();
                int sent = 0;
                for (byte[] message : messages) {
                    sent += message.length;
                    int expected = sent;
                    IntStream.of(peers).forEach(peer -> engine.send(peer, message));
                    engine.await(() -> IntStream.of(peers).allMatch(peer -> engine.receivedBytes(peer) >= expected));
                }
            });
            return network.digest();
        }
    }

    private static void run(SimNetwork network, int size, long startOrder, Body body) throws Exception {
        List<FutureTask<Void>> ranks = new ArrayList<>();
        IntStream.range(0, size)
                .forEach(rank -> ranks.add(new FutureTask<>(() -> {
                    DrivenRank engine = new DrivenRank(network.transport(rank));
                    body.run(rank, engine);
                    engine.leave();
                    return null;
                })));
        Collections.shuffle(ranks, new Random(startOrder));
        ranks.forEach(rank -> Thread.ofPlatform().daemon().start(rank));
        for (FutureTask<Void> rank : ranks) {
            rank.get();
        }
    }
}

package dev.yonder.grid;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.yonder.contract.Medium;
import dev.yonder.contract.OnEveryMedium;
import dev.yonder.error.PeerFailedException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class NeighbourExchangeTest {
    @OnEveryMedium
    void payloadsOfAnySizeCrossTheFacesOfAGrid(Medium medium) {
        medium.run(4, job -> {
            Grid grid = Grid.of(job, Lattice.of(2, 1, 2).periodicIn(0, 1));
            try (NeighbourExchange exchange = NeighbourExchange.open(grid)) {
                for (int step = 0; step < 20; step++) {
                    byte[][] payloads = new byte[6][0];
                    byte[][] expected = new byte[6][0];
                    for (int direction = 0; direction < 6; direction++) {
                        if (grid.neighbour(direction) != Grid.NONE) {
                            payloads[direction] = payload(step, job.rank(), direction);
                            expected[direction] = payload(step, grid.neighbour(direction), direction ^ 1);
                        }
                    }
                    assertThat(Arrays.deepEquals(exchange.exchange(payloads), expected))
                            .isTrue();
                }
            }
        });
    }

    @OnEveryMedium
    void aGraphMayHaveLoopsDoubleEdgesAndRanksThatOnlyListen(Medium medium) {
        int[][] targets = {{2, 1, 2, 0}, {2}, {}};
        int[][] sources = {{0}, {0}, {0, 0, 1}};
        long[][] expected = {{3}, {1}, {0, 2, 10}};
        medium.run(3, job -> {
            try (NeighbourExchange exchange = NeighbourExchange.open(job, targets[job.rank()]);
                    Arena arena = Arena.ofConfined()) {
                assertThat(exchange.sources()).isEqualTo(sources[job.rank()]);
                List<MemorySegment> payloads = new ArrayList<>();
                for (int edge = 0; edge < exchange.targets().length; edge++) {
                    payloads.add(arena.allocateFrom(JAVA_LONG, 10L * job.rank() + edge));
                }
                assertThat(exchange.exchange(payloads).stream()
                                .mapToLong(result -> result.get(JAVA_LONG, 0))
                                .toArray())
                        .isEqualTo(expected[job.rank()]);
            }
        });
    }

    @Test
    void badInputAndANeighbourThatLeftThrow() {
        Medium.SHM.run(2, job -> {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> NeighbourExchange.open(job, 2 * job.rank()))
                    .withMessage("rank 1 has the targets [2], but the team has 2 ranks");
            try (NeighbourExchange exchange = NeighbourExchange.open(Grid.of(job, Lattice.of(2)))) {
                assertThatIllegalArgumentException()
                        .isThrownBy(() -> exchange.exchange(new byte[1]))
                        .withMessage("1 payloads were given for 2 targets");
                assertThatIllegalArgumentException()
                        .isThrownBy(() -> exchange.exchange(new byte[2][5]))
                        .withMessageContaining("no neighbour, but a payload of 5 bytes");
                if (job.rank() == 0) {
                    assertThatThrownBy(() -> exchange.exchange(new byte[2][0])).isInstanceOf(PeerFailedException.class);
                    assertThatIllegalStateException().isThrownBy(() -> exchange.exchange(new byte[2][0]));
                }
            }
        });
    }

    /** From nothing to well over what is sent without asking. */
    private static byte[] payload(int step, int rank, int direction) {
        SplittableRandom random = new SplittableRandom(100L * step + 10L * rank + direction);
        byte[] bytes = new byte[random.nextInt(1 << random.nextInt(19))];
        random.nextBytes(bytes);
        return bytes;
    }
}

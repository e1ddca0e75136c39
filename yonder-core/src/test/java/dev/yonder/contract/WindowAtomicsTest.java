package dev.yonder.contract;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.Request;
import dev.yonder.Window;
import dev.yonder.WindowOptions;
import dev.yonder.data.Comparison;
import dev.yonder.data.DataType;
import dev.yonder.data.Layout;
import dev.yonder.data.Op;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Timeout;

/** Atomics and accumulates, by both mechanisms. */
@Timeout(60)
class WindowAtomicsTest {
    private static final List<WindowOptions> MECHANISMS =
            List.of(WindowOptions.defaults(), WindowOptions.defaults().withBulkAtomics());

    @OnEveryMedium
    void singleAndBulkUpdatesFromManyThreadsAddUp(Medium medium) {
        int words = 4_200;
        int rounds = 4;
        long[] ones = LongStream.generate(() -> 1).limit(words).toArray();
        for (WindowOptions options : MECHANISMS) {
            WindowKind.onEach(medium, 3, 8L * words, options, (job, window, bases) -> {
                long last = bases[0] + 8L * (words - 1);
                Concurrently.run(2, _ -> {
                    for (int round = 0; round < rounds; round++) {
                        window.accumulate(0, bases[0], Op.SUM, ones);
                        window.accumulateLong(0, last, Op.SUM, 1);
                        long expected = window.fetchAndOpLong(0, last, Op.SUM, 1) + 1;
                        for (long found;
                                (found = window.compareAndExchangeLong(0, last, expected, expected + 1))
                                        != expected; ) {
                            expected = found;
                        }
                    }
                });
                window.fence();
                long[] totals = new long[words];
                window.get(0, bases[0], totals);
                assertThat(Arrays.copyOf(totals, words - 1)).containsOnly(3L * 2 * rounds);
                assertThat(totals[words - 1]).isEqualTo(4L * 3 * 2 * rounds);
            });
        }
    }

    @OnEveryMedium
    void everyWidthKeepsItsBitsAndItsNeighbours(Medium medium) {
        for (WindowOptions options : MECHANISMS) {
            WindowKind.onEach(medium, 2, 32, options, (job, window, bases) -> {
                int rank = 1 - job.rank();
                long at = bases[rank];
                window.accumulateInt(rank, at, Op.SUM, -3);
                assertThat(window.fetchAndOpInt(rank, at, Op.PRODUCT, 2)).isEqualTo(-3);
                assertThat(window.compareAndExchangeIntRelease(rank, at, -6, 9)).isEqualTo(-6);
                assertThat(window.compareAndExchangeInt(rank, at, -6, 1)).isEqualTo(9);
                assertThat(window.fetchAndOpIntRelease(rank, at, Op.NO_OP, 0)).isEqualTo(9);

                window.accumulateFloat(rank, at + 4, Op.MIN, -2.5f);
                assertThat(window.compareAndExchangeFloat(rank, at + 4, -2.5f, 4))
                        .isEqualTo(-2.5f);
                window.accumulate(rank, at + 4, Op.SUM, new float[] {7, 0.5f}, 1, 1);
                assertThat(window.fetchAndOpFloat(rank, at + 4, Op.NO_OP, 0)).isEqualTo(4.5f);

                window.accumulateDouble(rank, at + 8, Op.SUM, 0.5);
                assertThat(window.compareAndExchangeDouble(rank, at + 8, 0.5, -1))
                        .isEqualTo(0.5);
                assertThat(window.fetchAndOpDouble(rank, at + 8, Op.MAX, 3)).isEqualTo(-1);

                assertThat(window.compareAndExchange(rank, at + 17, DataType.BYTE, 0, -2))
                        .isZero();
                assertThat(window.fetchAndOpAsync(rank, at + 17, Op.UNSIGNED_MIN, DataType.BYTE, 1)
                                .await())
                        .isEqualTo(-2);
                assertThat(window.compareAndExchangeAsync(rank, at + 18, DataType.SHORT, 0, -1)
                                .await())
                        .isZero();
                assertThat(window.fetchAndOp(rank, at + 18, Op.SUM, DataType.SHORT, 3))
                        .isEqualTo(-1);
                byte[] bytes = new byte[6];
                window.get(rank, at + 15, bytes, 0, 6);
                assertThat(bytes[1] + " " + bytes[2] + " " + (bytes[3] + bytes[4]) + " " + bytes[5])
                        .isEqualTo("0 1 2 0");
            });
        }
    }

    @OnEveryMedium
    void aSmallAtomicNeverOvertakesALargeOne(Medium medium) {
        int words = 150_000;
        medium.run(2, job -> {
            try (Window window = Window.allocate(job, 8L * words, MECHANISMS.getLast());
                    Arena arena = Arena.ofConfined()) {
                int other = 1 - job.rank();
                long last = 8L * (words - 1);
                MemorySegment values =
                        MemorySegment.ofArray(LongStream.range(0, words).toArray());
                MemorySegment earlier = MemorySegment.ofArray(new long[words]);

                window.accumulateAsync(other, 0, Op.REPLACE, DataType.LONG, values);
                Request<Void> doubling = window.getAccumulateAsync(other, 0, Op.SUM, DataType.LONG, values, earlier);
                window.accumulateLong(other, last, Op.PRODUCT, 10);
                assertThat(window.fetchAndOpLong(other, last, Op.REPLACE, 2L * (words - 1)))
                        .isEqualTo(20L * (words - 1));
                doubling.await();
                assertThat(earlier.mismatch(values)).isEqualTo(-1);

                MemorySegment confined = arena.allocate(8L * words, 8);
                window.getAccumulate(other, 0, Op.NO_OP, DataType.LONG, MemorySegment.NULL, confined);
                assertThat(confined.toArray(JAVA_LONG))
                        .isEqualTo(LongStream.range(0, words).map(i -> 2 * i).toArray());
            }
        });
    }

    @OnEveryMedium
    void layoutsApplyOnAllThreeSides(Medium medium) {
        int count = 4_500;
        Layout target = Layout.strided(DataType.INT, count / 3, 3, 4);
        Layout backwards = Layout.strided(DataType.INT, count, 1, -1);
        Layout everyOther = Layout.strided(DataType.INT, count, 1, 2);
        WindowKind.onEach(medium, 2, 8L * count, (job, window, bases) -> {
            int other = 1 - job.rank();
            long at = bases[other] + 4;
            long end = 4L * (count - 1);
            MemorySegment source =
                    MemorySegment.ofArray(IntStream.range(0, count).toArray());
            int[] result = new int[2 * count];

            window.accumulate(other, at, target, Op.SUM, source, end, backwards);
            window.accumulateAsync(other, at, target, Op.SUM, source, end, backwards);
            window.getAccumulate(
                    other,
                    at,
                    target,
                    Op.REPLACE,
                    source,
                    0,
                    Layout.contiguous(DataType.INT, count),
                    MemorySegment.ofArray(result),
                    4,
                    everyOther);

            assertThat(result)
                    .isEqualTo(IntStream.range(0, 2 * count)
                            .map(i -> i % 2 * 2 * (count - 1 - i / 2))
                            .toArray());
            int[] all = new int[count / 3 * 4];
            window.get(other, bases[other], all);
            assertThat(all)
                    .isEqualTo(IntStream.range(0, all.length)
                            .map(i -> i % 4 == 0 ? 0 : i - 1 - i / 4)
                            .toArray());
        });
    }

    @OnEveryMedium
    void aReleaseCompletesWritesToOtherRanks(Medium medium) {
        medium.run(3, job -> {
            try (Window window = Window.allocate(job, 8)) {
                if (job.rank() == 0) {
                    window.putLong(1, 0, 42);
                    window.fetchAndOpLongRelease(2, 0, Op.REPLACE, 1);
                } else if (job.rank() == 2) {
                    window.awaitLong(0, Comparison.EQUAL, 1, 0);
                    assertThat(window.fetchAndOpLong(1, 0, Op.NO_OP, 0)).isEqualTo(42);
                }
                job.barrier();
            }
        });
    }
}

package dev.yonder.contract;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.yonder.WindowOptions;
import dev.yonder.array.GlobalDoubleArray;
import dev.yonder.array.GlobalFloatArray;
import dev.yonder.array.GlobalIntArray;
import dev.yonder.array.GlobalLongArray;
import dev.yonder.data.Op;
import dev.yonder.error.CollectiveMismatchException;
import dev.yonder.error.WaitInterruptedException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.LongStream;

class GlobalArrayTest {
    @OnEveryMedium
    void blocksCoverEveryLengthEvenly(Medium medium) {
        medium.run(3, job -> {
            for (int length : new int[] {0, 1, 2, 3, 7, 11}) {
                try (GlobalLongArray array = GlobalLongArray.allocate(job, length)) {
                    long start = array.blockStart(job.rank());
                    long own = array.blockEnd(job.rank()) - start;
                    assertThat(own)
                            .isBetween(length / 3L, (length + 2) / 3L)
                            .isEqualTo(array.local().byteSize() / 8);
                    for (long i = 0; i < own; i++) {
                        assertThat(array.ownerOf(start + i)).isEqualTo(job.rank());
                        array.local().setAtIndex(JAVA_LONG, i, 100 + start + i);
                    }
                    array.fence();
                    long[] all = new long[length];
                    array.get(0, all);
                    assertThat(all)
                            .containsExactly(LongStream.range(100, 100 + length).toArray());
                }
            }
        });
    }

    @OnEveryMedium
    void rangesCrossOwners(Medium medium) {
        medium.run(4, job -> {
            try (GlobalLongArray array = GlobalLongArray.allocate(
                            job, 10_001, WindowOptions.defaults().withBulkAtomics());
                    Arena arena = Arena.ofConfined()) {
                long[] values = LongStream.range(0, 9000).toArray();
                if (job.rank() == 3) {
                    array.put(500, values);
                }
                array.fence();
                array.accumulate(500, Op.SUM, values);
                array.fence();
                MemorySegment read = arena.allocate(JAVA_LONG, 9002);
                array.get(499, read);
                assertThat(read.toArray(JAVA_LONG))
                        .isEqualTo(LongStream.range(-1, 9001)
                                .map(i -> i < 0 || i == 9000 ? 0 : 5 * i)
                                .toArray());
            }
        });
    }

    @OnEveryMedium
    void anInterruptedReadLeavesItsDestinationAloneAfterwards(Medium medium) {
        medium.run(3, job -> {
            for (int length : new int[] {30, 30_000}) {
                try (GlobalLongArray array = GlobalLongArray.allocate(job, length)) {
                    long[] read = new long[length];
                    Thread.currentThread().interrupt();
                    try {
                        array.get(0, read);
                    } catch (WaitInterruptedException expected) {
                        // A read from mapped memory has no wait to interrupt.
                    }
                    assertThat(Thread.interrupted()).isTrue();
                    Arrays.fill(read, -1);
                    array.fence();
                    assertThat(read).containsOnly(-1);
                }
            }
        });
    }

    @OnEveryMedium
    void gatherAndScatterFollowTheirLists(Medium medium) {
        medium.run(3, job -> {
            try (GlobalIntArray counts = GlobalIntArray.allocate(job, 50)) {
                long[] indices = new Random(1).longs(3000, 0, 50).toArray();
                int[] ones = new int[indices.length];
                Arrays.fill(ones, 1);
                counts.scatter(indices, Op.SUM, ones);
                counts.fence();
                int[] expected = new int[50];
                Arrays.stream(indices).forEach(index -> expected[(int) index] += 3);
                assertThat(counts.gather(indices))
                        .isEqualTo(Arrays.stream(indices)
                                .mapToInt(index -> expected[(int) index])
                                .toArray());
                counts.fence();
                counts.scatter(new long[] {49L - job.rank(), job.rank()}, new int[] {-job.rank(), job.rank()});
                counts.fence();
                assertThat(counts.gather(new long[] {0, 1, 2, 47, 48, 49})).containsExactly(0, 1, 2, -2, -1, 0);
            }
        });
    }

    @OnEveryMedium
    void everyTypeHasItsElementCalls(Medium medium) {
        medium.run(2, job -> {
            try (GlobalIntArray ints = GlobalIntArray.allocate(job, 4);
                    GlobalLongArray longs = GlobalLongArray.allocate(job, 4);
                    GlobalFloatArray floats = GlobalFloatArray.allocate(job, 4);
                    GlobalDoubleArray doubles = GlobalDoubleArray.allocate(job, 4)) {
                long at = 3 - 2L * job.rank();
                ints.put(at, 1);
                longs.put(at, 1);
                floats.put(at, 1);
                doubles.put(at, 1);
                ints.flush();
                longs.flush();
                floats.flush();
                doubles.flush();
                ints.accumulate(at, Op.SUM, 2);
                longs.accumulate(at, Op.SUM, 2);
                floats.accumulate(at, Op.SUM, 2);
                doubles.accumulate(at, Op.SUM, 2);
                assertThat(new double[] {
                            ints.fetchAndOp(at, Op.PRODUCT, 2),
                            (double) longs.fetchAndOp(at, Op.PRODUCT, 2),
                            floats.fetchAndOp(at, Op.PRODUCT, 2),
                            doubles.fetchAndOp(at, Op.PRODUCT, 2)
                        })
                        .containsOnly(3);
                assertThat(new double[] {
                            ints.compareAndExchange(at, 6, 7),
                            (double) longs.compareAndExchange(at, 6, 7),
                            floats.compareAndExchange(at, 6, 7),
                            doubles.compareAndExchange(at, 6, 7)
                        })
                        .containsOnly(6);
                assertThat(new double[] {ints.get(at), (double) longs.get(at), floats.get(at), doubles.get(at)})
                        .containsOnly(7);
            }
        });
    }

    @OnEveryMedium
    void badInputWritesNothing(Medium medium) {
        medium.run(2, job -> {
            assertThatThrownBy(() -> GlobalLongArray.allocate(job, 5L + job.rank()))
                    .isInstanceOf(CollectiveMismatchException.class)
                    .hasMessageContaining("5 to 6");
            assertThatThrownBy(() -> GlobalLongArray.allocate(job, -1)).isInstanceOf(IllegalArgumentException.class);
            try (GlobalDoubleArray array = GlobalDoubleArray.allocate(job, 4)) {
                assertThatThrownBy(() -> array.get(4))
                        .isInstanceOf(IndexOutOfBoundsException.class)
                        .hasMessageContaining("4");
                assertThatThrownBy(() -> array.put(1, new double[] {1, 1, 1, 1}))
                        .isInstanceOf(IndexOutOfBoundsException.class);
                assertThatThrownBy(() -> array.scatter(new long[] {0, -1}, new double[] {1, 1}))
                        .isInstanceOf(IndexOutOfBoundsException.class);
                assertThatThrownBy(() -> array.scatter(new long[] {0}, new double[] {1, 1}))
                        .hasMessageContaining("1 indices for 2 values");
                assertThatThrownBy(() -> array.accumulate(0, Op.XOR, new double[] {1}))
                        .hasMessageContaining("XOR");
                array.fence();
                assertThat(array.gather(new long[] {0, 1, 2, 3})).containsOnly(0);
            }
        });
    }
}

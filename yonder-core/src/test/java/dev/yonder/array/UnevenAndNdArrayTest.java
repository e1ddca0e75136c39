package dev.yonder.array;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.yonder.contract.Medium;
import dev.yonder.contract.OnEveryMedium;
import dev.yonder.data.Op;
import dev.yonder.error.CollectiveMismatchException;
import java.lang.foreign.ValueLayout;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class UnevenAndNdArrayTest {
    @OnEveryMedium
    void blocksHaveTheLengthsThatTheirRanksGive(Medium medium) {
        medium.run(4, job -> {
            try (var array = GlobalIntArray.allocateBlocks(job, new long[] {0, 3, 0, 2}[job.rank()])) {
                assertThat(IntStream.range(0, (int) array.length()).map(array::ownerOf))
                        .containsExactly(1, 1, 1, 3, 3);
                array.accumulate(1, Op.SUM, new int[] {1, 2, 3});
                array.fence();
                assertThat(array.local().toArray(ValueLayout.JAVA_INT))
                        .isEqualTo(new int[][] {{}, {0, 4, 8}, {}, {12, 0}}[job.rank()]);
            }
        });
    }

    @OnEveryMedium
    void patchesAgreeWithAPlainArray(Medium medium) {
        long[] shape = {5, 2, 7};
        medium.run(4, job -> {
            Random random = new Random(1);
            long[] model = new long[70];
            try (var array = GlobalNdArray.ofLongs(job, shape)) {
                for (int round = 0; round < 40; round++) {
                    long[] from = {random.nextLong(5), random.nextLong(2), random.nextLong(7)};
                    long[] to = {random.nextLong(from[0], 6), 2, random.nextLong(from[2], 8)};
                    int[] cells = IntStream.range(0, 70)
                            .filter(i -> i / 14 >= from[0] && i / 14 < to[0] && i / 7 % 2 >= from[1])
                            .filter(i -> i % 7 >= from[2] && i % 7 < to[2])
                            .toArray();
                    long[] data = new long[cells.length];
                    array.get(from, to, data);
                    assertThat(data)
                            .isEqualTo(
                                    IntStream.of(cells).mapToLong(i -> model[i]).toArray());
                    array.fence();

                    boolean adds = round % 2 == 0;
                    for (int i = 0; i < cells.length; i++) {
                        data[i] = random.nextInt();
                        model[cells[i]] = adds ? model[cells[i]] + 4 * data[i] : data[i];
                    }
                    if (adds) {
                        array.accumulate(from, to, Op.SUM, data);
                    } else if (job.rank() == round / 2 % 4) {
                        array.put(from, to, data);
                    }
                    array.fence();
                }
                assertThat(array.ownerOf(array.blockStart(3))).isEqualTo(3);
            }
        });
    }

    @Test
    void badShapesAndPatchesAreRefused() {
        Medium.SHM.run(3, job -> {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> GlobalIntArray.allocateBlocks(job, 1L - job.rank()))
                    .withMessageContaining("rank 2's block");
            assertThatThrownBy(() -> GlobalNdArray.ofInts(job, 2, job.rank()))
                    .isInstanceOf(CollectiveMismatchException.class);
            assertThatIllegalArgumentException().isThrownBy(() -> GlobalNdArray.ofInts(job, 1L << 40, 1L << 40));
            try (var array = GlobalNdArray.ofDoubles(job, 2, 2)) {
                assertThatIndexOutOfBoundsException()
                        .isThrownBy(() -> array.put(new long[2], new long[] {1, 3}, new double[3]))
                        .withMessage("the patch from [0, 0] to [1, 3] is not within an array of [2, 2]");
                assertThatIllegalArgumentException()
                        .isThrownBy(() -> array.get(new long[2], array.shape(), new double[3]))
                        .withMessageContaining("has 4 elements, but its array has 3");
            }
        });
    }
}

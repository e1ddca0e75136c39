package dev.yonder.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;

/** A team follows the plan of an earlier call again, so calls that differ in just one respect must not be taken for each other. */
class AlikeCallsTest {
    private static final int RANKS = 3;

    @OnEveryMedium
    void eachCallGetsItsOwnResult(Medium medium) {
        medium.run(RANKS, job -> {
            Random shared = new Random(7);
            Random own = new Random(job.rank());
            for (int step = 0; step < 400; step++) {
                int count = 1 + shared.nextInt(2) * 8;
                int root = shared.nextInt(RANKS);
                int base = step;
                int[] mine = values(base, job.rank(), count);
                int[] result = own.nextBoolean() ? mine : new int[count];
                Op op = shared.nextBoolean() ? Op.SUM : Op.MAX;
                int[] expected = new int[count];
                Arrays.setAll(expected, i -> op == Op.SUM ? RANKS * (base + i) + 300 : base + i + 200);
                switch (shared.nextInt(4)) {
                    case 0 -> {
                        job.allReduce(op, DataType.INT, MemorySegment.ofArray(mine), MemorySegment.ofArray(result));
                        assertThat(result).isEqualTo(expected);
                    }
                    case 1 -> {
                        job.reduce(root, op, DataType.INT, MemorySegment.ofArray(mine), MemorySegment.ofArray(result));
                        assertThat(job.rank() == root ? result : expected).isEqualTo(expected);
                    }
                    case 2 -> {
                        job.broadcastAsync(root, mine).await();
                        assertThat(mine).isEqualTo(values(base, root, count));
                    }
                    default -> // Only the root's length changes, so the others' calls look like their last.
                        assertThat(job.allGather(job.rank() == root ? mine : new int[0]))
                                .isEqualTo(values(base, root, count));
                }
            }
        });
    }

    private static int[] values(int base, int rank, int count) {
        return IntStream.range(0, count).map(i -> base + i + 100 * rank).toArray();
    }
}

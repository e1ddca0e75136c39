package dev.yonder.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.yonder.Team;
import dev.yonder.Window;
import dev.yonder.data.Blocks;
import dev.yonder.data.DataType;
import dev.yonder.data.Layout;
import dev.yonder.data.Op;
import dev.yonder.data.Reduction;
import dev.yonder.data.Signal;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** An array of another type than a call's elements is refused before anything happens. */
class ArrayTypeTest {
    private static final Reduction SUM = Reduction.of(Op.SUM, DataType.DOUBLE);

    private static MemorySegment doubles() {
        return MemorySegment.ofArray(new double[] {1, 2});
    }

    private static void assertRefused(Consumer<MemorySegment> call) {
        for (MemorySegment wrong : List.of(
                MemorySegment.ofArray(new float[4]),
                MemorySegment.ofArray(new long[2]),
                MemorySegment.ofArray(new int[4]),
                MemorySegment.ofArray(new char[8]))) {
            assertThatThrownBy(() -> call.accept(wrong))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContainingAll("is an array of", "DOUBLE");
        }
    }

    private static void assertBothRefused(BiConsumer<MemorySegment, MemorySegment> call) {
        assertRefused(wrong -> call.accept(wrong, doubles()));
        assertRefused(wrong -> call.accept(wrong.asReadOnly(), doubles()));
        assertRefused(wrong -> call.accept(doubles(), wrong));
    }

    @OnEveryMedium
    void everyReductionRefusesIt(Medium medium) {
        medium.run(2, job -> {
            assertBothRefused((from, into) -> job.allReduce(SUM, from, into));
            assertBothRefused((from, into) -> job.allReduceAsync(SUM, from, into));
            assertBothRefused((from, into) -> job.reduce(job.rank(), SUM, from, into));
            assertBothRefused((from, into) -> job.scan(SUM, from, into));
            assertBothRefused((from, into) -> job.exclusiveScan(SUM, from, into));
            assertBothRefused((from, into) -> job.reduceScatter(SUM, from, into.asSlice(8)));
            assertBothRefused((from, into) -> job.reduceScatter(SUM, from, Blocks.packed(8, 8), into.asSlice(8)));
            assertBothRefused((from, into) -> Team.reduceLocally(SUM, from, into));

            double[] sums = new double[2];
            MemorySegment untyped = MemorySegment.ofArray(new byte[16]).copyFrom(doubles());
            job.allReduce(SUM, untyped, MemorySegment.ofArray(sums));
            assertThat(sums).containsExactly(2, 4);
        });
    }

    @OnEveryMedium
    void everyAccumulateRefusesIt(Medium medium) {
        medium.run(2, job -> {
            try (Window window = Window.allocate(job, 24)) {
                int other = 1 - job.rank();
                DataType type = DataType.DOUBLE;
                Layout two = Layout.contiguous(type, 2);
                assertRefused(from -> window.accumulate(other, 0, Op.SUM, type, from));
                assertRefused(from -> window.accumulate(other, 0, Op.SUM, type, from, Signal.add(16, 1)));
                assertRefused(from -> window.accumulate(other, 0, two, Op.SUM, from, 0, two));
                assertRefused(from -> window.accumulateAsync(other, 0, Op.SUM, type, from));
                assertBothRefused((from, into) -> window.getAccumulate(other, 0, Op.SUM, type, from, into));
                assertBothRefused((from, into) -> window.getAccumulateAsync(other, 0, Op.SUM, type, from, into));
                assertBothRefused(
                        (from, into) -> window.getAccumulate(other, 0, two, Op.SUM, from, 0, two, into, 0, two));
                window.fence();
                assertThat(window.local().mismatch(MemorySegment.ofArray(new long[3])))
                        .isEqualTo(-1);
            }
        });
    }
}

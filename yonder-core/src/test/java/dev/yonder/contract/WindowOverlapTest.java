package dev.yonder.contract;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.Job;
import dev.yonder.JobOptions;
import dev.yonder.Window;
import dev.yonder.data.DataType;
import dev.yonder.data.Layout;
import dev.yonder.data.Op;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.LongBinaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Calls whose own buffer overlaps the elements that they access. */
class WindowOverlapTest {
    private static final int WORDS = 12_000;
    private static final long BYTES = 8L * WORDS;

    @ParameterizedTest
    @ValueSource(strings = {"false", "true"})
    void allIsReadBeforeAnyIsWritten(String counters) {
        Job.runInProcess(1, JobOptions.defaults().with("yonder.counters", counters), job -> {
            try (Arena arena = Arena.ofShared();
                    Window allocated = Window.allocate(job, BYTES);
                    Window dynamic = Window.dynamic(job)) {
                MemorySegment attached = arena.allocate(JAVA_LONG, WORDS);
                dynamic.attach(attached);
                for (int count : new int[] {2, 3, 4, 5, 5000}) {
                    for (int stride = 1; stride <= 2; stride++) {
                        new Shift(allocated, allocated.local(), 0, count, stride).checkEachCall();
                        new Shift(dynamic, attached, attached.address(), count, stride).checkEachCall();
                    }
                }
            }
        });
    }

    /** Moves each of some words on to the place of the next. */
    private record Shift(Window window, MemorySegment own, long base, int count, int stride) {
        void checkEachCall() {
            Layout layout = Layout.strided(DataType.LONG, count, 1, stride);
            long step = 8L * stride;
            LongBinaryOperator replace = (_, moved) -> moved;
            check(replace, () -> window.put(0, base + step, layout, own, 0, layout));
            check(replace, () -> window.get(0, base, layout, own, step, layout));
            check(Long::sum, () -> window.accumulate(0, base + step, layout, Op.SUM, own, 0, layout));
            if (stride == 1) {
                MemorySegment first = own.asSlice(0, 8L * count);
                check(replace, () -> window.put(0, base + step, first));
                check(replace, () -> window.get(0, base, own.asSlice(step, 8L * count)));
                check(Long::sum, () -> window.accumulate(0, base + step, Op.SUM, DataType.LONG, first));
            }
        }

        private void check(LongBinaryOperator update, Runnable call) {
            long[] before = LongStream.rangeClosed(1, WORDS).toArray();
            own.copyFrom(MemorySegment.ofArray(before));
            long[] expected = before.clone();
            for (int at = 0; at < count * stride; at += stride) {
                expected[at + stride] = update.applyAsLong(before[at + stride], before[at]);
            }
            call.run();
            window.flush(0);
            assertThat(own.toArray(JAVA_LONG))
                    .as("%d words, %d apart", count, stride)
                    .isEqualTo(expected);
        }
    }
}

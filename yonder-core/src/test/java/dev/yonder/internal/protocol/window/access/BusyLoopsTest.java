package dev.yonder.internal.protocol.window.access;

import static dev.yonder.internal.protocol.window.access.BusyLoops.REPEATS_PER_YIELD;
import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.data.Op;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.ObjIntConsumer;
import org.junit.jupiter.api.Test;

class BusyLoopsTest {
    private static int yieldsIn(ObjIntConsumer<BusyLoops> turn) {
        AtomicInteger yields = new AtomicInteger();
        BusyLoops loops = new BusyLoops(yields::incrementAndGet);
        for (int i = 0; i <= 3 * REPEATS_PER_YIELD; i++) {
            turn.accept(loops, i);
        }
        return yields.get();
    }

    @Test
    void aLoopThatFindsTheSameWordUnchangedYields() {
        assertThat(yieldsIn((loops, _) -> loops.afterFetch(1, 8, Op.NO_OP, 0, 5)))
                .isEqualTo(3);
        assertThat(yieldsIn((loops, _) -> loops.afterFetch(1, 8, Op.SUM, 0, 5))).isEqualTo(3);
        assertThat(yieldsIn((loops, _) -> loops.afterFetch(1, 8, Op.REPLACE, 1, 1)))
                .isEqualTo(3);
        assertThat(yieldsIn((loops, _) -> loops.afterCompare(1, 8, 0, 1, 2))).isEqualTo(3);
    }

    @Test
    void aLoopThatGetsWorkDoneKeepsItsCore() {
        assertThat(yieldsIn((loops, i) -> loops.afterFetch(1, 8L * i, Op.NO_OP, 0, 5)))
                .isZero();
        assertThat(yieldsIn((loops, i) -> loops.afterFetch(1, 8, Op.NO_OP, 0, i)))
                .isZero();
        assertThat(yieldsIn((loops, _) -> loops.afterFetch(1, 8, Op.REPLACE, 1, 0)))
                .isZero();
        assertThat(yieldsIn((loops, _) -> loops.afterCompare(1, 8, 0, 1, 0))).isZero();
    }
}

package dev.yonder.contract.conformance;

import static java.lang.foreign.MemorySegment.ofArray;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.yonder.Epoch;
import dev.yonder.Window;
import dev.yonder.contract.Medium;
import dev.yonder.contract.OnEveryMedium;
import dev.yonder.data.DataType;
import dev.yonder.data.Layout;
import dev.yonder.data.Op;
import dev.yonder.data.Signal;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Each misuse names its cause, changes nothing, and leaves the window usable. */
class BadInputTest {
    private static final int WORDS = 4;

    /** Runs the misuse against this rank's own part and its neighbour's, and then uses the window well. */
    private static void misuse(Medium medium, Misuse misuse) {
        Scene.onEveryKindAndMechanism(medium, WORDS, scene -> {
            misuse.commit(scene, scene.window(), scene.rank());
            misuse.commit(scene, scene.window(), scene.next());
            for (Synchronisation epoch : Synchronisation.values()) {
                epoch.aroundRing(scene, () -> scene.increment(scene.next(), 0));
            }
            assertThat(scene.load(0, WORDS)).containsExactly(Synchronisation.values().length, 0, 0, 0);
        });
    }

    private interface Misuse {
        void commit(Scene scene, Window window, int target);
    }

    private static void refused(Class<? extends RuntimeException> type, String cause, ThrowingCallable... calls) {
        for (int i = 0; i < calls.length; i++) {
            assertThatThrownBy(calls[i], "call %d, for %s", i, cause)
                    .isInstanceOf(type)
                    .hasMessageContaining(cause);
        }
    }

    /** Every way to touch two words. Writes are flushed, since only the target may know what is wrong. */
    private static ThrowingCallable[] accesses(Window window, int target, long offset) {
        MemorySegment ones = ofArray(new long[] {1, 1});
        MemorySegment result = ofArray(new long[2]);
        Layout reversed = Layout.of(DataType.LONG).repeat(2, -Long.BYTES).shifted(Long.BYTES);
        Layout plain = Layout.contiguous(DataType.LONG, 2);
        return Stream.<Runnable>of(
                        () -> window.put(target, offset, ones),
                        () -> window.get(target, offset, result),
                        () -> window.put(target, offset, reversed, ones, 0, plain),
                        () -> window.accumulate(target, offset, Op.SUM, DataType.LONG, ones),
                        () -> window.getAccumulate(target, offset, Op.SUM, DataType.LONG, ones, result),
                        () -> window.getAsync(target, offset, result).await(),
                        () -> window.putLong(target, offset + Long.BYTES, 1),
                        () -> window.fetchAndOpLong(target, offset + Long.BYTES, Op.SUM, 1),
                        () -> window.compareAndExchangeLong(target, offset + Long.BYTES, 0, 1),
                        () -> window.signal(target, Signal.add(offset + Long.BYTES, 1)))
                .<ThrowingCallable>map(access -> () -> {
                    access.run();
                    window.flushAll();
                })
                .toArray(ThrowingCallable[]::new);
    }

    @OnEveryMedium
    void aRangePastTheEndOrABadRankIsRefusedWhole(Medium medium) {
        misuse(medium, (scene, window, target) -> {
            long last = scene.at(target, WORDS - 1);
            refused(IndexOutOfBoundsException.class, "rank " + target, accesses(window, target, last));
            refused(IndexOutOfBoundsException.class, "-1", accesses(window, -1, 0));
            refused(
                    IndexOutOfBoundsException.class,
                    "3",
                    () -> window.lock(3),
                    () -> window.flush(3),
                    () -> window.post(3));
        });
    }

    @OnEveryMedium
    void anOperatorThatTheTypeLacksIsNamed(Medium medium) {
        misuse(medium, (scene, window, target) -> {
            long offset = scene.at(target, 0);
            MemorySegment one = ofArray(new long[] {1});
            refused(
                    IllegalArgumentException.class,
                    "operator XOR is not defined on DOUBLE",
                    () -> window.accumulateDouble(target, offset, Op.XOR, 1),
                    () -> window.accumulate(target, offset, Op.XOR, new double[] {1}),
                    () -> window.fetchAndOpAsync(target, offset, Op.XOR, DataType.DOUBLE, 1),
                    () -> window.getAccumulate(target, offset, Op.XOR, DataType.DOUBLE, one, ofArray(new long[1])));
            refused(
                    IllegalArgumentException.class,
                    "operator MAX_LOCATION is not defined on LONG",
                    () -> window.fetchAndOpLong(target, offset, Op.MAX_LOCATION, 1),
                    () -> window.accumulate(target, offset, Op.MAX_LOCATION, DataType.LONG, one));
            refused(
                    IllegalArgumentException.class,
                    "DOUBLE_COMPLEX",
                    () -> window.compareAndExchange(target, offset, DataType.DOUBLE_COMPLEX, 0, 1));
        });
    }

    @OnEveryMedium
    void misalignedAtomicsAndUnfitLayoutsAreRefused(Medium medium) {
        misuse(medium, (scene, window, target) -> {
            long offset = scene.at(target, 0);
            MemorySegment ones = ofArray(new long[] {1, 1});
            Layout two = Layout.contiguous(DataType.LONG, 2);
            Layout twice = Layout.of(DataType.LONG).repeat(2, 0);
            refused(
                    IllegalArgumentException.class,
                    "aligned",
                    () -> window.fetchAndOpLong(target, offset + 4, Op.SUM, 1),
                    () -> window.accumulate(target, offset + 4, Op.SUM, DataType.LONG, ones),
                    () -> window.put(target, offset, ones, Signal.add(offset + 20, 1)));
            refused(
                    IllegalArgumentException.class,
                    "overlap",
                    () -> window.put(target, offset, twice, ones, 0, two),
                    () -> window.get(target, offset, two, ones, 0, twice),
                    () -> window.accumulate(target, offset, twice, Op.SUM, ones, 0, two));
            refused(
                    IllegalArgumentException.class,
                    "elements",
                    () -> window.put(target, offset, two, ones, 0, Layout.of(DataType.LONG)),
                    () -> window.accumulate(target, offset, Op.SUM, DataType.LONG, ones.asSlice(0, 12)));
        });
    }

    @OnEveryMedium
    void epochsOutOfOrderAreRefused(Medium medium) {
        misuse(medium, (_, window, target) -> {
            Epoch epoch = window.lock(target);
            refused(IllegalStateException.class, "already", () -> window.lock(target), () -> window.lockShared(target));
            epoch.close();
            refused(IllegalStateException.class, "unlock without lock", epoch::close);
            refused(IllegalStateException.class, "complete without start", window::complete);
            refused(IllegalStateException.class, "without post", window::awaitComplete, window::testComplete);
            window.post();
            window.start();
            refused(IllegalStateException.class, "twice", window::post, window::start);
            window.complete();
            window.awaitComplete();
        });
    }

    @OnEveryMedium
    void detachedMemoryIsRefusedAndTheRestStaysUsable(Medium medium) {
        medium.run(Scene.RANKS, job -> {
            try (Window window = Window.dynamic(job)) {
                MemorySegment memory = Arena.ofAuto().allocate(JAVA_LONG, 4);
                Scene scene = new Scene(job, window, memory, Scene.gather(job, window.attach(memory.asSlice(0, 16))));
                window.detach(window.attach(memory.asSlice(16)));
                job.barrier();
                int next = scene.next();
                refused(IndexOutOfBoundsException.class, "attached", accesses(window, next, scene.at(next, 2)));
                refused(IllegalArgumentException.class, "no region", () -> window.detach(memory.address() + 16));
                refused(IllegalArgumentException.class, "overlap", () -> window.attach(memory));
                scene.put(next, 0, 8, 9);
                window.fence();
                assertThat(scene.load(0, 4)).containsExactly(8, 9, 0, 0);
            }
        });
    }

    @OnEveryMedium
    void revokedMemoryIsRefusedAndTheOtherPartsStayUsable(Medium medium) {
        medium.run(Scene.RANKS, job -> {
            MemorySegment memory = Arena.ofAuto().allocate(JAVA_LONG, 2);
            Window window = Window.expose(job, memory);
            if (job.rank() == 0) {
                window.close();
                refused(IllegalStateException.class, "closed", accesses(window, 1, 0));
            }
            job.barrier();
            if (job.rank() != 0) {
                refused(IllegalStateException.class, "rank 0 has revoked", accesses(window, 0, 0));
                window.putLong(3 - job.rank(), 0, 1);
                window.flushAll();
            }
            job.barrier();
            window.close();
            assertThat(memory.toArray(JAVA_LONG)).containsExactly(job.rank() == 0 ? 0 : 1, 0);
        });
    }
}

package dev.yonder.contract;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.yonder.ActiveMessage;
import dev.yonder.Job;
import dev.yonder.Window;
import dev.yonder.data.Comparison;
import dev.yonder.data.DataType;
import dev.yonder.data.Layout;
import dev.yonder.data.Op;
import dev.yonder.data.Signal;
import dev.yonder.error.CollectiveMismatchException;
import dev.yonder.error.LimitExceededException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Timeout;

/** Bad input throws, names its cause, and leaves the window usable. */
@Timeout(60)
class WindowMisuseTest {
    @OnEveryMedium
    void badArgumentsThrowAtTheCaller(Medium medium) {
        medium.run(2, job -> {
            Window window = Window.allocate(job, 64);
            for (int rank = 0; rank < 2; rank++) {
                assertBadPlacesThrow(window, rank);
                assertBadOperatorsThrow(window, rank);
                assertBadBuffersThrow(window, rank);
            }
            window.fence();
            assertThat(window.local().toArray(JAVA_LONG)).containsOnly(0);
            window.close();
            window.close();
            assertThatIllegalStateException()
                    .isThrownBy(() -> window.getLong(0, 0))
                    .withMessageContaining("closed");
            assertThatIllegalStateException().isThrownBy(() -> window.fetchAndOpLong(1, 0, Op.SUM, 1));
            assertThatIllegalStateException().isThrownBy(() -> window.flush(0));
            assertThatIllegalStateException().isThrownBy(() -> window.lock(1));
            assertThatIllegalStateException().isThrownBy(window::fence);
            assertThatIllegalStateException().isThrownBy(window::local);
        });
    }

    private static void assertBadPlacesThrow(Window window, int rank) {
        MemorySegment two = Payloads.longs(1, 2);
        assertThatIndexOutOfBoundsException()
                .isThrownBy(() -> window.putLong(2, 0, 1))
                .withMessageContaining("rank 2");
        assertThatIndexOutOfBoundsException().isThrownBy(() -> window.flush(-1)).withMessageContaining("rank -1");
        assertThatIndexOutOfBoundsException().isThrownBy(() -> window.lock(-1));
        assertThatIndexOutOfBoundsException()
                .isThrownBy(() -> window.put(rank, 49, two))
                .withMessage("16 bytes at offset 49 are outside rank %d's 64 bytes of the window", rank);
        assertThatIndexOutOfBoundsException().isThrownBy(() -> window.get(rank, -1, two));
        assertThatIndexOutOfBoundsException().isThrownBy(() -> window.getLong(rank, Long.MAX_VALUE));
        assertThatIndexOutOfBoundsException().isThrownBy(() -> window.put(rank, 0, two, 9, 8));
        assertThatIndexOutOfBoundsException().isThrownBy(() -> window.put(rank, 0, new int[] {1, 2}, 1, 2));
        assertThatIndexOutOfBoundsException().isThrownBy(() -> window.get(rank, 0, new int[2], 1, -1));
        assertThatIndexOutOfBoundsException().isThrownBy(() -> window.put(rank, 0, two, Signal.add(64, 1)));
        assertThatIndexOutOfBoundsException().isThrownBy(() -> window.awaitLong(64, Comparison.EQUAL, 0));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> window.fetchAndOpLong(rank, 4, Op.SUM, 1))
                .withMessageContaining("offset 4 is not aligned to the 8 bytes");
        assertThatIllegalArgumentException().isThrownBy(() -> window.accumulate(rank, 2, Op.SUM, DataType.INT, two));
        assertThatIllegalArgumentException().isThrownBy(() -> window.put(rank, 0, two, Signal.add(20, 1)));
        assertThatIllegalArgumentException().isThrownBy(() -> window.testInt(2, Comparison.EQUAL, 0));
    }

    private static void assertBadOperatorsThrow(Window window, int rank) {
        MemorySegment two = Payloads.longs(1, 2);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> window.accumulateDouble(rank, 0, Op.XOR, 1))
                .withMessageContaining("XOR is not defined on DOUBLE");
        assertThatIllegalArgumentException().isThrownBy(() -> window.fetchAndOpLong(rank, 0, Op.MIN_LOCATION, 1));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> window.fetchAndOp(rank, 0, Op.SUM, DataType.FLOAT_COMPLEX, 1));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> window.accumulate(rank, 0, Op.MIN, DataType.DOUBLE_COMPLEX, two));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> window.accumulate(rank, 0, Op.SUM, DataType.LONG, two.asSlice(4)));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> window.getAccumulate(rank, 0, Op.SUM, DataType.LONG, two, two))
                .withMessageContaining("overlap");
    }

    private static void assertBadBuffersThrow(Window window, int rank) {
        MemorySegment two = Payloads.longs(1, 2);
        Layout packed = Layout.contiguous(DataType.LONG, 2);
        Layout twice = Layout.strided(DataType.LONG, 2, 1, 0);
        assertThatIllegalArgumentException().isThrownBy(() -> window.put(rank, 0, twice, two, 0, packed));
        assertThatIllegalArgumentException().isThrownBy(() -> window.get(rank, 0, packed, two, 0, twice));
        assertThatIllegalArgumentException().isThrownBy(() -> window.put(rank, 0, packed.repeat(2), two, 0, packed));
        assertThatIndexOutOfBoundsException()
                .isThrownBy(() -> window.put(rank, 0, Layout.strided(DataType.LONG, 2, 1, 8), two, 0, packed));
        assertThatIllegalArgumentException().isThrownBy(() -> window.get(rank, 0, two.asReadOnly()));
        MemorySegment confined;
        try (Arena arena = Arena.ofConfined()) {
            confined = arena.allocate(16).fill((byte) 1);
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> window.putAsync(rank, 0, confined))
                    .withMessageContaining("confined");
        }
        assertThatIllegalStateException().isThrownBy(() -> window.put(rank, 0, confined));
        assertThatIllegalStateException().isThrownBy(() -> window.get(rank, 0, confined));
    }

    @OnEveryMedium
    void aCreationThatFailsOnOneRankThrowsOnAll(Medium medium) {
        Job.runInProcess(3, medium.options().with("yonder.window.count", "1"), job -> {
            boolean odd = job.rank() == 2;
            assertThatThrownBy(() -> Window.allocate(job, odd ? 1L << 45 : 8))
                    .isInstanceOf(LimitExceededException.class)
                    .hasMessageContainingAll("rank 2", String.valueOf(1L << 45), "has room for");
            assertThatThrownBy(() -> Window.allocate(job, odd ? Long.MAX_VALUE : 8))
                    .isInstanceOf(LimitExceededException.class);
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> Window.allocate(job, odd ? -1 : 8))
                    .withMessageContainingAll("rank 2", "-1");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> Window.expose(job, odd ? Payloads.longs(1) : MemorySegment.NULL))
                    .withMessageContaining("heap");
            assertThatThrownBy(() -> (odd ? Window.dynamic(job) : Window.allocate(job, 8)).close())
                    .isInstanceOf(CollectiveMismatchException.class)
                    .hasMessageContaining("rank 2 called Window.dynamic");
            try (Window window = Window.allocate(job, 8L * job.rank())) {
                assertThatThrownBy(() -> Window.dynamic(job)).hasMessageContaining("yonder.window.count");
                assertThat(IntStream.range(0, 3).mapToLong(window::bytes)).containsExactly(0L, 8L, 16L);
            }
            Window.dynamic(job).close();
        });
    }

    @OnEveryMedium
    void unattachedMemoryThrowsAtTheOrigin(Medium medium) {
        medium.run(2, job -> {
            try (Arena arena = Arena.ofShared();
                    Window window = Window.dynamic(job)) {
                MemorySegment memory = arena.allocate(200_000, 8);
                long own = window.attach(memory.asSlice(0, 100_000));
                window.detach(window.attach(memory.asSlice(100_000)));
                assertThatIllegalArgumentException().isThrownBy(() -> window.attach(memory.asSlice(99_999, 8)));
                assertThatIllegalArgumentException().isThrownBy(() -> window.detach(own + 8));
                int other = 1 - job.rank();
                long base = job.allReduceLong(Op.XOR, own) ^ own;

                assertRefused(window, other, base + 50_000, base, IndexOutOfBoundsException.class, "attached");

                assertThat(window.fetchAndOpLong(other, base + 8, Op.SUM, 1)).isZero();
                window.fence();
                assertThat(LongStream.of(memory.toArray(JAVA_LONG)).sum()).isEqualTo(1);
            }
        });
    }

    /** Tries each path on 60,000 bytes of which at least the end is not there. */
    private static void assertRefused(Window window, int rank, long at, long counter, Class<?> type, String cause) {
        MemorySegment data = Payloads.random(1, 60_000);
        List<Runnable> reads = List.of(
                () -> window.get(rank, at, data),
                () -> window.get(rank, at + 59_900, data.asSlice(0, 100), Signal.add(counter, 1)),
                () -> window.getLong(rank, at + 59_992),
                () -> window.getAccumulateAsync(rank, at, Op.SUM, DataType.LONG, data, Payloads.random(2, 60_000))
                        .await());
        reads.forEach(read -> assertThatThrownBy(read::run).isInstanceOf(type).hasMessageContaining(cause));
        List<Runnable> writes = List.of(
                () -> window.put(rank, at, data, Signal.add(counter, 1)),
                () -> window.putLong(rank, at + 59_992, 1),
                () -> window.accumulate(rank, at, Op.SUM, DataType.LONG, data));
        for (Runnable write : writes) {
            write.run();
            assertThatThrownBy(() -> window.flush(rank)).isInstanceOf(type).hasMessageContaining(cause);
        }
        window.flushAll();
    }

    @OnEveryMedium
    void revokedMemoryAndAClosedArenaThrowAtTheOrigin(Medium medium) {
        medium.run(4, job -> {
            Arena arena = Arena.ofShared();
            MemorySegment memory = arena.allocate(60_000, 8);
            try (Window window = Window.expose(job, job.rank() == 3 ? memory.asReadOnly() : memory)) {
                if (job.rank() == 1) {
                    window.lane(0).close();
                } else if (job.rank() == 2) {
                    arena.close();
                }
                job.barrier();
                if (job.rank() == 0) {
                    assertRefused(window, 1, 0, 0, IllegalStateException.class, "rank 1 has revoked");
                    assertRefused(window, 2, 0, 0, IllegalStateException.class, "rank 2 has closed the arena");
                    window.put(3, 0, memory);
                    assertThatIllegalArgumentException()
                            .isThrownBy(window::flushAll)
                            .withMessageContaining("read-only");
                    assertThat(window.getLong(3, 0)).isZero();
                }
                job.barrier();
            }
            if (job.rank() != 2) {
                assertThat(memory.toArray(JAVA_LONG)).containsOnly(0);
                arena.close();
            }
        });
    }

    @OnEveryMedium
    void aHandlerMayUseOnlyItsOwnPartAndAsyncCalls(Medium medium) {
        medium.run(2, job -> {
            int other = 1 - job.rank();
            try (Window window = Window.allocate(job, 16);
                    ActiveMessage message = ActiveMessage.register(job, "use", _ -> {
                        List<Runnable> waiting = List.of(
                                () -> window.putLong(other, 0, 1),
                                () -> window.get(other, 0, new long[1]),
                                () -> window.fetchAndOpLong(other, 0, Op.SUM, 1),
                                () -> window.flush(other),
                                () -> window.lock(job.rank()),
                                () -> window.awaitLong(0, Comparison.EQUAL, 0),
                                window::flushAll,
                                window::fence,
                                window::close);
                        waiting.forEach(call -> assertThatIllegalStateException()
                                .isThrownBy(call::run)
                                .withMessageContaining("handler"));
                        window.put(job.rank(), 0, new long[] {4});
                        window.accumulateLong(job.rank(), 0, Op.SUM, 1);
                        window.flush(job.rank());
                        window.putAsync(other, 8, Payloads.longs(6));
                    })) {
                message.send(other, MemorySegment.NULL);
                job.quiesce();
                window.fence();
                assertThat(window.local().toArray(JAVA_LONG)).containsExactly(5, 6);
            }
        });
    }
}

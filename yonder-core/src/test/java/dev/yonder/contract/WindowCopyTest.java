package dev.yonder.contract;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.Window;
import dev.yonder.data.DataType;
import dev.yonder.data.Layout;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Timeout;

/** Puts and gets, of every form, on every kind of window. */
@Timeout(60)
class WindowCopyTest {
    private static final int[] SIZES = {0, 1, 8, 100, 16_384, 16_385, 32_769, 2_500_000};

    @OnEveryMedium
    void movesEverySizeOfHeapAndConfinedMemory(Medium medium) {
        WindowKind.onEach(medium, 3, 2_500_100, (job, window, bases) -> {
            int next = (job.rank() + 1) % 3;
            try (Arena arena = Arena.ofConfined()) {
                for (int bytes : SIZES) {
                    MemorySegment heap = Payloads.random(bytes + next, bytes);
                    MemorySegment confined = arena.allocate(bytes);

                    window.put(next, bases[next] + 3, heap);
                    window.flush(next);
                    window.get(next, bases[next] + 3, confined);
                    assertThat(confined.mismatch(heap)).isEqualTo(-1);

                    window.put(next, bases[next] + 64, confined);
                    confined.fill((byte) 0);
                    window.flushAll();
                    MemorySegment back = MemorySegment.ofArray(new byte[bytes]);
                    window.getAsync(next, bases[next] + 64, back).await();
                    assertThat(back.mismatch(heap)).isEqualTo(-1);
                }
            }
        });
    }

    @OnEveryMedium
    void movesNumbersAndArrays(Medium medium) {
        WindowKind.onEach(medium, 2, 256, (job, window, bases) -> {
            for (int rank = 0; rank < 2; rank++) {
                long at = bases[rank] + 128L * job.rank() + 1;
                window.putLong(rank, at, -5L << 40);
                window.putInt(rank, at + 8, -7);
                window.putDouble(rank, at + 12, 0.25);
                window.putFloat(rank, at + 20, -1.5f);
                window.put(rank, at + 24, new long[] {1, 2, 3, 4}, 1, 2);
                window.put(rank, at + 40, new int[] {5, 6});
                window.put(rank, at + 48, new double[] {7.5});
                window.put(rank, at + 56, new float[] {8.5f});
                window.put(rank, at + 60, new short[] {9, 10});
                window.put(rank, at + 64, new byte[] {11, 12, 13}, 2, 1);
                window.put(rank, at + 65, Payloads.longs(14, 15), 8, 8);
                window.fence();

                assertThat(window.getLong(rank, at)).isEqualTo(-5L << 40);
                assertThat(window.getInt(rank, at + 8)).isEqualTo(-7);
                assertThat(window.getDouble(rank, at + 12)).isEqualTo(0.25);
                assertThat(window.getFloat(rank, at + 20)).isEqualTo(-1.5f);
                assertThat(window.getLong(rank, at + 65)).isEqualTo(15);
                assertArrays(window, rank, at);
            }
        });
    }

    private static void assertArrays(Window window, int rank, long at) {
        long[] longs = new long[4];
        int[] ints = new int[2];
        double[] doubles = new double[1];
        float[] floats = new float[1];
        short[] shorts = new short[2];
        byte[] bytes = new byte[1];
        window.get(rank, at + 24, longs, 2, 2);
        window.get(rank, at + 40, ints);
        window.get(rank, at + 48, doubles);
        window.get(rank, at + 56, floats);
        window.get(rank, at + 60, shorts);
        window.get(rank, at + 64, bytes);
        assertThat(longs).containsExactly(0, 0, 2, 3);
        assertThat(ints).containsExactly(5, 6);
        assertThat(doubles).containsExactly(7.5);
        assertThat(floats).containsExactly(8.5f);
        assertThat(shorts).containsExactly(9, 10);
        assertThat(bytes).containsExactly(13);
    }

    @OnEveryMedium
    void fenceShowsEveryRoundsWrites(Medium medium) {
        for (int ranks : new int[] {1, 2, 5}) {
            medium.run(ranks, job -> {
                try (Window window = Window.allocate(job, 16)) {
                    for (long round = 0; round < 100; round++) {
                        long slot = round % 2 * 8;
                        window.putLong((job.rank() + 1) % ranks, slot, round);
                        window.fence();
                        assertThat(window.local().get(JAVA_LONG, slot)).isEqualTo(round);
                    }
                }
            });
        }
    }

    @OnEveryMedium
    void layoutsLeaveGapsAlone(Medium medium) {
        int count = 5_000;
        Layout everyThird = Layout.strided(DataType.LONG, count, 1, 3);
        Layout everyOther = Layout.strided(DataType.LONG, count, 1, 2);
        WindowKind.onEach(medium, 2, 24L * count, (job, window, bases) -> {
            int other = 1 - job.rank();
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment source = arena.allocateFrom(
                        JAVA_LONG, LongStream.range(0, 2L * count).toArray());
                window.put(other, bases[other] + 8, everyThird, source, 8, everyOther);
                window.flush(other);

                long[] all = new long[3 * count];
                window.get(other, bases[other], all);
                assertThat(all)
                        .isEqualTo(LongStream.range(0, 3L * count)
                                .map(i -> i % 3 == 1 ? i / 3 * 2 + 1 : 0)
                                .toArray());

                window.get(other, bases[other] + 8, everyThird, source, 0, everyOther);
                assertThat(source.toArray(JAVA_LONG))
                        .isEqualTo(
                                LongStream.range(0, 2L * count).map(i -> i | 1).toArray());
            }
        });
    }

    @OnEveryMedium
    void manyLargeDescriptionsShareFewSlots(Medium medium) {
        int count = 6_000;
        Layout packed = Layout.contiguous(DataType.INT, count);
        medium.run(2, job -> {
            try (Window window = Window.allocate(job, 400L * count)) {
                int other = 1 - job.rank();
                Random random = new Random(1);
                long[] lengths = LongStream.generate(() -> 1).limit(count).toArray();
                List<Layout> layouts = new ArrayList<>();
                for (int i = 0; i < 40; i++) {
                    int column = 2 * i;
                    long[] starts = LongStream.range(0, count)
                            .map(row -> 100 * row + column + random.nextInt(2))
                            .toArray();
                    layouts.add(Layout.indexed(Layout.of(DataType.INT), starts, lengths));
                    window.putAsync(other, 0, layouts.getLast(), Payloads.random(i, 4 * count), 0, packed);
                }
                window.flush(other);
                for (int i = 0; i < 40; i++) {
                    MemorySegment back = MemorySegment.ofArray(new int[count]);
                    window.get(other, 0, layouts.get(i), back, 0, packed);
                    assertThat(back.mismatch(Payloads.random(i, 4 * count))).isEqualTo(-1);
                }
            }
        });
    }

    @OnEveryMedium
    void flushEndsMoreRequestsThanMayBeOpen(Medium medium) {
        int count = 6_000;
        medium.run(2, job -> {
            try (Window window = Window.allocate(job, 8L * count)) {
                long[] expected = LongStream.range(0, count).toArray();
                window.put(job.rank(), 0, expected);
                window.fence();
                long[] got = new long[count];
                for (long i = 0; i < count; i++) {
                    window.getAsync(
                            1 - job.rank(), 8 * i, MemorySegment.ofArray(got).asSlice(8 * i, 8));
                }
                if (job.rank() == 0) {
                    window.flush(1);
                } else {
                    window.flushLocalAll();
                }
                assertThat(got).isEqualTo(expected);
            }
        });
    }
}

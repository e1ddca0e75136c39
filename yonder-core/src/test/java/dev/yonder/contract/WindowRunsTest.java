package dev.yonder.contract;

import static dev.yonder.contract.Payloads.longs;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.yonder.Window;
import dev.yonder.data.Op;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Random;

/** Runs of small writes, which travel joined in one frame where they can. */
class WindowRunsTest {
    private static final int WORDS = 20_000;

    @OnEveryMedium
    void interleavedRunsOnTwoWindowsKeepTheirPlacesAndOrder(Medium medium) {
        medium.run(2, job -> {
            try (Window copied = Window.allocate(job, 8L * WORDS);
                    Window updated = Window.allocate(job, 8L * WORDS)) {
                long[] expectedCopies = new long[WORDS];
                long[] expectedUpdates = new long[WORDS];
                Random random = new Random(5);
                for (int next = 0; next < WORDS; next += random.nextInt(2)) {
                    Op op = random.nextBoolean() ? Op.SUM : Op.XOR;
                    int length = 1 << random.nextInt(13);
                    for (int end = Math.min(WORDS, next + length); next < end; next++) {
                        expectedCopies[next] = random.nextLong();
                        copied.put(1 - job.rank(), 8L * next, longs(expectedCopies[next]));
                    }
                    for (int i = 0; i < length; i++) {
                        int index = random.nextInt(100);
                        long operand = random.nextLong();
                        expectedUpdates[index] =
                                op == Op.SUM ? expectedUpdates[index] + operand : expectedUpdates[index] ^ operand;
                        updated.accumulateLong(1 - job.rank(), 8L * index, op, operand);
                    }
                }
                copied.fence();
                updated.fence();
                assertThat(copied.local().toArray(JAVA_LONG)).isEqualTo(expectedCopies);
                assertThat(updated.local().toArray(JAVA_LONG)).isEqualTo(expectedUpdates);
            }
        });
    }

    @OnEveryMedium
    void aRefusedWriteLeavesItsNeighboursWhole(Medium medium) {
        medium.run(2, job -> {
            try (Arena arena = Arena.ofShared();
                    Window window = Window.dynamic(job)) {
                MemorySegment memory = arena.allocate(JAVA_LONG, 5);
                window.attach(memory.asSlice(0, 8));
                window.attach(memory.asSlice(8, 8));
                window.attach(memory.asSlice(24, 16));
                long address = job.allReduceLong(Op.SUM, job.rank() == 1 ? memory.address() : 0);
                if (job.rank() == 0) {
                    assertThatThrownBy(() -> {
                                for (int i = 0; i < 3; i++) {
                                    window.put(1, address + 8L * i, longs(10L + i));
                                }
                                for (int i : new int[] {3, 2, 4}) {
                                    window.accumulateLong(1, address + 8L * i, Op.SUM, 10L + i);
                                }
                                window.flush(1);
                            })
                            .isInstanceOf(IndexOutOfBoundsException.class);
                }
                window.fence();
                if (job.rank() == 1) {
                    assertThat(memory.toArray(JAVA_LONG)).containsExactly(10, 11, 0, 13, 14);
                }
            }
        });
    }
}

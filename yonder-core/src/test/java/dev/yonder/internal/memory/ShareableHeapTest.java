package dev.yonder.internal.memory;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class ShareableHeapTest {
    private final ShareableHeap heap = new ShareableHeap();

    @Test
    void blocksAreZeroedAndApartWhileOthersAreCollected() {
        SplittableRandom random = new SplittableRandom(1);
        MemorySegment[] live = new MemorySegment[100];
        for (int step = 0; step < 3000; step++) {
            int slot = step % live.length * (step / 1000 + 1) % live.length;
            if (live[slot] != null) {
                assertThat(live[slot].mismatch(filled(live[slot].byteSize(), slot + 1)))
                        .isEqualTo(-1);
            }
            live[slot] = heap.allocate(1 + random.nextInt(1 << random.nextInt(1, 18)));
            assertThat(live[slot].mismatch(filled(live[slot].byteSize(), 0))).isEqualTo(-1);
            assertThat(heap.originOf(live[slot].fill((byte) (slot + 1)))).isNotNull();
            if (step % 500 == 0) {
                System.gc();
            }
        }
        assertThat(heap.originOf(Arena.ofAuto().allocate(JAVA_BYTE))).isNull();
        Arrays.fill(live, null);
        // The test's time limit ends this if any file stays.
        while (heap.heldBytes() > 0) {
            System.gc();
        }
    }

    private static MemorySegment filled(long bytes, int value) {
        return MemorySegment.ofArray(new byte[(int) bytes]).fill((byte) value);
    }
}

package dev.yonder.internal.memory;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.internal.memory.BufferPool.Buffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BufferPoolTest {
    private static final int PEAK_BYTES = 16 << 20;

    @Test
    void oneSizesPeakServesTheNextAndIsFreedWhenIdle() {
        try (BufferPool pool = new BufferPool()) {
            List<Buffer> kept = new ArrayList<>();
            for (int bytes = 128; bytes <= 1 << 16; bytes *= 2) {
                int size = bytes;
                List<Buffer> taken = new ArrayList<>(Stream.generate(() -> pool.take(size))
                        .limit(PEAK_BYTES / size)
                        .toList());
                taken.forEach(buffer -> buffer.chunk().set(JAVA_INT, buffer.offset(), size));
                kept.add(taken.removeLast());
                taken.forEach(pool::giveBack);
                assertThat(pool.allocatedBytes()).isLessThan(2 * PEAK_BYTES);
            }
            for (int inspection = 0; inspection < 20; inspection++) {
                pool.inspect();
            }
            assertThat(pool.allocatedBytes()).isLessThan(PEAK_BYTES / 2);
            assertThat(kept)
                    .allSatisfy(buffer -> assertThat(buffer.chunk().get(JAVA_INT, buffer.offset()))
                            .isEqualTo(buffer.capacity()));
        }
    }
}

package dev.yonder.internal.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.yonder.internal.platform.StreamingStores;
import dev.yonder.internal.transport.Rig;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PieceCopierTest {
    private static final int BYTES = 20_000;

    private final byte[] data = Rig.randomBytes(1, BYTES);
    private final RawMemory ring = RawMemory.of(Arena.ofAuto().allocate(BYTES, 64));
    private final StreamingStores stores = StreamingStores.open();

    @BeforeEach
    void needStreamingStores() {
        assumeTrue(stores != null, "this is no x86-64 Linux");
    }

    @AfterEach
    void close() {
        if (stores != null) {
            stores.close();
        }
    }

    @Test
    void streamsExactlyTheRangeFromAnyMemoryAtAnyAlignment() {
        Random plan = new Random(1);
        MemorySegment heap = MemorySegment.ofArray(data);
        for (MemorySegment source : List.of(heap, heap.asReadOnly(), Rig.nativeCopy(data))) {
            for (int offset = 0; offset <= 64; offset++) {
                int from = plan.nextInt(100);
                int bytes = 8192 + plan.nextInt(200);
                byte[] expected = new byte[BYTES];
                System.arraycopy(data, from, expected, offset, bytes);
                ring.segment().fill((byte) 0);
                PieceCopier.stream(stores, ring, offset, source, from, bytes);
                assertThat(ring.segment().mismatch(MemorySegment.ofArray(expected)))
                        .isEqualTo(-1);
            }
        }
    }

    @Test
    void closingUnmapsTheCode() throws IOException {
        Set<String> open = codePages();
        stores.close();
        open.removeAll(codePages());
        assertThat(open).hasSize(1);
    }

    /** The JIT compiler's own code is also writable. */
    private static Set<String> codePages() throws IOException {
        return Files.readAllLines(Path.of("/proc/self/maps")).stream()
                .filter(line -> line.contains(" r-xp 00000000 00:00 0"))
                .collect(Collectors.toCollection(HashSet::new));
    }

    @Test
    void refusesAClosedArenaAndARangeOutsideTheSource() {
        MemorySegment closed;
        try (Arena arena = Arena.ofShared()) {
            closed = arena.allocate(BYTES);
        }
        assertThatIllegalStateException().isThrownBy(() -> PieceCopier.stream(stores, ring, 0, closed, 0, 8192));
        assertThatIndexOutOfBoundsException()
                .isThrownBy(() -> PieceCopier.stream(stores, ring, 0, MemorySegment.ofArray(data), BYTES - 100, 8192));
    }
}

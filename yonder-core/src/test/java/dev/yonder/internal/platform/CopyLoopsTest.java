package dev.yonder.internal.platform;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.yonder.internal.memory.Segments;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CopyLoopsTest {
    private static final int BYTES = 4096;

    private final MemorySegment into = Arena.ofAuto().allocate(BYTES, 64);
    private final CopyLoops loops = CopyLoops.open();

    @BeforeEach
    void needLoops() {
        assumeTrue(loops != null, "this is no x86-64 Linux");
    }

    @AfterEach
    void close() {
        if (loops != null) {
            loops.close();
        }
    }

    private static MemorySegment random(int bytes) {
        byte[] data = new byte[bytes];
        new Random(1).nextBytes(data);
        return MemorySegment.ofArray(data);
    }

    private static List<Object> arrays() {
        return List.of(
                new byte[BYTES],
                new short[BYTES / 2],
                new char[BYTES / 2],
                new int[BYTES / 4],
                new float[BYTES / 4],
                new long[BYTES / 8],
                new double[BYTES / 8]);
    }

    private void check(
            boolean streams, MemorySegment room, long to, Object source, MemorySegment data, long from, long bytes) {
        MemorySegment expected = MemorySegment.ofArray(new byte[(int) room.byteSize()]);
        MemorySegment.copy(data, from, expected, to, bytes);
        loops.copy(streams, room.fill((byte) 0), to, source, from, bytes);
        assertThat(room.mismatch(expected)).isEqualTo(-1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void copiesExactlyTheRangeFromAnyMemoryAtAnyAlignment(boolean streams) {
        Random plan = new Random(1);
        MemorySegment data = random(BYTES);
        for (Object source :
                List.of(data, data.asReadOnly(), Arena.ofAuto().allocate(BYTES).copyFrom(data))) {
            for (int to = 0; to <= 64; to++) {
                check(streams, into, to, source, data, plan.nextInt(100), CopyLoops.LEAST_BYTES);
                check(streams, into, to, source, data, plan.nextInt(100), CopyLoops.LEAST_BYTES + plan.nextInt(1000));
            }
        }
        for (Object array : arrays()) {
            Segments.ofArray(array).copyFrom(data);
            check(streams, into, 3, array, data, 24, BYTES - 24);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLongRangeTakesSeveralCalls(boolean streams) {
        MemorySegment data = random(3 << 20);
        MemorySegment room = Arena.ofAuto().allocate(3 << 20);
        for (int rest : new int[] {0, 1, CopyLoops.LEAST_BYTES - 1, CopyLoops.LEAST_BYTES}) {
            check(streams, room, 5, data, data, 9, (2 << 20) + rest);
        }
    }

    @Test
    void refusesMemoryThatItMayNotTouch() {
        MemorySegment closed;
        try (Arena arena = Arena.ofShared()) {
            closed = arena.allocate(BYTES);
        }
        byte[] data = new byte[BYTES];
        assertThatIllegalStateException().isThrownBy(() -> loops.copy(false, into, 0, closed, 0, BYTES));
        assertThatIllegalStateException().isThrownBy(() -> loops.copy(false, closed, 0, data, 0, BYTES));
        assertThatIllegalArgumentException().isThrownBy(() -> loops.copy(false, into.asReadOnly(), 0, data, 0, BYTES));
        assertThatIllegalArgumentException().isThrownBy(() -> loops.copy(true, into, 0, data, 0, 64));
        assertThatIndexOutOfBoundsException().isThrownBy(() -> loops.copy(false, into, 1, data, 0, BYTES));
        for (Object array : arrays()) {
            assertThatIndexOutOfBoundsException().isThrownBy(() -> loops.copy(false, into, 0, array, 1, BYTES));
        }
    }

    @Test
    void closingUnmapsTheCodeAndEndsAThreadThatCopies() throws IOException, InterruptedException {
        Set<String> open = codePages();
        MemorySegment data = random(1 << 20);
        MemorySegment room = Arena.ofAuto().allocate(1 << 20);
        CountDownLatch copying = new CountDownLatch(100);
        CompletableFuture<?> copies = CompletableFuture.runAsync(() -> assertThatIllegalStateException()
                .isThrownBy(() -> {
                    while (true) {
                        loops.copy(false, room, 0, data, 0, data.byteSize());
                        copying.countDown();
                    }
                }));
        copying.await();
        loops.close();
        copies.join();
        open.removeAll(codePages());
        assertThat(open).hasSize(1);
    }

    /** The JIT compiler's own code is also writable. */
    private static Set<String> codePages() throws IOException {
        return Files.readAllLines(Path.of("/proc/self/maps")).stream()
                .filter(line -> line.contains(" r-xp 00000000 00:00 0"))
                .collect(Collectors.toCollection(HashSet::new));
    }
}

package dev.yonder.internal.memory;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RawMemoryTest {
    static Stream<RawMemory> bothKinds() {
        return Stream.of(
                UnsafeMemory.wrap(Arena.ofAuto().allocate(256, 64)),
                CheckedMemory.wrap(Arena.ofAuto().allocate(256, 64)));
    }

    @ParameterizedTest
    @MethodSource("bothKinds")
    void wordsLieWhereTheSegmentHasThem(RawMemory memory) {
        memory.putLong(3, 0x0102_0304_0506_0708L);
        memory.putLongRelease(16, -5);
        memory.putInt(24, 77);

        assertThat(memory.segment().get(JAVA_LONG_UNALIGNED, 3)).isEqualTo(0x0102_0304_0506_0708L);
        assertThat(memory.getLong(3)).isEqualTo(0x0102_0304_0506_0708L);
        assertThat(memory.getInt(24)).isEqualTo(memory.getIntAcquire(24)).isEqualTo(77);
        assertThat(memory.compareAndSetLong(16, 4, 9)).isFalse();
        assertThat(memory.compareAndSetLong(16, -5, 9)).isTrue();
        assertThat(memory.getLongAcquire(16)).isEqualTo(9);
        memory.putIntRelease(32, 6);
        assertThat(memory.compareAndSetInt(32, 5, 7)).isFalse();
        assertThat(memory.compareAndSetInt(32, 6, 7)).isTrue();
        assertThat(memory.getAndSetInt(32, 8)).isEqualTo(7);
        assertThat(memory.getInt(32)).isEqualTo(8);
    }

    @ParameterizedTest
    @MethodSource("bothKinds")
    void slicesOfEveryKindOfBufferAreCopiedInAndOut(RawMemory memory) {
        for (MemorySegment buffer : List.of(
                MemorySegment.ofArray(new byte[64]),
                MemorySegment.ofArray(new short[32]),
                MemorySegment.ofArray(new char[32]),
                MemorySegment.ofArray(new int[16]),
                MemorySegment.ofArray(new float[16]),
                MemorySegment.ofArray(new long[8]),
                MemorySegment.ofArray(new double[8]),
                Arena.ofAuto().allocate(64))) {
            for (int i = 0; i < 64; i++) {
                buffer.set(JAVA_BYTE, i, (byte) i);
            }
            memory.copyFrom(100, buffer.asSlice(5), 2, 3);
            memory.copyFrom(103, buffer.asSlice(20).asReadOnly(), 0, 1);
            memory.copyTo(100, buffer.asSlice(40), 1, 4);

            assertThat(buffer.asSlice(40, 6).toArray(JAVA_BYTE)).containsExactly(40, 7, 8, 9, 20, 45);
        }
    }

    @ParameterizedTest
    @MethodSource("bothKinds")
    void theUsersSideOfACopyIsChecked(RawMemory memory) {
        MemorySegment slice = MemorySegment.ofArray(new long[8]).asSlice(8, 16);
        Arena arena = Arena.ofShared();
        MemorySegment freed = arena.allocate(16);
        arena.close();

        assertThatThrownBy(() -> memory.copyTo(0, slice, 9, 8)).isInstanceOf(IndexOutOfBoundsException.class);
        assertThatThrownBy(() -> memory.copyFrom(0, slice, -1, 8)).isInstanceOf(IndexOutOfBoundsException.class);
        assertThatThrownBy(() -> memory.copyTo(0, slice.asReadOnly(), 0, 8))
                .isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> memory.copyFrom(0, freed, 0, 8)).isInstanceOf(IllegalStateException.class);
    }
}

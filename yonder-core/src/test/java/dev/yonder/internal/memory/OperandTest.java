package dev.yonder.internal.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class OperandTest {
    @Test
    void copiesAsTheJdkDoesAtEverySizeAndOverlap() {
        byte[] contents = new byte[128];
        new Random(1).nextBytes(contents);
        for (MemorySegment memory : List.of(
                MemorySegment.ofArray(new double[17]).asSlice(8),
                MemorySegment.ofArray(new short[64]),
                Arena.ofAuto().allocate(128))) {
            Operand operand = new Operand().setOwn(memory);
            for (int bytes = 0; bytes <= 40; bytes++) {
                for (int into = 0; into <= 88; into++) {
                    MemorySegment expected = MemorySegment.ofArray(contents.clone());
                    memory.copyFrom(expected);
                    MemorySegment.copy(expected, 43, expected, into, bytes);
                    operand.copyTo(43, operand, into, bytes);
                    assertThat(memory.mismatch(expected))
                            .as("%d bytes to %d", bytes, into)
                            .isEqualTo(-1);
                }
            }
        }
    }

    @Test
    void refusesWhatTheJdkRefuses() {
        MemorySegment words = MemorySegment.ofArray(new long[4]);
        Operand good = new Operand().set(words);
        Operand slice = new Operand().set(words.asSlice(8, 16));
        Operand closed = new Operand();
        try (Arena arena = Arena.ofShared()) {
            closed.set(arena.allocate(32));
        }
        assertThatIndexOutOfBoundsException().isThrownBy(() -> good.copyTo(0, slice, 1, 16));
        assertThatIndexOutOfBoundsException().isThrownBy(() -> slice.copyTo(-8, good, 0, 8));
        assertThatIndexOutOfBoundsException().isThrownBy(() -> good.copyTo(0, good, 0, -1));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> good.copyTo(0, new Operand().set(words.asReadOnly()), 0, 8));
        assertThatIllegalStateException().isThrownBy(() -> good.copyTo(0, closed, 0, 8));
    }

    @Test
    void aLongCopyMayOverlapInEitherDirection() {
        byte[] contents = new byte[20_000];
        new Random(2).nextBytes(contents);
        for (int into : new int[] {7, 9}) {
            byte[] expected = contents.clone();
            byte[] actual = contents.clone();
            System.arraycopy(expected, 8, expected, into, 16_384);
            Operand operand = new Operand().set(MemorySegment.ofArray(actual));
            operand.copyTo(8, operand, into, 16_384);
            assertThat(actual).isEqualTo(expected);
        }
    }

    @Test
    void overlapsAsTheJdkSays() {
        MemorySegment array = MemorySegment.ofArray(new int[8]);
        MemorySegment memory = Arena.ofAuto().allocate(32);
        List<MemorySegment> segments = List.of(
                array,
                array.asSlice(0, 16),
                array.asSlice(16),
                array.asSlice(12, 8).asReadOnly(),
                MemorySegment.ofArray(new int[8]),
                memory.asSlice(0, 17),
                memory.asSlice(16));
        for (MemorySegment one : segments) {
            for (MemorySegment other : segments) {
                assertThat(new Operand().set(one).overlaps(new Operand().set(other)))
                        .as("%s and %s", one, other)
                        .isEqualTo(one.asOverlappingSlice(other).isPresent());
            }
            assertThat(new Operand().set(one).overlaps(new Operand().set(one.asSlice(4, 0))))
                    .isFalse();
        }
    }

    @Test
    void theSegmentOfAnArrayIsMadeOnceForARepeatedRange() {
        long[] words = new long[4];
        Operand operand = new Operand();
        MemorySegment first = operand.set(MemorySegment.ofArray(words)).segment();
        operand.clear();
        assertThat(operand.set(MemorySegment.ofArray(words)).segment()).isSameAs(first);
        for (MemorySegment other : List.of(
                first.asSlice(0, 8),
                first.asSlice(8, 8),
                MemorySegment.ofArray(new long[2]).asSlice(8))) {
            MemorySegment made = operand.set(other).segment();
            assertThat(made).isEqualTo(other);
            assertThat(made.byteSize()).isEqualTo(other.byteSize());
        }
    }
}

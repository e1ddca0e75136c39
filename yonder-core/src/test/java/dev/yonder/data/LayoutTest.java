package dev.yonder.data;

import static dev.yonder.data.DataType.BYTE;
import static dev.yonder.data.DataType.DOUBLE;
import static dev.yonder.data.DataType.INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class LayoutTest {
    private static long[] longs(long... values) {
        return values;
    }

    private static void refused(String cause, ThrowingCallable call) {
        assertThatIllegalArgumentException().isThrownBy(call).withMessageContaining(cause);
    }

    @Test
    void aSubArrayIsABoxWithTheExtentOfItsArray() {
        Layout box = Layout.subArray(Layout.of(BYTE), longs(3, 4, 5), longs(1, 2, 3), longs(2, 1, 2));
        assertThat(ModelLayout.offsetsOf(box)).containsExactly(33L, 34L, 53L, 54L);
        assertThat(box.repeat(2).highestByte()).isEqualTo(114);
    }

    @Test
    void indexedBlocksKeepTheirOrder() {
        Layout blocks = Layout.indexed(Layout.of(BYTE), longs(7, -2, 4, 0), longs(2, 1, 0, 3));
        assertThat(ModelLayout.offsetsOf(blocks)).containsExactly(7L, 8L, -2L, 0L, 1L, 2L);
    }

    @Test
    void transposesFromTheHeapToNativeMemory() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment matrix = arena.allocate(ValueLayout.JAVA_DOUBLE, 6);
            Layout transposed = Layout.strided(DOUBLE, 3, 1, 2).repeat(2, Double.BYTES);
            MemorySegment rows = MemorySegment.ofArray(new double[] {1, 2, 3, 4, 5, 6});
            Layout.copy(rows, 0, Layout.contiguous(DOUBLE, 6), matrix, 0, transposed);
            assertThat(matrix.toArray(ValueLayout.JAVA_DOUBLE)).containsExactly(1, 4, 2, 5, 3, 6);
        }
    }

    @Test
    void scattersToEverySecondAndThirdElement() {
        for (int stride = 2; stride <= 3; stride++) {
            long[] packed = new Random(stride).longs(1000).toArray();
            long[] spread = new long[packed.length * stride];
            long[] expected = spread.clone();
            for (int i = 0; i < packed.length; i++) {
                expected[i * stride] = packed[i];
            }
            Layout layout = Layout.strided(DOUBLE, packed.length, 1, stride);
            layout.unpack(MemorySegment.ofArray(spread), 0, 0, MemorySegment.ofArray(packed), 0, layout.bytes());
            assertThat(spread).isEqualTo(expected);
        }
    }

    @Test
    void knowsItsTypeAndAlignment() {
        Layout mixed = Layout.struct(longs(0, 8), Layout.of(INT), Layout.contiguous(DOUBLE, 2));
        assertThat(mixed.type()).isEmpty();
        assertThat(mixed.elements()).isEqualTo(3);
        assertThat(mixed.isAlignedAt(0)).isFalse();
        assertThat(Layout.strided(INT, 3, 1, -5).shifted(2).isAlignedAt(6)).isTrue();
        assertThat(Layout.of(INT).repeat(2, 6).isAlignedAt(0)).isFalse();
        assertThat(Layout.strided(INT, 3, 2, 2))
                .isEqualTo(Layout.contiguous(INT, 6))
                .matches(Layout::isContiguous);
    }

    @Test
    void hugeRegularLayoutsNeedNoEnumeration() {
        long order = 1L << 28;
        Layout column = Layout.strided(DOUBLE, order, 1, order);
        Layout transposed = column.repeat(order, 8);
        assertThat(transposed.overlapsItself()).isFalse();
        assertThat(column.repeat(order + 1, 8).overlapsItself()).isTrue();
        assertThat(Layout.struct(longs(0, 8), column, column).overlapsItself()).isFalse();
        assertThat(Layout.struct(longs(0, 8 * order), column, column).overlapsItself())
                .isTrue();
        List<Long> seen = new ArrayList<>();
        transposed.forEachRun(transposed.bytes() - 9, 9, (offset, _, _) -> seen.add(offset));
        assertThat(seen).containsExactly(transposed.bytes() - 8 * order - 1, transposed.bytes() - 8);
    }

    @Test
    void nestsToTheLimitWithASmallDescription() {
        Layout layout = Layout.of(BYTE);
        for (int depth = 0; depth < Layout.MAX_DEPTH; depth++) {
            layout = Layout.struct(longs(0, layout.extent() + 1), layout, layout);
        }
        Layout deepest = layout;
        assertThat(deepest.overlapsItself()).isFalse();
        assertThat(deepest.encode()).hasSizeLessThan(500);
        assertThat(Layout.decode(MemorySegment.ofArray(deepest.encode()))).isEqualTo(deepest);
        refused("the limit is 32", () -> deepest.repeat(2, 1));
    }

    @Test
    void refusesBadConstructions() {
        refused("negative: -1", () -> Layout.contiguous(INT, -1));
        refused("too large", () -> Layout.contiguous(INT, Long.MAX_VALUE));
        refused("too large", () -> Layout.contiguous(INT, 1L << 60));
        refused("too large", () -> Layout.strided(INT, 2, 1, Long.MAX_VALUE));
        refused("too large", () -> Layout.of(INT).repeat(2, Long.MIN_VALUE));
        refused("too large", () -> Layout.of(INT).shifted(1).shifted(Long.MAX_VALUE));
        refused("2 starts but 1 lengths", () -> Layout.indexed(Layout.of(INT), longs(0, 1), longs(1)));
        refused("within the 4 of axis 0", () -> Layout.subArray(Layout.of(INT), longs(4), longs(3), longs(2)));
    }

    @Test
    void refusesBadCopiesBeforeWriting() {
        MemorySegment ones = MemorySegment.ofArray(new int[] {1, 1, 1, 1});
        int[] zeros = new int[4];
        MemorySegment into = MemorySegment.ofArray(zeros);
        Layout three = Layout.contiguous(INT, 3);
        refused("differ", () -> Layout.copy(ones, 0, three, into, 0, Layout.contiguous(INT, 2)));
        refused("differ", () -> Layout.copy(ones, 0, three, into, 0, Layout.contiguous(DataType.FLOAT, 3)));
        refused(
                "overlap itself",
                () -> Layout.copy(ones, 0, three, into, 0, Layout.of(INT).repeat(3, 2)));
        for (long origin : longs(-1, 5, Long.MAX_VALUE, Long.MIN_VALUE)) {
            assertThatIndexOutOfBoundsException().isThrownBy(() -> three.unpack(into, origin, 0, ones, 0, 12));
        }
        assertThatIndexOutOfBoundsException().isThrownBy(() -> three.unpack(into, 0, 4, ones, 0, 12));
        assertThatIndexOutOfBoundsException()
                .isThrownBy(() -> Layout.strided(INT, 3, 1, 2).unpack(into, 0, 0, ones, 0, 12));
        assertThat(zeros).containsOnly(0);
    }

    @Test
    void refusesBadDescriptions() {
        byte[] good = Layout.strided(INT, 3, 1, 2).encode();
        for (int length = 0; length < good.length; length++) {
            MemorySegment cut = MemorySegment.ofArray(Arrays.copyOf(good, length));
            refused("bad layout description", () -> Layout.decode(cut));
        }
        refused("version is 2", () -> decode(0x58, 4));
        refused("number of parts", () -> decode(0x58, 2, 0, 0, 0, 0, 0, 4, 0xFE, 0xFF, 0xFF, 0x7F));
        refused("number of a child", () -> decode(0x58, 2, 0, 0, 0, 0, 0, 2, 4, 2, 0));
        refused("more than 64 bits", () -> decode(0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF));
    }

    private static Layout decode(int... values) {
        byte[] bytes = new byte[values.length];
        for (int i = 0; i < values.length; i++) {
            bytes[i] = (byte) values[i];
        }
        return Layout.decode(MemorySegment.ofArray(bytes));
    }
}

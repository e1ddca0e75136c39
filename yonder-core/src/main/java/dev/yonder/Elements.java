package dev.yonder;

import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/** Turns the arguments of {@link ArrayOperations} into those of the calls on segments. */
final class Elements {
    private Elements() {}

    static MemorySegment range(MemorySegment array, DataType type, int offset, int count) {
        long bytes = type.bytes();
        Objects.checkFromIndexSize(offset, count, array.byteSize() >> Long.numberOfTrailingZeros(bytes));
        return array.asSlice(offset * bytes, count * bytes);
    }

    static MemorySegment of(Object array) {
        return switch (array) {
            case byte[] bytes -> MemorySegment.ofArray(bytes);
            case short[] shorts -> MemorySegment.ofArray(shorts);
            case char[] chars -> MemorySegment.ofArray(chars);
            case int[] ints -> MemorySegment.ofArray(ints);
            case long[] longs -> MemorySegment.ofArray(longs);
            case float[] floats -> MemorySegment.ofArray(floats);
            default -> MemorySegment.ofArray((double[]) array);
        };
    }

    /** The operator that treats shorts as the given one would treat chars. */
    static Op unsigned(Op op) {
        return op == Op.MIN ? Op.UNSIGNED_MIN : op == Op.MAX ? Op.UNSIGNED_MAX : op;
    }
}

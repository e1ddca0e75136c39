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

    /** Refuses a sum of booleans, which would wrap around to false at 256 members. */
    static Op logical(Op op) {
        if (op == Op.SUM) {
            throw new IllegalArgumentException("booleans have no SUM; use OR, AND or XOR");
        }
        return op;
    }

    static byte[] toBytes(boolean[] data, int offset, int count) {
        Objects.checkFromIndexSize(offset, count, data.length);
        byte[] bytes = new byte[count];
        for (int i = 0; i < count; i++) {
            bytes[i] = (byte) (data[offset + i] ? 1 : 0);
        }
        return bytes;
    }

    static boolean[] toBooleans(byte[] bytes) {
        boolean[] data = new boolean[bytes.length];
        copy(bytes, data, 0);
        return data;
    }

    static void copy(byte[] bytes, boolean[] data, int offset) {
        for (int i = 0; i < bytes.length; i++) {
            data[offset + i] = bytes[i] != 0;
        }
    }
}

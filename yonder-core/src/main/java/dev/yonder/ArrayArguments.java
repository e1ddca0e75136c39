package dev.yonder;

import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns the arguments of {@link ArrayOperations} into those of the calls on segments. */
final class ArrayArguments {
    private ArrayArguments() {}

    static MemorySegment range(MemorySegment array, DataType type, int offset, int count) {
        long bytes = type.bytes();
        Objects.checkFromIndexSize(offset, count, array.byteSize() >> Long.numberOfTrailingZeros(bytes));
        return array.asSlice(offset * bytes, count * bytes);
    }

    /** The length of one block for each member. One that overflows stays out of every array's range. */
    static int blocks(Team team, int count) {
        return Math.clamp((long) count * team.size(), Integer.MIN_VALUE, Integer.MAX_VALUE);
    }

    static <A> A roots(@Nullable A array) {
        return Objects.requireNonNull(array, "the root's array");
    }

    /** The operator that treats shorts as the given one would treat chars. */
    static Op unsigned(Op op) {
        return op == Op.MIN ? Op.UNSIGNED_MIN : op == Op.MAX ? Op.UNSIGNED_MAX : op;
    }
}

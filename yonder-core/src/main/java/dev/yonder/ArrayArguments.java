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

    /** Returns {@code count} times the team's size. An overflow is clamped, so that the range check then fails. */
    static int blocks(Team team, int count) {
        return Math.clamp((long) count * team.size(), Integer.MIN_VALUE, Integer.MAX_VALUE);
    }

    static <A> A roots(@Nullable A array) {
        return Objects.requireNonNull(array, "the root's array");
    }

    /** Chars are reduced as shorts, so MIN and MAX must become their unsigned forms. */
    static Op unsigned(Op op) {
        return op == Op.MIN ? Op.UNSIGNED_MIN : op == Op.MAX ? Op.UNSIGNED_MAX : op;
    }
}

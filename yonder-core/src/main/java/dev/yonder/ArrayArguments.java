package dev.yonder;

import dev.yonder.data.Blocks;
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

    /** The blocks of a gather or a scatter, whose counts only the root gives. */
    static Blocks rootsBlocks(boolean isRoot, DataType type, int @Nullable [] counts) {
        return isRoot ? Blocks.ofCounts(type, Objects.requireNonNull(counts, "the root's counts")) : Blocks.packed();
    }

    static int ownCount(Team team, int[] counts) {
        if (counts.length != team.size()) {
            throw new IllegalArgumentException(
                    "there are " + counts.length + " counts for " + team.size() + " members");
        }
        return counts[team.rank()];
    }

    /** Chars are reduced as shorts, so MIN and MAX must become their unsigned forms. */
    static Op unsigned(Op op) {
        return op == Op.MIN ? Op.UNSIGNED_MIN : op == Op.MAX ? Op.UNSIGNED_MAX : op;
    }
}

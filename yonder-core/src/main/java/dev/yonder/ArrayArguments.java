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

    /** The blocks that a team's counts describe. */
    static Blocks counted(Team team, DataType type, int[] counts) {
        check(team, counts);
        return Blocks.ofCounts(type, counts);
    }

    /** The blocks of a gather or a scatter, whose counts only the root gives. */
    static Blocks rootsBlocks(Team team, int root, DataType type, int @Nullable [] counts, int count) {
        if (team.rank() != root) {
            return Blocks.packed();
        }
        if (ownCount(team, Objects.requireNonNull(counts, "the root's counts")) != count) {
            throw new IllegalArgumentException(
                    "the root's count is " + count + ", but counts[" + root + "] is " + counts[root]);
        }
        return Blocks.ofCounts(type, counts);
    }

    static int ownCount(Team team, int[] counts) {
        check(team, counts);
        return counts[team.rank()];
    }

    private static void check(Team team, int[] counts) {
        if (counts.length != team.size()) {
            throw new IllegalArgumentException(
                    "there are " + counts.length + " counts for " + team.size() + " members");
        }
        for (int rank = 0; rank < counts.length; rank++) {
            if (counts[rank] < 0) {
                throw new IllegalArgumentException("the count for rank " + rank + " is " + counts[rank]);
            }
        }
    }

    /** A member's own block, at the start of the array that has this role in a call. */
    static MemorySegment first(MemorySegment array, DataType type, int count, String role) {
        long length = type.elementsIn(array.byteSize());
        if (count < 0 || count > length) {
            throw new IndexOutOfBoundsException(
                    "this rank's count is " + count + ", but its " + role + " has " + length + " elements");
        }
        return array.asSlice(0, (long) count * type.bytes());
    }

    /** Chars are reduced as shorts, so MIN and MAX must become their unsigned forms. */
    static Op unsigned(Op op) {
        return op == Op.MIN ? Op.UNSIGNED_MIN : op == Op.MAX ? Op.UNSIGNED_MAX : op;
    }
}

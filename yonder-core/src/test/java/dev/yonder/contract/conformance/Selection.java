package dev.yonder.contract.conformance;

import dev.yonder.data.DataType;
import dev.yonder.data.Layout;
import dev.yonder.data.Op;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** A layout of longs, with the indices that it selects worked out by hand. */
@SuppressWarnings("ArrayRecordComponent") // Never compared or hashed.
record Selection(Layout layout, int[] indices) {
    private static final Layout LONG = Layout.of(DataType.LONG);

    /** The words that any selection of so many elements stays within. */
    static int room(int count) {
        return 4 * count + 16;
    }

    /** One of each shape, for a count that is a multiple of 12. */
    static List<Selection> all(int count) {
        long[] starts =
                LongStream.range(0, count / 3).map(block -> 5 * (block ^ 1)).toArray();
        Layout patch =
                Layout.subArray(LONG, new long[] {count / 4 + 2, 7}, new long[] {1, 2}, new long[] {count / 4, 4});
        return List.of(
                of(count, LONG.repeat(count), i -> i),
                of(count, LONG.repeat(count).shifted(5 * Long.BYTES), i -> i + 5),
                of(count, Layout.strided(DataType.LONG, count / 2, 2, 3), i -> i / 2 * 3 + i % 2),
                of(count, LONG.repeat(count, -16).shifted(16L * count), i -> 2 * (count - i)),
                of(count, Layout.indexed(LONG, starts, Scene.filled(count / 3, 3)), i -> 5 * ((i / 3) ^ 1) + i % 3),
                of(count, patch, i -> (i / 4 + 1) * 7 + 2 + i % 4),
                of(count, LONG.repeat(3, 16).repeat(count / 3, 56), i -> i / 3 * 7 + i % 3 * 2));
    }

    private static Selection of(int count, Layout layout, IntUnaryOperator index) {
        return new Selection(layout, IntStream.range(0, count).map(index).toArray());
    }

    long[] pick(long[] words) {
        return Arrays.stream(indices).mapToLong(index -> words[index]).toArray();
    }

    /** A copy of the words, with the values combined into the selected ones. */
    long[] combined(long[] words, Op op, long[] values) {
        long[] result = words.clone();
        for (int i = 0; i < indices.length; i++) {
            result[indices[i]] = Model.combine(op, result[indices[i]], values[i]);
        }
        return result;
    }
}

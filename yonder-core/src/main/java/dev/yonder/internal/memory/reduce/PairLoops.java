package dev.yonder.internal.memory.reduce;

import dev.yonder.data.DataType;
import java.nio.ByteOrder;

/**
 * Keeps the better of two value-index pairs in the left array. A pair moves whole, so that its padding too is the same on
 * every rank. Counts are those of the arrays' elements, two for each pair.
 */
final class PairLoops {
    private static final boolean LITTLE_ENDIAN = ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN);

    private PairLoops() {}

    /** For the pairs of 8 bytes. */
    static void apply(boolean least, DataType type, int[] left, int[] right, int count) {
        for (int i = 0; i < count; i += 2) {
            int order = type == DataType.FLOAT_INT
                    ? order(least, Float.intBitsToFloat(left[i]), Float.intBitsToFloat(right[i]))
                    : order(least, value(type, left[i]), value(type, right[i]));
            if (order > 0 || (order == 0 && right[i + 1] < left[i + 1])) {
                left[i] = right[i];
                left[i + 1] = right[i + 1];
            }
        }
    }

    /** For the pairs of 16 bytes. */
    static void apply(boolean least, DataType type, long[] left, long[] right, int count) {
        for (int i = 0; i < count; i += 2) {
            int order = type == DataType.DOUBLE_INT
                    ? order(least, Double.longBitsToDouble(left[i]), Double.longBitsToDouble(right[i]))
                    : order(least, left[i], right[i]);
            if (order > 0 || (order == 0 && index(right[i + 1]) < index(left[i + 1]))) {
                left[i] = right[i];
                left[i + 1] = right[i + 1];
            }
        }
    }

    private static long value(DataType type, int half) {
        return type == DataType.INT_INT ? half : (short) (LITTLE_ENDIAN ? half : half >> Short.SIZE);
    }

    private static int index(long half) {
        return (int) (LITTLE_ENDIAN ? half : half >> Integer.SIZE);
    }

    /** Above 0 if the right value is the better one, and 0 for a tie. */
    private static int order(boolean least, long left, long right) {
        return least ? Long.compare(left, right) : Long.compare(right, left);
    }

    /** Ties are by numeric equality, as MPI asks. A NaN beats every number, and ties with every NaN. */
    private static int order(boolean least, double left, double right) {
        if (left < right) {
            return least ? -1 : 1;
        } else if (left > right) {
            return least ? 1 : -1;
        }
        return Boolean.compare(Double.isNaN(right), Double.isNaN(left));
    }
}

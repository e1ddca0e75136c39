package dev.yonder.internal.memory.reduce;

import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import java.lang.foreign.MemorySegment;

/** The operators on elements of two halves: the product of complex numbers, and the extremes of pairs. */
final class Composites {
    private Composites() {}

    /** The type of the first half of an element, or the type itself if it is one number. */
    static DataType valueType(DataType type) {
        return switch (type) {
            case BYTE, SHORT, INT, LONG, FLOAT, DOUBLE -> type;
            case SHORT_INT -> DataType.SHORT;
            case INT_INT -> DataType.INT;
            case LONG_INT -> DataType.LONG;
            case FLOAT_COMPLEX, FLOAT_INT -> DataType.FLOAT;
            case DOUBLE_COMPLEX, DOUBLE_INT -> DataType.DOUBLE;
        };
    }

    /** Reduces one element. It reads both operands before it writes, since either may be the result's place. */
    static void reduce(
            Op op,
            DataType type,
            MemorySegment left,
            long leftOffset,
            MemorySegment right,
            long rightOffset,
            MemorySegment into,
            long intoOffset) {
        DataType first = valueType(type);
        DataType second = op == Op.PRODUCT ? first : DataType.INT;
        int half = type.bytes() / 2;
        long leftFirst = Scalars.get(left, leftOffset, first);
        long leftSecond = Scalars.get(left, leftOffset + half, second);
        long rightFirst = Scalars.get(right, rightOffset, first);
        long rightSecond = Scalars.get(right, rightOffset + half, second);
        if (op == Op.PRODUCT) {
            long real = sumOfProducts(first, leftFirst, rightFirst, negate(first, leftSecond), rightSecond);
            long imaginary = sumOfProducts(first, leftFirst, rightSecond, leftSecond, rightFirst);
            Scalars.set(into, intoOffset, first, real);
            Scalars.set(into, intoOffset + half, first, imaginary);
            return;
        }
        Op extreme = op == Op.MIN_LOCATION ? Op.MIN : Op.MAX;
        long best = Scalars.apply(extreme, first, leftFirst, rightFirst);
        boolean leftIsBest = isSame(first, leftFirst, best);
        boolean leftWins = leftIsBest && (!isSame(first, rightFirst, best) || leftSecond <= rightSecond);
        // The whole element, so that its padding too is the same on every rank.
        MemorySegment.copy(
                leftWins ? left : right, leftWins ? leftOffset : rightOffset, into, intoOffset, type.bytes());
    }

    /** Numeric equality, as MPI asks for ties, except that all NaNs are equal. */
    private static boolean isSame(DataType type, long one, long other) {
        if (type != DataType.FLOAT && type != DataType.DOUBLE) {
            return one == other;
        }
        double first = toDouble(type, one);
        double second = toDouble(type, other);
        return first == second || (Double.isNaN(first) && Double.isNaN(second));
    }

    private static double toDouble(DataType type, long bits) {
        return type == DataType.FLOAT ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
    }

    private static long negate(DataType type, long bits) {
        return bits ^ (type == DataType.FLOAT ? Integer.MIN_VALUE : Long.MIN_VALUE);
    }

    private static long sumOfProducts(DataType type, long first, long byFirst, long second, long bySecond) {
        long one = Scalars.apply(Op.PRODUCT, type, first, byFirst);
        return Scalars.apply(Op.SUM, type, one, Scalars.apply(Op.PRODUCT, type, second, bySecond));
    }
}

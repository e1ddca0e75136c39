package dev.yonder.internal.memory.reduce;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import java.lang.foreign.MemorySegment;

/**
 * The six primitive types as {@code long} bits: integers and the raw bits of a float are sign-extended.
 *
 * <p>Arithmetic that gives NaN gives Java's one canonical NaN. Which payload survives otherwise depends on the CPU
 * and on the order in which a compiler puts the operands, and ranks must agree on every bit.
 */
public final class Scalars {
    private Scalars() {}

    /** Whether the type is one number, as opposed to a complex number or a pair. */
    public static boolean isScalar(DataType type) {
        return type.alignment() == type.bytes();
    }

    /** Throws {@link IllegalArgumentException} for a type that does not travel as {@code long} bits. */
    public static void requireScalar(DataType type) {
        if (!isScalar(type)) {
            throw new IllegalArgumentException(type + " is not a single number; pass it in a segment");
        }
    }

    /** Returns {@code left op right}. Bits above the type's width are ignored. */
    public static long combine(Op op, DataType type, long left, long right) {
        type.require(op);
        requireScalar(type);
        return narrow(type, apply(op, type, narrow(type, left), narrow(type, right)));
    }

    /** Sign-extends the low bits that the type has. */
    public static long narrow(DataType type, long bits) {
        int unused = Long.SIZE - Byte.SIZE * type.bytes();
        return bits << unused >> unused;
    }

    /** A plain read at any alignment. */
    public static long get(MemorySegment segment, long offset, DataType type) {
        return switch (type.bytes()) {
            case Long.BYTES -> segment.get(JAVA_LONG_UNALIGNED, offset);
            case Integer.BYTES -> segment.get(JAVA_INT_UNALIGNED, offset);
            case Short.BYTES -> segment.get(JAVA_SHORT_UNALIGNED, offset);
            default -> segment.get(JAVA_BYTE, offset);
        };
    }

    /** A plain write at any alignment. */
    public static void set(MemorySegment segment, long offset, DataType type, long bits) {
        switch (type.bytes()) {
            case Long.BYTES -> segment.set(JAVA_LONG_UNALIGNED, offset, bits);
            case Integer.BYTES -> segment.set(JAVA_INT_UNALIGNED, offset, (int) bits);
            case Short.BYTES -> segment.set(JAVA_SHORT_UNALIGNED, offset, (short) bits);
            default -> segment.set(JAVA_BYTE, offset, (byte) bits);
        }
    }

    /** As {@link #combine}, for an operator that the type has and operands that are sign-extended. */
    static long apply(Op op, DataType type, long left, long right) {
        if (op == Op.REPLACE) {
            return right;
        } else if (op == Op.NO_OP) {
            return left;
        } else if (type == DataType.DOUBLE) {
            return Double.doubleToLongBits(doubles(op, Double.longBitsToDouble(left), Double.longBitsToDouble(right)));
        } else if (type == DataType.FLOAT) {
            return Float.floatToIntBits(
                    floats(op, Float.intBitsToFloat((int) left), Float.intBitsToFloat((int) right)));
        }
        return integers(op, left, right);
    }

    static double doubles(Op op, double left, double right) {
        if (op == Op.SUM) {
            return left + right;
        } else if (op == Op.PRODUCT) {
            return left * right;
        }
        return op == Op.MIN ? Math.min(left, right) : Math.max(left, right);
    }

    /** A double has over twice a float's precision, so rounding its sum or product again gives the float result. */
    static float floats(Op op, float left, float right) {
        return (float) doubles(op, left, right);
    }

    /** Serves every width: sign extension keeps both the signed and the unsigned order. */
    static long integers(Op op, long left, long right) {
        if (op == Op.SUM) {
            return left + right;
        } else if (op == Op.PRODUCT) {
            return left * right;
        } else if (op == Op.MIN) {
            return Math.min(left, right);
        } else if (op == Op.MAX) {
            return Math.max(left, right);
        } else if (op == Op.AND) {
            return left & right;
        } else if (op == Op.OR) {
            return left | right;
        } else if (op == Op.XOR) {
            return left ^ right;
        } else if (op == Op.UNSIGNED_MIN || op == Op.UNSIGNED_MAX) {
            return (Long.compareUnsigned(left, right) < 0) == (op == Op.UNSIGNED_MIN) ? left : right;
        }
        return logical(op, left != 0, right != 0) ? 1 : 0;
    }

    private static boolean logical(Op op, boolean left, boolean right) {
        if (op == Op.LOGICAL_AND) {
            return left && right;
        }
        return op == Op.LOGICAL_OR ? left || right : left != right;
    }
}

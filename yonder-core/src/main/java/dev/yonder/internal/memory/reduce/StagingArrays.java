package dev.yonder.internal.memory.reduce;

import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import dev.yonder.internal.memory.Operand;
import java.lang.foreign.MemorySegment;

/**
 * One thread's two arrays of one primitive type, through which it reduces segments of any kind a piece at a time. C2
 * vectorises a loop over arrays but none over segments, and a copy within the first-level cache is cheap.
 */
final class StagingArrays {
    /** The size of each array. Every element's size divides it. */
    static final int BYTES = 8 << 10;

    private final Object lefts;
    private final Object rights;
    /** A third array for the lanes whose loops need one. */
    private final Object spare;

    private final Operand leftMemory;
    private final Operand rightMemory;

    StagingArrays(DataType lane) {

        leftMemory = new Operand().set(allocate(lane));
        rightMemory = new Operand().set(allocate(lane));
        lefts = leftMemory.segment().heapBase().orElseThrow();
        rights = rightMemory.segment().heapBase().orElseThrow();
        spare = lane.bytes() < Integer.BYTES ? allocate(lane).heapBase().orElseThrow() : rights;
    }

    private static MemorySegment allocate(DataType lane) {
        int count = BYTES / lane.bytes();
        return switch (lane) {
            case DOUBLE -> MemorySegment.ofArray(new double[count]);
            case FLOAT -> MemorySegment.ofArray(new float[count]);
            case LONG -> MemorySegment.ofArray(new long[count]);
            case INT -> MemorySegment.ofArray(new int[count]);
            case SHORT -> MemorySegment.ofArray(new short[count]);
            default -> MemorySegment.ofArray(new byte[count]);
        };
    }

    /** The type of the arrays in which elements of a type are staged. */
    static DataType laneOf(DataType type) {
        return switch (type) {
            case BYTE, SHORT, INT, LONG, FLOAT, DOUBLE -> type;
            case FLOAT_COMPLEX -> DataType.FLOAT;
            case DOUBLE_COMPLEX -> DataType.DOUBLE;
            case SHORT_INT, INT_INT, FLOAT_INT -> DataType.INT;
            case LONG_INT, DOUBLE_INT -> DataType.LONG;
        };
    }

    void reduce(
            Op op,
            DataType type,
            Operand left,
            long leftOffset,
            Operand right,
            long rightOffset,
            Operand into,
            long intoOffset,
            long bytes) {
        for (long done = 0; done < bytes; done += BYTES) {
            int piece = (int) Math.min(BYTES, bytes - done);
            left.copyTo(leftOffset + done, leftMemory, 0, piece);
            right.copyTo(rightOffset + done, rightMemory, 0, piece);
            apply(op, type, piece);
            leftMemory.copyTo(0, into, intoOffset + done, piece);
        }
    }

    private void apply(Op op, DataType type, int bytes) {
        boolean complexProduct = op == Op.PRODUCT && !Scalars.isScalar(type);
        if (op == Op.MIN_LOCATION || op == Op.MAX_LOCATION) {
            applyToPairs(op == Op.MIN_LOCATION, type, bytes);
        } else if (lefts instanceof double[] doubles) {
            if (complexProduct) {
                FloatingLoops.multiplyComplex(doubles, (double[]) rights, bytes / Double.BYTES);
            } else {
                FloatingLoops.apply(op, doubles, (double[]) rights, bytes / Double.BYTES);
            }
        } else if (lefts instanceof float[] floats) {
            if (complexProduct) {
                FloatingLoops.multiplyComplex(floats, (float[]) rights, bytes / Float.BYTES);
            } else {
                FloatingLoops.apply(op, floats, (float[]) rights, bytes / Float.BYTES);
            }
        } else if (lefts instanceof long[] longs) {
            IntegerLoops.apply(op, longs, (long[]) rights, bytes / Long.BYTES);
        } else if (lefts instanceof int[] ints) {
            IntegerLoops.apply(op, ints, (int[]) rights, bytes / Integer.BYTES);
        } else if (lefts instanceof short[] shorts) {
            IntegerLoops.apply(op, shorts, (short[]) rights, (short[]) spare, bytes / Short.BYTES);
        } else {
            IntegerLoops.apply(op, (byte[]) lefts, (byte[]) rights, (byte[]) spare, bytes);
        }
    }

    private void applyToPairs(boolean least, DataType type, int bytes) {
        if (lefts instanceof long[] longs) {
            PairLoops.apply(least, type, longs, (long[]) rights, bytes / Long.BYTES);
        } else {
            PairLoops.apply(least, type, (int[]) lefts, (int[]) rights, bytes / Integer.BYTES);
        }
    }
}

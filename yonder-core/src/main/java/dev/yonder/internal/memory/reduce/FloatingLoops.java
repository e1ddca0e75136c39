package dev.yonder.internal.memory.reduce;

import dev.yonder.data.Op;

/**
 * Sets {@code left[i] = left[i] op right[i]} on arrays of floating-point numbers, and spoils the right operands. The arrays
 * have {@link StagingArrays#BYTES} each. A NaN in the result is the canonical one, as {@link Scalars} explains.
 */
final class FloatingLoops {
    /** The search for a NaN first adds up so many rows of an array. */
    private static final int ROWS = 8;

    private static final int DOUBLE_ROW = StagingArrays.BYTES / Double.BYTES / ROWS;
    private static final int FLOAT_ROW = StagingArrays.BYTES / Float.BYTES / ROWS;

    private FloatingLoops() {}

    static void apply(Op op, double[] left, double[] right, int count) {
        switch (op) {
            case SUM -> {
                for (int i = 0; i < count; i++) {
                    left[i] += right[i];
                }
            }
            case PRODUCT -> {
                for (int i = 0; i < count; i++) {
                    left[i] *= right[i];
                }
            }
            case MIN -> {
                for (int i = 0; i < count; i++) {
                    left[i] = Math.min(left[i], right[i]);
                }
            }
            case MAX -> {
                for (int i = 0; i < count; i++) {
                    left[i] = Math.max(left[i], right[i]);
                }
            }
            default -> throw new IllegalArgumentException(op + " is no arithmetic on doubles");
        }
        canonicalise(left, right, count);
    }

    /** The count is that of the halves. */
    static void multiplyComplex(double[] left, double[] right, int count) {
        for (int i = 0; i < count; i += 2) {
            double real = left[i] * right[i] - left[i + 1] * right[i + 1];
            left[i + 1] = left[i] * right[i + 1] + left[i + 1] * right[i];
            left[i] = real;
        }
        canonicalise(left, right, count);
    }

    private static void canonicalise(double[] values, double[] spare, int count) {
        if (count <= 2 * DOUBLE_ROW || mayHoldNaN(values, spare)) {
            for (int i = 0; i < count; i++) {
                if (Double.isNaN(values[i])) {
                    values[i] = Double.NaN;
                }
            }
        }
    }

    /** C2 does not vectorise a test for NaN. It does vectorise a sum of rows, in which every NaN survives. */
    private static boolean mayHoldNaN(double[] values, double[] sums) {
        for (int i = 0; i < DOUBLE_ROW; i++) {
            sums[i] = values[i]
                    + values[i + DOUBLE_ROW]
                    + values[i + 2 * DOUBLE_ROW]
                    + values[i + 3 * DOUBLE_ROW]
                    + values[i + 4 * DOUBLE_ROW]
                    + values[i + 5 * DOUBLE_ROW]
                    + values[i + 6 * DOUBLE_ROW]
                    + values[i + 7 * DOUBLE_ROW];
        }
        for (int i = 0; i < DOUBLE_ROW; i++) {
            if (Double.isNaN(sums[i])) {
                return true;
            }
        }
        return false;
    }

    static void apply(Op op, float[] left, float[] right, int count) {
        switch (op) {
            case SUM -> {
                for (int i = 0; i < count; i++) {
                    left[i] += right[i];
                }
            }
            case PRODUCT -> {
                for (int i = 0; i < count; i++) {
                    left[i] *= right[i];
                }
            }
            case MIN -> {
                for (int i = 0; i < count; i++) {
                    left[i] = Math.min(left[i], right[i]);
                }
            }
            case MAX -> {
                for (int i = 0; i < count; i++) {
                    left[i] = Math.max(left[i], right[i]);
                }
            }
            default -> throw new IllegalArgumentException(op + " is no arithmetic on floats");
        }
        canonicalise(left, right, count);
    }

    /** The count is that of the halves. */
    static void multiplyComplex(float[] left, float[] right, int count) {
        for (int i = 0; i < count; i += 2) {
            float real = left[i] * right[i] - left[i + 1] * right[i + 1];
            left[i + 1] = left[i] * right[i + 1] + left[i + 1] * right[i];
            left[i] = real;
        }
        canonicalise(left, right, count);
    }

    private static void canonicalise(float[] values, float[] spare, int count) {
        if (count <= 2 * FLOAT_ROW || mayHoldNaN(values, spare)) {
            for (int i = 0; i < count; i++) {
                if (Float.isNaN(values[i])) {
                    values[i] = Float.NaN;
                }
            }
        }
    }

    private static boolean mayHoldNaN(float[] values, float[] sums) {
        for (int i = 0; i < FLOAT_ROW; i++) {
            sums[i] = values[i]
                    + values[i + FLOAT_ROW]
                    + values[i + 2 * FLOAT_ROW]
                    + values[i + 3 * FLOAT_ROW]
                    + values[i + 4 * FLOAT_ROW]
                    + values[i + 5 * FLOAT_ROW]
                    + values[i + 6 * FLOAT_ROW]
                    + values[i + 7 * FLOAT_ROW];
        }
        for (int i = 0; i < FLOAT_ROW; i++) {
            if (Float.isNaN(sums[i])) {
                return true;
            }
        }
        return false;
    }
}

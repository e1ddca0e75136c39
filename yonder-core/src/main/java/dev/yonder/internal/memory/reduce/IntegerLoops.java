package dev.yonder.internal.memory.reduce;

import dev.yonder.data.Op;

/**
 * Sets {@code left[i] = left[i] op right[i]} on arrays of integers, and may spoil the right operands. Every loop has one
 * index for both arrays and no branch, which is the form that C2 vectorises.
 */
final class IntegerLoops {
    private IntegerLoops() {}

    static void apply(Op op, long[] left, long[] right, int count) {
        switch (op) {
            case SUM -> {
                for (int i = 0; i < count; i++) {
                    left[i] = left[i] + right[i];
                }
            }
            case PRODUCT -> {
                for (int i = 0; i < count; i++) {
                    left[i] = left[i] * right[i];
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
            case AND -> {
                for (int i = 0; i < count; i++) {
                    left[i] = left[i] & right[i];
                }
            }
            case OR -> {
                for (int i = 0; i < count; i++) {
                    left[i] = left[i] | right[i];
                }
            }
            case XOR -> {
                for (int i = 0; i < count; i++) {
                    left[i] = left[i] ^ right[i];
                }
            }
            case UNSIGNED_MIN, UNSIGNED_MAX -> {
                flipSigns(left, count);
                flipSigns(right, count);
                apply(plain(op), left, right, count);
                flipSigns(left, count);
            }
            default -> {
                toTruths(left, count);
                toTruths(right, count);
                apply(plain(op), left, right, count);
            }
        }
    }

    private static void flipSigns(long[] values, int count) {
        for (int i = 0; i < count; i++) {
            values[i] = values[i] ^ Long.MIN_VALUE;
        }
    }

    private static void toTruths(long[] values, int count) {
        for (int i = 0; i < count; i++) {
            values[i] = (values[i] | -values[i]) >>> (Long.SIZE - 1);
        }
    }

    static void apply(Op op, int[] left, int[] right, int count) {
        switch (op) {
            case SUM -> {
                for (int i = 0; i < count; i++) {
                    left[i] = left[i] + right[i];
                }
            }
            case PRODUCT -> {
                for (int i = 0; i < count; i++) {
                    left[i] = left[i] * right[i];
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
            case AND -> {
                for (int i = 0; i < count; i++) {
                    left[i] = left[i] & right[i];
                }
            }
            case OR -> {
                for (int i = 0; i < count; i++) {
                    left[i] = left[i] | right[i];
                }
            }
            case XOR -> {
                for (int i = 0; i < count; i++) {
                    left[i] = left[i] ^ right[i];
                }
            }
            case UNSIGNED_MIN, UNSIGNED_MAX -> {
                flipSigns(left, count);
                flipSigns(right, count);
                apply(plain(op), left, right, count);
                flipSigns(left, count);
            }
            default -> {
                toTruths(left, count);
                toTruths(right, count);
                apply(plain(op), left, right, count);
            }
        }
    }

    private static void flipSigns(int[] values, int count) {
        for (int i = 0; i < count; i++) {
            values[i] = values[i] ^ Integer.MIN_VALUE;
        }
    }

    private static void toTruths(int[] values, int count) {
        for (int i = 0; i < count; i++) {
            values[i] = (values[i] | -values[i]) >>> (Integer.SIZE - 1);
        }
    }

    static void apply(Op op, short[] left, short[] right, short[] spare, int count) {
        switch (op) {
            case SUM -> {
                for (int i = 0; i < count; i++) {
                    left[i] = (short) (left[i] + right[i]);
                }
            }
            case PRODUCT -> {
                for (int i = 0; i < count; i++) {
                    left[i] = (short) (left[i] * right[i]);
                }
            }
            case MIN, MAX -> pick(op == Op.MIN, left, right, spare, count);
            case AND -> {
                for (int i = 0; i < count; i++) {
                    left[i] = (short) (left[i] & right[i]);
                }
            }
            case OR -> {
                for (int i = 0; i < count; i++) {
                    left[i] = (short) (left[i] | right[i]);
                }
            }
            case XOR -> {
                for (int i = 0; i < count; i++) {
                    left[i] = (short) (left[i] ^ right[i]);
                }
            }
            case UNSIGNED_MIN, UNSIGNED_MAX -> {
                flipSigns(left, count);
                flipSigns(right, count);
                apply(plain(op), left, right, spare, count);
                flipSigns(left, count);
            }
            default -> {
                toTruths(left, count);
                toTruths(right, count);
                apply(plain(op), left, right, spare, count);
            }
        }
    }

    /**
     * Computes a minimum or a maximum by masks. C2 vectorises neither a minimum of narrow integers nor a shift of a
     * computed one, so the signs are stored to an array and shifted in a second loop.
     */
    private static void pick(boolean least, short[] left, short[] right, short[] leftWins, int count) {
        int flip = least ? 0 : -1;
        for (int i = 0; i < count; i++) {
            // The sign of the difference, set right where it overflows.
            int difference = left[i] - right[i];
            leftWins[i] = (short) (difference ^ ((left[i] ^ right[i]) & (difference ^ left[i])) ^ flip);
        }
        for (int i = 0; i < count; i++) {
            left[i] = (short) (right[i] ^ ((left[i] ^ right[i]) & (leftWins[i] >> (Short.SIZE - 1))));
        }
    }

    private static void flipSigns(short[] values, int count) {
        for (int i = 0; i < count; i++) {
            values[i] = (short) (values[i] ^ Short.MIN_VALUE);
        }
    }

    private static void toTruths(short[] values, int count) {
        for (int i = 0; i < count; i++) {
            values[i] = (short) (values[i] | -values[i]);
        }
        for (int i = 0; i < count; i++) {
            values[i] = (short) ((values[i] >> (Short.SIZE - 1)) & 1);
        }
    }

    static void apply(Op op, byte[] left, byte[] right, byte[] spare, int count) {
        switch (op) {
            case SUM -> {
                for (int i = 0; i < count; i++) {
                    left[i] = (byte) (left[i] + right[i]);
                }
            }
            case PRODUCT -> {
                for (int i = 0; i < count; i++) {
                    left[i] = (byte) (left[i] * right[i]);
                }
            }
            case MIN, MAX -> pick(op == Op.MIN, left, right, spare, count);
            case AND -> {
                for (int i = 0; i < count; i++) {
                    left[i] = (byte) (left[i] & right[i]);
                }
            }
            case OR -> {
                for (int i = 0; i < count; i++) {
                    left[i] = (byte) (left[i] | right[i]);
                }
            }
            case XOR -> {
                for (int i = 0; i < count; i++) {
                    left[i] = (byte) (left[i] ^ right[i]);
                }
            }
            case UNSIGNED_MIN, UNSIGNED_MAX -> {
                flipSigns(left, count);
                flipSigns(right, count);
                apply(plain(op), left, right, spare, count);
                flipSigns(left, count);
            }
            default -> {
                toTruths(left, count);
                toTruths(right, count);
                apply(plain(op), left, right, spare, count);
            }
        }
    }

    private static void pick(boolean least, byte[] left, byte[] right, byte[] leftWins, int count) {
        int flip = least ? 0 : -1;
        for (int i = 0; i < count; i++) {
            // The sign of the difference, set right where it overflows.
            int difference = left[i] - right[i];
            leftWins[i] = (byte) (difference ^ ((left[i] ^ right[i]) & (difference ^ left[i])) ^ flip);
        }
        for (int i = 0; i < count; i++) {
            left[i] = (byte) (right[i] ^ ((left[i] ^ right[i]) & (leftWins[i] >> (Byte.SIZE - 1))));
        }
    }

    private static void flipSigns(byte[] values, int count) {
        for (int i = 0; i < count; i++) {
            values[i] = (byte) (values[i] ^ Byte.MIN_VALUE);
        }
    }

    private static void toTruths(byte[] values, int count) {
        for (int i = 0; i < count; i++) {
            values[i] = (byte) (values[i] | -values[i]);
        }
        for (int i = 0; i < count; i++) {
            values[i] = (byte) ((values[i] >> (Byte.SIZE - 1)) & 1);
        }
    }

    /** The operator that does the work once the signs are flipped, or the operands are 0 and 1. */
    private static Op plain(Op op) {
        return switch (op) {
            case UNSIGNED_MIN -> Op.MIN;
            case UNSIGNED_MAX -> Op.MAX;
            case LOGICAL_AND -> Op.AND;
            case LOGICAL_OR -> Op.OR;
            case LOGICAL_XOR -> Op.XOR;
            default -> throw new IllegalArgumentException(op + " is no arithmetic on integers");
        };
    }
}

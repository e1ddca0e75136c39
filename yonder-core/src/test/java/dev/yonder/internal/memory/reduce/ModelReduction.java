package dev.yonder.internal.memory.reduce;

import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Random;

/** Every operator on every type in plain Java, sharing no code with the product. */
public final class ModelReduction {
    private static final double[] ODD = {0.0, -0.0, 1, -1, 0.1, Double.NaN, Double.POSITIVE_INFINITY, 1e-45, 3e38};

    private ModelReduction() {}

    /** Elements that are rich in ties, zeros and NaNs with different payloads. */
    public static byte[] operands(Random random, DataType type, int count) {
        byte[] bytes = new byte[count * type.bytes()];
        random.nextBytes(bytes);
        ByteBuffer buffer = wrap(bytes);
        for (int at = 0; at < bytes.length; at += type.alignment()) {
            int choice = random.nextInt(4);
            double odd = ODD[random.nextInt(ODD.length)];
            if (choice == 0) {
                for (int i = 0; i < type.alignment(); i++) {
                    bytes[at + i] = (byte) (odd < 0 ? -1 : 0);
                }
            } else if (choice > 1 && type.name().startsWith("DOUBLE")) {
                buffer.putDouble(at, odd);
            } else if (choice > 1 && type.name().startsWith("FLOAT")) {
                buffer.putFloat(at, (float) odd);
            }
        }
        return bytes;
    }

    public static byte[] reduce(Op op, DataType type, byte[] left, byte[] right) {
        if (op == Op.REPLACE || op == Op.NO_OP) {
            return (op == Op.REPLACE ? right : left).clone();
        }
        ByteBuffer one = wrap(left);
        ByteBuffer other = wrap(right);
        byte[] results = new byte[left.length];
        ByteBuffer result = wrap(results);
        for (int at = 0; at < left.length; at += type.bytes()) {
            switch (type) {
                case BYTE -> result.put((byte) integers(op, one.get(), other.get(), 0xFF));
                case SHORT -> result.putShort((short) integers(op, one.getShort(), other.getShort(), 0xFFFF));
                case INT -> result.putInt((int) integers(op, one.getInt(), other.getInt(), 0xFFFFFFFFL));
                case LONG -> result.putLong(integers(op, one.getLong(), other.getLong(), -1));
                case FLOAT -> put(result, floats(op, one.getFloat(), other.getFloat()));
                case DOUBLE -> put(result, doubles(op, one.getDouble(), other.getDouble()));
                case FLOAT_COMPLEX ->
                    complex(op, one.getFloat(), one.getFloat(), other.getFloat(), other.getFloat(), result);
                case DOUBLE_COMPLEX ->
                    complex(op, one.getDouble(), one.getDouble(), other.getDouble(), other.getDouble(), result);
                default -> result.put(leftWins(op, type, one, other, at) ? left : right, at, type.bytes());
            }
        }
        return results;
    }

    private static ByteBuffer wrap(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
    }

    private static void put(ByteBuffer result, float value) {
        result.putInt(Float.floatToIntBits(value));
    }

    private static void put(ByteBuffer result, double value) {
        result.putLong(Double.doubleToLongBits(value));
    }

    private static void complex(Op op, float a, float b, float c, float d, ByteBuffer result) {
        put(result, op == Op.SUM ? a + c : a * c - b * d);
        put(result, op == Op.SUM ? b + d : a * d + b * c);
    }

    private static void complex(Op op, double a, double b, double c, double d, ByteBuffer result) {
        put(result, op == Op.SUM ? a + c : a * c - b * d);
        put(result, op == Op.SUM ? b + d : a * d + b * c);
    }

    private static long integers(Op op, long a, long b, long mask) {
        return switch (op) {
            case SUM -> a + b;
            case PRODUCT -> a * b;
            case MIN -> Math.min(a, b);
            case MAX -> Math.max(a, b);
            case AND -> a & b;
            case OR -> a | b;
            case XOR -> a ^ b;
            case LOGICAL_AND -> a != 0 && b != 0 ? 1 : 0;
            case LOGICAL_OR -> a != 0 || b != 0 ? 1 : 0;
            case LOGICAL_XOR -> (a != 0) ^ (b != 0) ? 1 : 0;
            case UNSIGNED_MIN -> Long.compareUnsigned(a & mask, b & mask) < 0 ? a : b;
            default -> Long.compareUnsigned(a & mask, b & mask) > 0 ? a : b;
        };
    }

    private static float floats(Op op, float a, float b) {
        return switch (op) {
            case SUM -> a + b;
            case PRODUCT -> a * b;
            case MIN -> Math.min(a, b);
            default -> Math.max(a, b);
        };
    }

    private static double doubles(Op op, double a, double b) {
        return switch (op) {
            case SUM -> a + b;
            case PRODUCT -> a * b;
            case MIN -> Math.min(a, b);
            default -> Math.max(a, b);
        };
    }

    private static boolean leftWins(Op op, DataType type, ByteBuffer one, ByteBuffer other, int at) {
        int sign = op == Op.MIN_LOCATION ? 1 : -1;
        int order = switch (type) {
            case SHORT_INT -> sign * Short.compare(one.getShort(at), other.getShort(at));
            case INT_INT -> sign * Integer.compare(one.getInt(at), other.getInt(at));
            case LONG_INT -> sign * Long.compare(one.getLong(at), other.getLong(at));
            case FLOAT_INT -> order(sign, one.getFloat(at), other.getFloat(at));
            default -> order(sign, one.getDouble(at), other.getDouble(at));
        };
        int index = at + type.bytes() / 2;
        return order < 0 || (order == 0 && one.getInt(index) <= other.getInt(index));
    }

    private static int order(int sign, double a, double b) {
        if (Double.isNaN(a) || Double.isNaN(b)) {
            return Boolean.compare(Double.isNaN(b), Double.isNaN(a));
        }
        return a == b ? 0 : sign * Double.compare(a, b);
    }
}

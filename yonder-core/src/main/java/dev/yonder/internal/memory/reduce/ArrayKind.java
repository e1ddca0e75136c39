package dev.yonder.internal.memory.reduce;

import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import dev.yonder.internal.memory.Operand;
import java.lang.foreign.MemorySegment;
import java.util.Locale;

/** What lies behind a segment: an array of some type, or native memory. */
public enum ArrayKind {
    NATIVE,
    BYTE,
    SHORT,
    CHAR,
    INT,
    LONG,
    FLOAT,
    DOUBLE;

    // A read-only segment hides its array, but its class still tells the type.
    private static final Class<?> DOUBLES = MemorySegment.ofArray(new double[0]).getClass();
    private static final Class<?> LONGS = MemorySegment.ofArray(new long[0]).getClass();
    private static final Class<?> INTS = MemorySegment.ofArray(new int[0]).getClass();
    private static final Class<?> FLOATS = MemorySegment.ofArray(new float[0]).getClass();
    private static final Class<?> BYTES = MemorySegment.ofArray(new byte[0]).getClass();
    private static final Class<?> SHORTS = MemorySegment.ofArray(new short[0]).getClass();
    private static final Class<?> CHARS = MemorySegment.ofArray(new char[0]).getClass();

    /** The kind of a segment, or of the {@linkplain dev.yonder.internal.memory.Spans#base base} of one. */
    private static ArrayKind of(Object base) {
        Class<?> kind = base.getClass();
        if (kind == double[].class || kind == DOUBLES) {
            return DOUBLE;
        } else if (kind == long[].class || kind == LONGS) {
            return LONG;
        } else if (kind == int[].class || kind == INTS) {
            return INT;
        } else if (kind == float[].class || kind == FLOATS) {
            return FLOAT;
        } else if (kind == byte[].class || kind == BYTES) {
            return BYTE;
        } else if (kind == short[].class || kind == SHORTS) {
            return SHORT;
        }
        return kind == char[].class || kind == CHARS ? CHAR : NATIVE;
    }

    /** Refuses a caller's buffer that is an array of another type than its elements are said to have. */
    public static void check(String role, MemorySegment buffer, DataType type) {
        check(role, of(buffer), buffer.byteSize(), type);
    }

    public static void check(String role, Operand buffer, DataType type) {
        check(role, of(buffer.base()), buffer.bytes(), type);
    }

    private static void check(String role, ArrayKind kind, long bytes, DataType type) {
        if (!kind.isOf(type) && !kind.holds(type) && bytes > 0) {
            throw new IllegalArgumentException("the " + role + " is an array of "
                    + kind.name().toLowerCase(Locale.ROOT) + ", but the call's elements are " + type);
        }
    }

    /** Bytes are untyped memory. No array has the type of a pair, so those that can hold its two halves serve. */
    private boolean holds(DataType type) {
        return this == NATIVE
                || this == BYTE
                || isOf(valueType(type))
                || ((this == INT || this == LONG) && type.supports(Op.MIN_LOCATION));
    }

    /** The type of the first half of an element, or the type itself if it is one number. */
    private static DataType valueType(DataType type) {
        return switch (type) {
            case BYTE, SHORT, INT, LONG, FLOAT, DOUBLE -> type;
            case SHORT_INT -> DataType.SHORT;
            case INT_INT -> DataType.INT;
            case LONG_INT -> DataType.LONG;
            case FLOAT_COMPLEX, FLOAT_INT -> DataType.FLOAT;
            case DOUBLE_COMPLEX, DOUBLE_INT -> DataType.DOUBLE;
        };
    }

    /** Whether the array's elements are numbers of the type. */
    private boolean isOf(DataType type) {
        return (this == DOUBLE && type == DataType.DOUBLE)
                || (this == LONG && type == DataType.LONG)
                || (this == INT && type == DataType.INT)
                || (this == FLOAT && type == DataType.FLOAT)
                || (this == BYTE && type == DataType.BYTE)
                || ((this == SHORT || this == CHAR) && type == DataType.SHORT);
    }
}

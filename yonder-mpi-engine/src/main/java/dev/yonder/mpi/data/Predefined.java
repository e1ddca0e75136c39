package dev.yonder.mpi.data;

import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import dev.yonder.mpi.error.ErrorClass;
import dev.yonder.mpi.error.Misuse;
import org.jspecify.annotations.Nullable;

/** The predefined datatypes. */
public enum Predefined {
    /** Open MPI's byte, which is unsigned. */
    BYTE(DataType.BYTE, byte[].class),
    /** MPJ Express's byte, which is Java's. */
    SIGNED_BYTE(DataType.BYTE, byte[].class),
    CHAR(DataType.SHORT, char[].class),
    SHORT(DataType.SHORT, short[].class),
    BOOLEAN(DataType.BYTE, boolean[].class),
    INT(DataType.INT, int[].class),
    LONG(DataType.LONG, long[].class),
    FLOAT(DataType.FLOAT, float[].class),
    DOUBLE(DataType.DOUBLE, double[].class),
    PACKED(DataType.BYTE, byte[].class),
    FLOAT_COMPLEX(DataType.FLOAT_COMPLEX, float[].class),
    DOUBLE_COMPLEX(DataType.DOUBLE_COMPLEX, double[].class),
    INT2(DataType.INT_INT, byte[].class),
    SHORT_INT(DataType.SHORT_INT, byte[].class),
    LONG_INT(DataType.LONG_INT, byte[].class),
    FLOAT_INT(DataType.FLOAT_INT, byte[].class),
    DOUBLE_INT(DataType.DOUBLE_INT, byte[].class);

    public final DataType type;
    /** The class of the Java array that holds the type. */
    public final Class<?> arrayType;

    Predefined(DataType type, Class<?> arrayType) {
        this.type = type;
        this.arrayType = arrayType;
    }

    /** The element of the Java array that holds this type, in which sizes and extents are reported. */
    public Predefined unit() {
        return switch (this) {
            case FLOAT_COMPLEX -> FLOAT;
            case DOUBLE_COMPLEX -> DOUBLE;
            default -> pairValue() == null ? this : BYTE;
        };
    }

    /** The value of a value-index pair, or null for another type. */
    @Nullable
    public Predefined pairValue() {
        return switch (this) {
            case INT2 -> INT;
            case SHORT_INT -> SHORT;
            case LONG_INT -> LONG;
            case FLOAT_INT -> FLOAT;
            case DOUBLE_INT -> DOUBLE;
            default -> null;
        };
    }

    /** Gives the operator that does on the bits of this type what MPI's does on its values. */
    public Op adapt(Op op) {
        if (!type.supports(op)) {
            throw new Misuse(ErrorClass.OP, "operator " + op + " is not defined on MPI." + this);
        }
        if ((op == Op.MIN || op == Op.MAX) && (this == BYTE || this == CHAR || this == BOOLEAN)) {
            return op == Op.MIN ? Op.UNSIGNED_MIN : Op.UNSIGNED_MAX;
        }
        return op;
    }
}

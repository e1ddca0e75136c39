package dev.yonder.mpi.data;

import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import dev.yonder.mpi.error.ErrorClass;
import dev.yonder.mpi.error.Misuse;
import org.jspecify.annotations.Nullable;

/** The predefined datatypes. */
public enum Predefined {
    /** Open MPI's byte, which is unsigned. */
    BYTE(DataType.BYTE),
    /** MPJ Express's byte, which is Java's. */
    SIGNED_BYTE(DataType.BYTE),
    CHAR(DataType.SHORT),
    SHORT(DataType.SHORT),
    BOOLEAN(DataType.BYTE),
    INT(DataType.INT),
    LONG(DataType.LONG),
    FLOAT(DataType.FLOAT),
    DOUBLE(DataType.DOUBLE),
    PACKED(DataType.BYTE),
    FLOAT_COMPLEX(DataType.FLOAT_COMPLEX),
    DOUBLE_COMPLEX(DataType.DOUBLE_COMPLEX),
    INT2(DataType.INT_INT),
    SHORT_INT(DataType.SHORT_INT),
    LONG_INT(DataType.LONG_INT),
    FLOAT_INT(DataType.FLOAT_INT),
    DOUBLE_INT(DataType.DOUBLE_INT);

    public final DataType type;

    Predefined(DataType type) {
        this.type = type;
    }

    /** The element of the Java array that holds this type, in which sizes and extents are reported. */
    public Predefined unit() {
        return switch (this) {
            case FLOAT_COMPLEX -> FLOAT;
            case DOUBLE_COMPLEX -> DOUBLE;
            default -> pairValue() == null ? this : BYTE;
        };
    }

    /** The primitive type of the {@link #unit}. */
    public Class<?> javaType() {
        return switch (unit()) {
            case BOOLEAN -> boolean.class;
            case CHAR -> char.class;
            case SHORT -> short.class;
            case INT -> int.class;
            case LONG -> long.class;
            case FLOAT -> float.class;
            case DOUBLE -> double.class;
            default -> byte.class;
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

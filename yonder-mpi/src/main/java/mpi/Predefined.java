package mpi;

import dev.yonder.data.DataType;
import org.jspecify.annotations.Nullable;

/** The predefined datatypes. */
enum Predefined {
    BYTE(DataType.BYTE),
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

    final DataType type;

    Predefined(DataType type) {
        this.type = type;
    }

    /** The element of the Java array that holds this type, in which sizes and extents are reported. */
    Predefined unit() {
        return switch (this) {
            case FLOAT_COMPLEX -> FLOAT;
            case DOUBLE_COMPLEX -> DOUBLE;
            default -> pairValue() == null ? this : BYTE;
        };
    }

    /** The value of a value-index pair, or null for another type. */
    @Nullable
    Predefined pairValue() {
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
    dev.yonder.data.Op adapt(dev.yonder.data.Op op) {
        if (!type.supports(op)
                || (this == BOOLEAN && (op == dev.yonder.data.Op.SUM || op == dev.yonder.data.Op.PRODUCT))) {
            throw new Misuse(MPI.ERR_OP, "operator " + op + " is not defined on MPI." + this);
        }
        if (this == CHAR && op == dev.yonder.data.Op.MIN) {
            return dev.yonder.data.Op.UNSIGNED_MIN;
        }
        return this == CHAR && op == dev.yonder.data.Op.MAX ? dev.yonder.data.Op.UNSIGNED_MAX : op;
    }
}

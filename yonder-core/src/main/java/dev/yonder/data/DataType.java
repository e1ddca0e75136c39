package dev.yonder.data;

import java.util.Arrays;
import java.util.Objects;

/**
 * The type of an element in memory, in the machine's byte order. A value-index pair is laid out as the C structure
 * of a value and an {@code int}: the index starts at half of {@link #bytes()}, and padding belongs to the element.
 * All methods are local and do not wait.
 */
public enum DataType {
    /** An 8-bit integer. */
    BYTE(1, 1, Family.INTEGER),
    /** A 16-bit integer. */
    SHORT(2, 2, Family.INTEGER),
    /** A 32-bit integer. */
    INT(4, 4, Family.INTEGER),
    /** A 64-bit integer. */
    LONG(8, 8, Family.INTEGER),
    /** A 32-bit floating-point number. */
    FLOAT(4, 4, Family.REAL),
    /** A 64-bit floating-point number. */
    DOUBLE(8, 8, Family.REAL),
    /** Two floats: the real part, then the imaginary part. */
    FLOAT_COMPLEX(8, 4, Family.COMPLEX),
    /** Two doubles: the real part, then the imaginary part. */
    DOUBLE_COMPLEX(16, 8, Family.COMPLEX),
    /** A short value, 2 bytes of padding and an int index. */
    SHORT_INT(8, 4, Family.PAIR),
    /** An int value and an int index. */
    INT_INT(8, 4, Family.PAIR),
    /** A long value, an int index and 4 bytes of padding. */
    LONG_INT(16, 8, Family.PAIR),
    /** A float value and an int index. */
    FLOAT_INT(8, 4, Family.PAIR),
    /** A double value, an int index and 4 bytes of padding. */
    DOUBLE_INT(16, 8, Family.PAIR);

    private enum Family {
        INTEGER,
        REAL,
        COMPLEX,
        PAIR
    }

    private final int bytes;
    private final int alignment;
    private final Family family;

    DataType(int bytes, int alignment, Family family) {
        this.bytes = bytes;
        this.alignment = alignment;
        this.family = family;
    }

    /** {@return the size of one element, padding included} It is a power of two. */
    public int bytes() {
        return bytes;
    }

    /** {@return the number that an element's address must be a multiple of for atomic access} */
    public int alignment() {
        return alignment;
    }

    /**
     * {@return whether the operator is defined on this type}
     *
     * @param op the operator
     */
    public boolean supports(Op op) {
        // Comparisons fold away for a constant operator; a switch would not.
        if (op == Op.REPLACE || op == Op.NO_OP) {
            return true;
        } else if (op == Op.SUM || op == Op.PRODUCT) {
            return family != Family.PAIR;
        } else if (op == Op.MIN || op == Op.MAX) {
            return family == Family.INTEGER || family == Family.REAL;
        } else if (op == Op.MIN_LOCATION || op == Op.MAX_LOCATION) {
            return family == Family.PAIR;
        }
        Objects.requireNonNull(op, "op");
        return family == Family.INTEGER;
    }

    /**
     * Refuses an operator that this type lacks.
     *
     * @param op the operator
     * @throws IllegalArgumentException if the operator is not defined on this type
     */
    public void require(Op op) {
        if (!supports(op)) {
            throw lacks(op);
        }
    }

    /**
     * Refuses an operator that is no reduction of this type.
     *
     * @param op the operator
     * @throws IllegalArgumentException if the operator is not defined on this type, or is for windows only
     */
    public void requireReduction(Op op) {
        require(op);
        if (op == Op.REPLACE || op == Op.NO_OP) {
            throw new IllegalArgumentException(op + " is for windows; it is not a reduction");
        }
    }

    private IllegalArgumentException lacks(Op op) {
        return new IllegalArgumentException("operator " + op + " is not defined on " + this + ", which has "
                + Arrays.stream(Op.values()).filter(this::supports).toList()
                + (op == Op.MIN_LOCATION || op == Op.MAX_LOCATION
                        ? "; use Team.allReduceLocation, or a type of pairs such as DOUBLE_INT"
                        : ""));
    }

    /**
     * {@return the number of elements in so many bytes}
     *
     * @param length a size in bytes
     * @throws IllegalArgumentException if the size is negative or not a whole number of elements
     */
    public long elementsIn(long length) {
        if (length < 0 || (length & (bytes - 1)) != 0) {
            throw new IllegalArgumentException(
                    length + " bytes are not a whole number of " + this + " elements of " + bytes + " bytes");
        }
        return length >> Integer.numberOfTrailingZeros(bytes);
    }
}

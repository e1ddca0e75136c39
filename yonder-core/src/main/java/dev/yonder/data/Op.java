package dev.yonder.data;

/**
 * A predefined operator for atomic updates and reductions. The left operand is the value at the target, or that of
 * the lower ranks. {@link DataType#supports} says which types have which operators.
 */
public enum Op {
    /** Addition. Integers wrap around. */
    SUM,
    /** Multiplication. Integers wrap around. */
    PRODUCT,
    /** The smaller operand, as {@link Math#min(double, double)} picks it: NaN wins, and -0.0 is below 0.0. */
    MIN,
    /** The larger operand, as {@link Math#max(double, double)} picks it: NaN wins, and 0.0 is above -0.0. */
    MAX,
    /** Bitwise and. */
    AND,
    /** Bitwise or. */
    OR,
    /** Bitwise exclusive or. */
    XOR,
    /** 1 if neither operand is zero, else 0. */
    LOGICAL_AND,
    /** 1 if either operand is not zero, else 0. */
    LOGICAL_OR,
    /** 1 if exactly one operand is not zero, else 0. */
    LOGICAL_XOR,
    /** The right operand: an atomic write, or a swap in a fetching call. */
    REPLACE,
    /** The left operand: an atomic read in a fetching call. */
    NO_OP,
    /** The smaller operand, with both read as unsigned. */
    UNSIGNED_MIN,
    /** The larger operand, with both read as unsigned. */
    UNSIGNED_MAX,
    /** The value-index pair with the smaller value, or a NaN; of equal values, that with the smaller index. */
    MIN_LOCATION,
    /** The value-index pair with the larger value, or a NaN; of equal values, that with the smaller index. */
    MAX_LOCATION
}

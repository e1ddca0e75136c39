package dev.yonder.internal.bootstrap.pmi;

/** Who is at the other end of a PMI-1 line. */
public enum PmiDialect {
    /** Another project's launcher, which knows PMI-1 and no more. */
    STANDARD,
    /** Yonder's launcher, which knows the additions that {@link PmiLine} lists. */
    YONDER,
    /** The same server inside rank 0. Its end is the death of that rank, which this process may outlive. */
    RANK_ZERO
}

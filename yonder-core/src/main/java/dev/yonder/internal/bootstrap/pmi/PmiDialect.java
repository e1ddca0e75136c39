package dev.yonder.internal.bootstrap.pmi;

/** The kind of server at the other end of a PMI-1 connection. */
public enum PmiDialect {
    /** Another project's launcher, which knows PMI-1 and no more. */
    STANDARD,
    /** Yonder's launcher, which knows the additions that {@link PmiLine} lists. */
    YONDER,
    /**
     * Yonder's server, hosted by rank 0. The end of the connection means that rank 0 has died, which this process may
     * survive.
     */
    RANK_ZERO
}

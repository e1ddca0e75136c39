package dev.yonder.mpi.error;

/** What an error does: end the whole job, under either of the standard's two names for that, or reach the program. */
public enum ErrorMode {
    FATAL,
    ABORT,
    RETURN
}

package dev.yonder.mpi.message;

/** When a send is over. A ready send is a standard one, as the standard allows. */
public enum SendMode {
    STANDARD,
    BUFFERED,
    SYNCHRONOUS
}

package mpi;

import org.jspecify.annotations.Nullable;

/** The work behind an active request. */
interface Operation {
    /** Makes some progress, and tells whether {@link #finish} would return at once. */
    boolean test();

    /** Gives what to wait for before testing again, or null if waiting cannot help. */
    dev.yonder.@Nullable Request<?> blocker();

    /** Waits for the end, completes the buffers, and throws any failure. Can be repeated. */
    Status finish();

    void cancel();

    /** Lets the work go on with nobody waiting, and then runs the action. */
    void abandon(Runnable afterwards);
}

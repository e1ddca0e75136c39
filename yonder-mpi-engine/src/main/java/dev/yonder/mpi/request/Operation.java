package dev.yonder.mpi.request;

import dev.yonder.Request;
import org.jspecify.annotations.Nullable;

/** The work behind an active request. */
public interface Operation {
    /** Makes some progress, and tells whether {@link #finish} would return at once. */
    boolean test();

    /** Gives what to wait for before testing again, or null if waiting cannot help. Makes no progress. */
    @Nullable
    Request<?> blocker();

    /** Waits for the end, completes the buffers, and throws any failure. Can be repeated. */
    Outcome finish();

    void cancel();

    /** Lets the work go on with nobody waiting, and then runs the action. */
    void abandon(Runnable afterwards);
}

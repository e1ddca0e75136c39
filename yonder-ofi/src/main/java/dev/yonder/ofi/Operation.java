package dev.yonder.ofi;

import dev.yonder.internal.transport.fabric.BounceBuffers.Buffer;
import org.jspecify.annotations.Nullable;

/** A send, receive, read or write, from its start until libfabric and the caller have both done with it. It is reused. */
final class Operation {
    enum Kind {
        RECEIVE,
        INJECT,
        SEND,
        READ,
        WRITE
    }

    /** The handle by which the caller knows it. */
    final long handle;

    /** The address of its {@code fi_context2}, which the provider may write to, and which a completion names. */
    final long context;

    Kind kind = Kind.RECEIVE;
    long local;
    long bytes;
    long descriptor;
    long remote;
    long key;
    long status;

    /** Null for a receive. */
    @Nullable
    Destination destination;

    /** A receive's buffer, or the one to give back when the provider lets go of an orphan. */
    @Nullable
    Buffer buffer;

    /** Whether the provider has it. */
    boolean posted;

    /** Whether the caller has given up on it while the provider had it. */
    boolean orphaned;

    Operation(long handle, long context) {
        this.handle = handle;
        this.context = context;
    }
}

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

    /** The buffer of a receive, or the buffer to release when an orphaned operation completes. */
    @Nullable
    Buffer buffer;

    /** Whether the operation is posted to the provider and has not completed. */
    boolean posted;

    /** Whether the caller freed the operation before it completed. Its completion then returns it to the pool. */
    boolean orphaned;

    Operation(long handle, long context) {
        this.handle = handle;
        this.context = context;
    }
}

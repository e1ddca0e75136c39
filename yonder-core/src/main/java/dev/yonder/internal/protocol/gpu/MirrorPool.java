package dev.yonder.internal.protocol.gpu;

import dev.yonder.internal.memory.Loan;
import org.jspecify.annotations.Nullable;

/**
 * Host buffers that mirror the GPU buffers of a collective. The largest is kept for the next call, since touching fresh
 * pages is slow.
 */
final class MirrorPool {
    private @Nullable Loan spare;
    private long idleSinceNanos;
    private boolean closed;

    /** Gives native memory of at least this size. */
    Loan take(long bytes) {
        synchronized (this) {
            Loan kept = spare;
            if (kept != null && kept.bytes() >= bytes) {
                spare = null;
                return kept;
            }
        }
        return Loan.allocateNative(bytes);
    }

    synchronized void giveBack(Loan mirror) {
        if (closed || (spare != null && spare.bytes() > mirror.bytes())) {
            mirror.recall();
        } else {
            trim(0);
            spare = mirror;
            idleSinceNanos = System.nanoTime();
        }
    }

    synchronized void trim(long idleNanos) {
        if (spare != null && System.nanoTime() - idleSinceNanos >= idleNanos) {
            spare.recall();
            spare = null;
        }
    }

    synchronized void close() {
        closed = true;
        trim(0);
    }
}

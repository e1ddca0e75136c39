package dev.yonder.ofi;

import static dev.yonder.ofi.Constants.FI_EAGAIN;
import static dev.yonder.ofi.Constants.FI_EAVAIL;
import static dev.yonder.ofi.Constants.FI_EIO;

import dev.yonder.internal.transport.fabric.Worker;
import dev.yonder.ofi.Native.Function;

/** Reads a port's completion queue and its error queue, which is also what drives a provider with manual progress. */
final class Completions {
    /** The size of a {@code fi_cq_msg_entry}. */
    static final int ENTRY_BYTES = 24;

    private static final int BATCH = Field.STRUCTURE_BYTES / ENTRY_BYTES;

    interface Handler {
        /**
         * The status is {@link Worker#DONE} or a negative error. For a receive, {@code bytes} is the length received.
         *
         * @return whether the poll goes on to the next completion
         */
        boolean completed(long context, long status, long bytes);
    }

    private final Port port;
    private final Handler handler;
    private final Function read;
    private final Function readError;
    private final long queue;
    private final long entries;

    // The addresses between which lie the entries that were read and have not been handled.
    private long next;
    private long end;

    Completions(Port port, Handler handler) {
        this.port = port;
        this.handler = handler;
        this.queue = port.queue;
        this.read = Function.of(queue, Field.CQ_OPS, Field.CQ_READ);
        this.readError = Function.of(queue, Field.CQ_OPS, Field.CQ_READERR);
        this.entries = port.structure();
    }

    /** Handles completions until the handler stops or their batch ends, and returns whether there were any. */
    boolean poll() {
        if (!hasUnhandled()) {
            long count = read.call(queue, entries, BATCH);
            if (count <= 0) {
                return count != -FI_EAGAIN && takeError(count);
            }
            next = entries;
            end = entries + count * ENTRY_BYTES;
        }
        boolean goesOn = true;
        while (goesOn && hasUnhandled()) {
            long entry = next;
            next += ENTRY_BYTES;
            goesOn = report(Field.ENTRY_OP_CONTEXT.get(entry), Worker.DONE, Field.ENTRY_LEN.get(entry));
        }
        return true;
    }

    /** Whether the last poll left some of its batch, of which the provider knows nothing any more. */
    boolean hasUnhandled() {
        return next != end;
    }

    private boolean takeError(long result) {
        if (result != -FI_EAVAIL) {
            port.library.check(result, "read its completions");
            return false;
        }
        // Zeroing err_data_size tells the provider to keep the error's details in its own memory.
        Native.MEMORY.segment().asSlice(entries, Field.STRUCTURE_BYTES).fill((byte) 0);
        if (readError.call(queue, entries, 0) > 0) {
            long error = Math.abs(Field.ERROR_ERR.get(entries));
            report(Field.ERROR_OP_CONTEXT.get(entries), error == 0 ? -FI_EIO : -error, 0);
        }
        return true;
    }

    /** An injected record has no context, and its failure names no peer. The peer's {@link Lifeline} finds that loss. */
    private boolean report(long context, long status, long bytes) {
        return context == 0 || handler.completed(context, status, bytes);
    }
}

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
         */
        void completed(long context, long status, long bytes);
    }

    private final Port port;
    private final Handler handler;
    private final Function read;
    private final Function readError;
    private final long queue;
    private final long entries;

    Completions(Port port, Handler handler) {
        this.port = port;
        this.handler = handler;
        this.queue = port.queue;
        this.read = Function.of(queue, Field.CQ_OPS, Field.CQ_READ);
        this.readError = Function.of(queue, Field.CQ_OPS, Field.CQ_READERR);
        this.entries = port.structure();
    }

    /** Handles a batch of completions, and returns whether there were any. */
    boolean poll() {
        long count = read.call(queue, entries, BATCH);
        for (long entry = entries; entry < entries + count * ENTRY_BYTES; entry += ENTRY_BYTES) {
            report(Field.ENTRY_OP_CONTEXT.get(entry), Worker.DONE, Field.ENTRY_LEN.get(entry));
        }
        return count > 0 || (count != -FI_EAGAIN && takeError(count));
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
    private void report(long context, long status, long bytes) {
        if (context != 0) {
            handler.completed(context, status, bytes);
        }
    }
}

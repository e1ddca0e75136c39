package dev.yonder.ofi;

import static dev.yonder.ofi.Constants.FI_EAGAIN;

import dev.yonder.internal.transport.fabric.BounceBuffers;
import dev.yonder.internal.transport.fabric.BounceBuffers.Buffer;
import java.util.ArrayDeque;

/** The receive buffers, which all peers share. A record that arrives while none is posted waits in the provider. */
final class Inbox {
    private static final int SLOTS_PER_STEP = 8;
    private static final int MOST_SLOTS = 256;

    private final Port port;
    private final Calls calls;
    private final Operations operations;
    private final BounceBuffers staging;
    private final int recordBytes;
    private final ArrayDeque<Operation> unposted = new ArrayDeque<>();
    private int slots;

    Inbox(Port port, Calls calls, Operations operations, BounceBuffers staging, int recordBytes) {
        this.port = port;
        this.calls = calls;
        this.operations = operations;
        this.staging = staging;
        this.recordBytes = recordBytes;
    }

    /**
     * Adds receive buffers, up to a limit. More can be needed because a sender that pauses or dies in the middle of a
     * record occupies its buffer indefinitely.
     */
    void widen() {
        long goal = Math.min(slots + SLOTS_PER_STEP, Math.min(MOST_SLOTS, port.offer.receiveSlots()));
        for (; slots < goal; slots++) {
            Buffer buffer = staging.take(recordBytes);
            Operation slot =
                    operations.take(Operation.Kind.RECEIVE, buffer.address(), recordBytes, buffer.memoryHandle());
            slot.buffer = buffer;
            unposted.addLast(slot);
        }
    }

    /**
     * Takes back a buffer whose record has been read. Reposting is left to the next poll, so that it does not delay a
     * reply.
     */
    void recycle(Operation slot) {
        unposted.addLast(slot);
    }

    void post() {
        while (!unposted.isEmpty()) {
            long result = calls.receive(unposted.getFirst());
            if (result == -FI_EAGAIN) {
                return;
            }
            port.library.check(result, "post a receive");
            unposted.removeFirst();
        }
    }
}

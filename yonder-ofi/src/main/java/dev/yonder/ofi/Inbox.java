package dev.yonder.ofi;

import static dev.yonder.ofi.Constants.FI_EAGAIN;

import dev.yonder.internal.transport.fabric.BounceBuffers;
import dev.yonder.internal.transport.fabric.BounceBuffers.Buffer;
import java.util.ArrayDeque;

/** The buffers in which the records of all peers arrive. What finds none waits in the provider. */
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

    /** Adds buffers, up to a limit. A sender that is paused or dies in mid-record keeps the one that it has. */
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

    /** Takes a buffer that has been read. It is posted in the next poll, so that a reply need not wait for that. */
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

package dev.yonder.internal.protocol.window.remote;

import dev.yonder.internal.memory.Loan;
import dev.yonder.internal.protocol.window.part.Buffer;
import dev.yonder.internal.protocol.window.part.Transfer;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/**
 * On the simulated network, holds a route's writes at the origin until a flush or an ordering rule requires them. This
 * exposes programs that omit a flush. Guarded by the engine lock.
 */
final class HeldWrites {
    /** Each write counts towards {@link #MOST_BYTES} with its size plus this overhead. */
    private static final long OVERHEAD_BYTES = 256;

    private static final long MOST_BYTES = 4 << 20;

    private final Route route;
    private final List<Transfer> held = new ArrayList<>();
    private long bytes;

    HeldWrites(Route route) {
        this.route = route;
    }

    /** Holds a copy of a put or an accumulate. If there is no room, it sends all held writes and returns false. */
    boolean hold(Transfer write, Buffer source) {
        if (cost(write) > MOST_BYTES - bytes) {
            release(true);
            return false;
        }
        MemorySegment copy = Loan.onHeap(write.bytes());
        source.pack(0, copy, 0, write.bytes());
        held.add(new Transfer(write.place(), write.op(), write.type(), Buffer.of(copy), null, null));
        bytes += cost(write);
        route.noteWrite();
        return true;
    }

    /** Sends the accumulates, and the puts too if asked, in the order of their calls. */
    void release(boolean puts) {
        held.removeIf(write -> {
            boolean due = puts || write.op() != null;
            if (due) {
                bytes -= cost(write);
                route.startTransfer(RemoteTransfer.of(route, write), true);
            }
            return due;
        });
    }

    private static long cost(Transfer write) {
        return write.bytes() + OVERHEAD_BYTES;
    }
}

package dev.yonder.ofi;

import dev.yonder.internal.transport.fabric.Worker;
import java.lang.foreign.Arena;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/** The pool of a worker's operations, which finds one by its handle or its context. */
final class Operations {
    /** The size of a {@code fi_context2}. Each context is followed in memory by its operation's handle. */
    static final int CONTEXT_BYTES = 64;

    /** The handle of a flush. It is always complete, and waits only because requests retire in order. */
    static final long BARRIER = Worker.UNDER_WAY + 1;

    private static final long FIRST_HANDLE = BARRIER + 1;
    private static final int STRIDE_BYTES = CONTEXT_BYTES + Long.BYTES;
    private static final int PER_SLAB = 64;

    private final Arena arena;
    private final List<Operation> all = new ArrayList<>();
    private final ArrayDeque<Operation> free = new ArrayDeque<>();

    Operations(Arena arena) {
        this.arena = arena;
    }

    Operation take(Operation.Kind kind, long local, long bytes, long region) {
        if (free.isEmpty()) {
            addSlab();
        }
        Operation operation = free.removeLast();
        operation.kind = kind;
        operation.local = local;
        operation.bytes = bytes;
        operation.descriptor = Regions.descriptor(region);
        operation.status = Worker.UNDER_WAY;
        return operation;
    }

    /** Also gives the operation's buffer back, if it has one. */
    void giveBack(Operation operation) {
        if (operation.buffer != null) {
            operation.buffer.giveBack();
        }
        operation.buffer = null;
        operation.destination = null;
        operation.orphaned = false;
        free.addLast(operation);
    }

    Operation byHandle(long handle) {
        return all.get((int) (handle - FIRST_HANDLE));
    }

    Operation byContext(long context) {
        return byHandle(Native.MEMORY.getLong(context + CONTEXT_BYTES));
    }

    private void addSlab() {
        long slab = arena.allocate(PER_SLAB * STRIDE_BYTES, Long.BYTES).address();
        for (int i = 0; i < PER_SLAB; i++) {
            Operation operation = new Operation(FIRST_HANDLE + all.size(), slab + (long) i * STRIDE_BYTES);
            Native.MEMORY.putLong(operation.context + CONTEXT_BYTES, operation.handle);
            all.add(operation);
            free.addLast(operation);
        }
    }
}

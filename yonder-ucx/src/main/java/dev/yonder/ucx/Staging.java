package dev.yonder.ucx;

import java.lang.foreign.Arena;
import java.util.ArrayDeque;

/** Registered buffers of two sizes, which hold bytes for as long as UCX needs them. They live until the lane closes. */
final class Staging {
    static final int LARGE_BYTES = 64 << 10;
    private static final int SMALL_BYTES = 2 << 10;
    private static final int BUFFERS_PER_SLAB = 8;
    private static final int PAGE_BYTES = 4096;

    record Buffer(long address, int capacity, long memoryHandle) {}

    private final Context context;
    private final Arena arena;
    private final ArrayDeque<Buffer> small = new ArrayDeque<>();
    private final ArrayDeque<Buffer> large = new ArrayDeque<>();

    Staging(Context context, Arena arena) {
        this.context = context;
        this.arena = arena;
    }

    /** Gives a buffer for up to {@link #LARGE_BYTES}. */
    Buffer take(long bytes) {
        ArrayDeque<Buffer> free = bytes <= SMALL_BYTES ? small : large;
        if (free.isEmpty()) {
            addSlab(free, bytes <= SMALL_BYTES ? SMALL_BYTES : LARGE_BYTES);
        }
        return free.removeLast();
    }

    void giveBack(Buffer buffer) {
        (buffer.capacity() == SMALL_BYTES ? small : large).addLast(buffer);
    }

    private void addSlab(ArrayDeque<Buffer> free, int capacity) {
        long bytes = (long) capacity * BUFFERS_PER_SLAB;
        long start = arena.allocate(bytes, PAGE_BYTES).address();
        long memoryHandle = context.register(start, bytes);
        for (long offset = 0; offset < bytes; offset += capacity) {
            free.addLast(new Buffer(start + offset, capacity, memoryHandle));
        }
    }
}

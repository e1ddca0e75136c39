package dev.yonder.ucx;

import java.lang.foreign.Arena;
import java.util.ArrayDeque;

/** Registered buffers of three sizes, which hold bytes for as long as UCX needs them. They live until the lane closes. */
final class Staging {
    static final int HUGE_BYTES = 256 << 10;
    static final int LARGE_BYTES = 64 << 10;
    private static final int SMALL_BYTES = 2 << 10;
    private static final int MOST_BUFFERS_PER_SLAB = 8;
    private static final int MOST_SLAB_BYTES = 512 << 10;
    private static final int PAGE_BYTES = 4096;

    record Buffer(long address, int capacity, long memoryHandle) {}

    private final Context context;
    private final Arena arena;
    private final ArrayDeque<Buffer> small = new ArrayDeque<>();
    private final ArrayDeque<Buffer> large = new ArrayDeque<>();
    private final ArrayDeque<Buffer> huge = new ArrayDeque<>();

    Staging(Context context, Arena arena) {
        this.context = context;
        this.arena = arena;
    }

    /** Gives a buffer for up to {@link #HUGE_BYTES}. */
    Buffer take(long bytes) {
        ArrayDeque<Buffer> free = freeFor(bytes);
        if (free.isEmpty()) {
            addSlab(free, bytes <= SMALL_BYTES ? SMALL_BYTES : bytes <= LARGE_BYTES ? LARGE_BYTES : HUGE_BYTES);
        }
        return free.removeLast();
    }

    void giveBack(Buffer buffer) {
        freeFor(buffer.capacity()).addLast(buffer);
    }

    private ArrayDeque<Buffer> freeFor(long bytes) {
        return bytes <= SMALL_BYTES ? small : bytes <= LARGE_BYTES ? large : huge;
    }

    private void addSlab(ArrayDeque<Buffer> free, int capacity) {
        long bytes = Math.min((long) capacity * MOST_BUFFERS_PER_SLAB, MOST_SLAB_BYTES);
        long start = arena.allocate(bytes, PAGE_BYTES).address();
        long memoryHandle = context.register(start, bytes);
        for (long offset = 0; offset < bytes; offset += capacity) {
            free.addLast(new Buffer(start + offset, capacity, memoryHandle));
        }
    }
}

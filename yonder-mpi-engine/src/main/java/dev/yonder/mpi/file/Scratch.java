package dev.yonder.mpi.file;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The native memory through which a file's data passes. It is kept for later calls, and freed when the file closes. */
final class Scratch {
    private static final long PAGE_BYTES = 4096;

    private final List<MemorySegment> spare = new ArrayList<>();
    private @Nullable Arena arena;

    /** Ends with the last transfer that a failed call has left under way. */
    private CompletableFuture<?> loans = CompletableFuture.allOf();

    /** Memory for one call, which is taken on first use. */
    final class Buffer implements AutoCloseable {
        private final long capacity;
        private @Nullable MemorySegment memory;

        private Buffer(long capacity) {
            this.capacity = capacity;
        }

        MemorySegment first(long bytes) {
            if (memory == null) {
                memory = take(capacity);
            }
            return memory.asSlice(0, bytes);
        }

        /** Whether a segment came from {@link #first}. */
        boolean starts(MemorySegment segment) {
            return memory != null && memory.equals(segment);
        }

        /** Gives the memory up to a transfer that cannot be taken back. It is not used again, nor freed before that ends. */
        void leaveTo(CompletableFuture<?> transfer) {
            memory = null;
            synchronized (Scratch.this) {
                loans = CompletableFuture.allOf(loans, transfer);
            }
        }

        @Override
        public void close() {
            if (memory != null) {
                keep(memory);
            }
        }
    }

    Buffer buffer(long capacity) {
        return new Buffer(capacity);
    }

    /** Sizes are powers of two, so that calls of ever new sizes cannot pile up memory. */
    private synchronized MemorySegment take(long capacity) {
        long bytes = Long.highestOneBit(Math.max(capacity, PAGE_BYTES) - 1) << 1;
        for (int i = spare.size() - 1; i >= 0; i--) {
            if (spare.get(i).byteSize() == bytes) {
                return spare.remove(i);
            }
        }
        if (arena == null) {
            arena = Arena.ofShared();
        }
        return arena.allocate(bytes, PAGE_BYTES);
    }

    private synchronized void keep(MemorySegment memory) {
        spare.add(memory);
    }

    synchronized void close() {
        Arena used = arena;
        if (used != null) {
            var _ = loans.whenComplete((_, _) -> used.close());
        }
    }
}

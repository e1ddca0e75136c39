package dev.yonder.internal.memory;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Native buffers in power-of-two sizes, cut from chunks that are allocated on need and kept. Flow control caps how many
 * are taken at once, and with that the pool. Guarded by the engine lock.
 */
public final class BufferPool implements AutoCloseable {
    private static final int SMALLEST_SHIFT = 5;
    private static final long FIRST_CHUNK_BYTES = 1 << 12;
    private static final long LARGEST_CHUNK_BYTES = 1 << 18;
    private static final int CACHE_LINE_BYTES = 64;

    private final Arena arena = Arena.ofShared();
    private final @Nullable Buffer[] free = new Buffer[Integer.SIZE];
    private final long[] allocatedByShift = new long[Integer.SIZE];
    private long allocatedBytes;
    private long takenBytes;
    private int users = 1;

    /** Takes a buffer of at least this size, aligned to 32 bytes, with whatever it held before. */
    public Buffer take(int bytes) {
        int shift = Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(bytes, 1 << SMALLEST_SHIFT) - 1);
        Buffer buffer = free[shift];
        if (buffer == null) {
            buffer = grow(shift);
        }
        free[shift] = buffer.next;
        takenBytes += buffer.capacity();
        return buffer;
    }

    public void giveBack(Buffer buffer) {
        buffer.next = free[buffer.shift];
        free[buffer.shift] = buffer;
        takenBytes -= buffer.capacity();
    }

    public long allocatedBytes() {
        return allocatedBytes;
    }

    public long takenBytes() {
        return takenBytes;
    }

    private Buffer grow(int shift) {
        long size = 1L << shift;
        long chunkBytes = Math.max(size, Math.clamp(allocatedByShift[shift], FIRST_CHUNK_BYTES, LARGEST_CHUNK_BYTES));
        MemorySegment chunk = arena.allocate(chunkBytes, CACHE_LINE_BYTES);
        RawMemory memory = RawMemory.of(chunk);
        allocatedByShift[shift] += chunkBytes;
        allocatedBytes += chunkBytes;
        Buffer first = new Buffer(memory, chunkBytes - size, shift, null);
        while (first.offset > 0) {
            first = new Buffer(memory, first.offset - size, shift, first);
        }
        return first;
    }

    /** Keeps the memory until a further {@link #close}, for a thread that reads its buffers without the lock. */
    public void retain() {
        users++;
    }

    @Override
    public void close() {
        if (--users == 0) {
            arena.close();
        }
    }

    /** A range of a chunk. */
    public final class Buffer {
        private final RawMemory chunk;
        private final long offset;
        private final int shift;
        private @Nullable Buffer next;

        private Buffer(RawMemory chunk, long offset, int shift, @Nullable Buffer next) {
            this.chunk = chunk;
            this.offset = offset;
            this.shift = shift;
            this.next = next;
        }

        public MemorySegment chunk() {
            return chunk.segment();
        }

        /** The chunk, for use until the engine lock is freed. */
        public RawMemory memory() {
            if (users <= 0) {
                throw new IllegalStateException("the rank has left the job");
            }
            return chunk;
        }

        /** Where the buffer starts in its chunk. */
        public long offset() {
            return offset;
        }

        public int capacity() {
            return 1 << shift;
        }
    }
}

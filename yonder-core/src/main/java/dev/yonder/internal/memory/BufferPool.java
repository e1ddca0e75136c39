package dev.yonder.internal.memory;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Native buffers in power-of-two sizes, cut from chunks that are allocated on need. Flow control caps how many are taken at
 * once, and with that the pool: a large chunk whose buffers are all back is cut anew for another size, or freed if none needs it. Guarded by the engine lock.
 */
public final class BufferPool implements AutoCloseable {
    private static final int SMALLEST_SHIFT = 5;
    private static final long FIRST_CHUNK_BYTES = 1 << 12;
    private static final long LARGEST_CHUNK_BYTES = 1 << 18;
    private static final int CACHE_LINE_BYTES = 64;

    /** This many free bytes are kept for ever, so that a typical program never needs a sweep. */
    private static final long SURPLUS_BYTES = 4 << 20;

    private static final int IDLE_INSPECTIONS = 20;

    private final Consumer<Throwable> onExhaustion;
    private final Arena arena = Arena.ofShared();
    private final @Nullable Buffer[] free = new Buffer[Integer.SIZE];
    private final long[] allocatedByShift = new long[Integer.SIZE];
    /** The chunks that have an arena of their own, and so can be freed. */
    private final IdentityHashMap<RawMemory, Arena> large = new IdentityHashMap<>();

    /** Large chunks that are not cut into buffers. */
    private final List<RawMemory> uncut = new ArrayList<>();

    /** The lowest number of free bytes that has been observed since the last sweep. */
    private long surplusAfterSweep;

    private int idleInspections;
    private long allocatedBytes;
    private long takenBytes;
    private int users = 1;

    /** Makes a pool whose callers handle an {@link OutOfMemoryError} themselves. */
    public BufferPool() {
        this(_ -> {});
    }

    /** Makes a pool that reports each failure to grow, before it throws it. */
    public BufferPool(Consumer<Throwable> onExhaustion) {
        this.onExhaustion = onExhaustion;
    }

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
        try {
            return cutChunk(shift);
        } catch (OutOfMemoryError e) {
            onExhaustion.accept(e);
            throw e;
        }
    }

    private Buffer cutChunk(int shift) {
        FaultPoints.allocation();
        long size = 1L << shift;
        long chunkBytes = Math.max(size, Math.clamp(allocatedByShift[shift], FIRST_CHUNK_BYTES, LARGEST_CHUNK_BYTES));
        RawMemory memory = chunkBytes < LARGEST_CHUNK_BYTES ? allocate(arena, chunkBytes) : largeChunk(chunkBytes);
        allocatedByShift[shift] += chunkBytes;
        Buffer first = new Buffer(memory, chunkBytes - size, shift, null);
        while (first.offset > 0) {
            first = new Buffer(memory, first.offset - size, shift, first);
        }
        return first;
    }

    private RawMemory allocate(Arena owner, long bytes) {
        RawMemory chunk = RawMemory.of(owner.allocate(bytes, CACHE_LINE_BYTES));
        allocatedBytes += bytes;
        return chunk;
    }

    private RawMemory largeChunk(long bytes) {
        if (uncut.isEmpty() && hasNewSurplus()) {
            sweep();
        }
        if (bytes == LARGEST_CHUNK_BYTES && !uncut.isEmpty()) {
            return uncut.removeLast();
        }
        Arena own = Arena.ofShared();
        RawMemory chunk = allocate(own, bytes);
        large.put(chunk, own);
        return chunk;
    }

    private long surplus() {
        return allocatedBytes - takenBytes - uncut.size() * LARGEST_CHUNK_BYTES;
    }

    /** A sweep visits every free buffer, so it waits until enough have come back to pay for that. */
    private boolean hasNewSurplus() {
        surplusAfterSweep = Math.min(surplusAfterSweep, surplus());
        return surplus() - surplusAfterSweep > SURPLUS_BYTES;
    }

    /** Takes the buffers of every large chunk that is wholly free out of the lists. */
    private void sweep() {
        IdentityHashMap<RawMemory, long[]> freeBytes = new IdentityHashMap<>();
        large.keySet().forEach(chunk -> freeBytes.put(chunk, new long[1]));
        for (int shift = 0; shift < free.length; shift++) {
            for (Buffer buffer = free[shift]; buffer != null; buffer = buffer.next) {
                long[] count = freeBytes.get(buffer.chunk);
                if (count != null) {
                    count[0] += buffer.capacity();
                }
            }
        }
        freeBytes
                .entrySet()
                .removeIf(
                        entry -> entry.getValue()[0] < entry.getKey().segment().byteSize());
        for (int shift = 0; shift < free.length; shift++) {
            Buffer buffer = free[shift];
            free[shift] = null;
            while (buffer != null) {
                Buffer next = buffer.next;
                if (!freeBytes.containsKey(buffer.chunk)) {
                    buffer.next = free[shift];
                    free[shift] = buffer;
                }
                buffer = next;
            }
        }
        for (RawMemory chunk : freeBytes.keySet()) {
            if (chunk.segment().byteSize() == LARGEST_CHUNK_BYTES) {
                uncut.add(chunk);
            } else {
                release(chunk);
            }
        }
        surplusAfterSweep = surplus();
    }

    private void release(RawMemory chunk) {
        allocatedBytes -= chunk.segment().byteSize();
        Objects.requireNonNull(large.remove(chunk)).close();
    }

    /** Frees what has lain unused for two seconds. Runs about ten times a second. */
    public void inspect() {
        idleInspections = hasNewSurplus() || !uncut.isEmpty() ? idleInspections + 1 : 0;
        if (idleInspections == IDLE_INSPECTIONS) {
            idleInspections = 0;
            sweep();
            while (!uncut.isEmpty()) {
                release(uncut.removeLast());
            }
        }
    }

    /** Keeps the memory until a further {@link #close}, for a thread that reads its buffers without the lock. */
    public void retain() {
        users++;
    }

    @Override
    public void close() {
        if (--users == 0) {
            arena.close();
            for (Arena own : large.values()) {
                own.close();
            }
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

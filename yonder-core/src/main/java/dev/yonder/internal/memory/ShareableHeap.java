package dev.yonder.internal.memory;

import dev.yonder.error.YonderException;
import dev.yonder.internal.platform.FreeMemory;
import dev.yonder.internal.platform.Linux;
import dev.yonder.internal.platform.MemoryFile;
import dev.yonder.internal.platform.MemoryFileHandle;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Hands out blocks of memory files, which the other processes of a host can map, and takes each back once the collector has
 * found it unreachable. A file holds a descriptor, so small blocks share one. Thread-safe.
 */
public final class ShareableHeap {
    private static final long ALIGNMENT = 64;
    private static final long LEAST_FILE_BYTES = 256 << 10;
    private static final long MOST_SHARED_FILE_BYTES = 64 << 20;
    /**
     * The collector cannot see this memory's size. So a collection is requested whenever the use has doubled, and has
     * grown by at least this much.
     */
    private static final long LEAST_GROWTH_BYTES = 256 << 20;

    /** Where a block lies, for another process. */
    public record Origin(ShareableHeap heap, MemoryFileHandle file, long offset) {}

    private record Chunk(MemoryFile file, Arena arena, long address, long bytes) {}

    private record Gap(Chunk chunk, long address, long bytes) {}

    private final NavigableMap<Long, Chunk> chunks = new TreeMap<>();
    private final NavigableMap<Long, Gap> gapsByAddress = new TreeMap<>();
    private final NavigableSet<Gap> gapsBySize =
            new TreeSet<>(Comparator.comparingLong(Gap::bytes).thenComparingLong(Gap::address));
    private final List<MemorySegment> retired = new ArrayList<>();
    private long usedBytes;
    /** The least that has been in use since the collector was last asked. */
    private long survivingBytes;

    /**
     * Gives zeroed memory. If no memory file can be had, it is ordinary native memory, which has no
     * {@link #originOf origin}.
     */
    @SuppressWarnings("restricted")
    public MemorySegment allocate(long bytes) {
        long rounded = Math.ceilDiv(bytes, ALIGNMENT) * ALIGNMENT;
        Gap block = bytes > 0 && Linux.whyUnavailable().isEmpty() ? take(rounded) : null;
        return block == null
                ? Arena.ofAuto().allocate(bytes, ALIGNMENT)
                : MemorySegment.ofAddress(block.address)
                        .reinterpret(bytes, Arena.ofAuto(), _ -> release(block))
                        .fill((byte) 0);
    }

    private synchronized @Nullable Gap take(long bytes) {
        if (usedBytes + bytes > survivingBytes + Math.max(survivingBytes, LEAST_GROWTH_BYTES)) {
            survivingBytes = usedBytes + bytes;
            System.gc();
        }
        Gap gap = chunks.isEmpty()
                ? null
                : gapsBySize.ceiling(new Gap(chunks.firstEntry().getValue(), 0, bytes));
        if (gap == null && (gap = grow(bytes)) == null) {
            return null;
        }
        remove(gap);
        if (gap.bytes > bytes) {
            add(new Gap(gap.chunk, gap.address + bytes, gap.bytes - bytes));
        }
        usedBytes += bytes;
        return new Gap(gap.chunk, gap.address, bytes);
    }

    private @Nullable Gap grow(long needed) {
        long bytes = Math.max(needed, Math.clamp(usedBytes, LEAST_FILE_BYTES, MOST_SHARED_FILE_BYTES));
        MemoryFile file = null;
        Arena arena = null;
        try {
            if (bytes > LEAST_FILE_BYTES) {
                new FreeMemory().require(bytes);
            }
            file = MemoryFile.create(ThreadLocalRandom.current().nextLong(), bytes);
            arena = Arena.ofShared();
            MemorySegment memory = file.map(arena);
            file.commit(memory);
            MemoryFile.prefault(memory);
            Chunk chunk = new Chunk(file, arena, memory.address(), bytes);
            chunks.put(chunk.address, chunk);
            return new Gap(chunk, chunk.address, bytes);
        } catch (YonderException refused) {
            if (arena != null) {
                arena.close();
            }
            if (file != null) {
                file.close();
            }
            return null;
        }
    }

    private synchronized void release(Gap block) {
        usedBytes -= block.bytes;
        survivingBytes = Math.min(survivingBytes, usedBytes);
        Gap gap = block;
        Map.Entry<Long, Gap> before = gapsByAddress.lowerEntry(gap.address);
        if (before != null && adjoin(before.getValue(), gap)) {
            gap = new Gap(gap.chunk, before.getKey(), remove(before.getValue()).bytes + gap.bytes);
        }
        Gap after = gapsByAddress.get(gap.address + gap.bytes);
        if (after != null && adjoin(gap, after)) {
            gap = new Gap(gap.chunk, gap.address, gap.bytes + remove(after).bytes);
        }
        if (gap.bytes < gap.chunk.bytes) {
            add(gap);
        } else {
            chunks.remove(gap.address);
            gap.chunk.arena.close();
            gap.chunk.file.close();
        }
    }

    private static boolean adjoin(Gap first, Gap second) {
        return first.chunk.address == second.chunk.address && first.address + first.bytes == second.address;
    }

    private void add(Gap gap) {
        gapsByAddress.put(gap.address, gap);
        gapsBySize.add(gap);
    }

    private Gap remove(Gap gap) {
        gapsByAddress.remove(gap.address);
        gapsBySize.remove(gap);
        return gap;
    }

    /** Tells where a part of a block lies, or gives null for other memory. */
    public synchronized @Nullable Origin originOf(MemorySegment memory) {
        Map.Entry<Long, Chunk> found = memory.isNative() ? chunks.floorEntry(memory.address()) : null;
        return found == null || memory.address() + memory.byteSize() > found.getKey() + found.getValue().bytes
                ? null
                : new Origin(this, found.getValue().file.handle(), memory.address() - found.getKey());
    }

    /** Never hands a block out again, since a process that was evicted may still write to it. */
    public synchronized void retire(MemorySegment block) {
        retired.add(block);
    }

    /** Gives the size of the memory files that are open. */
    public synchronized long heldBytes() {
        return chunks.values().stream().mapToLong(Chunk::bytes).sum();
    }
}

package dev.yonder.internal.protocol.rendezvous;

import dev.yonder.error.LimitExceededException;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.memory.FaultPoints;
import dev.yonder.internal.memory.FreeRanges;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.transport.SharedMemory;
import dev.yonder.internal.transport.SharedMemory.Region;
import dev.yonder.internal.transport.Transport;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * A rank's memory for transfers, which the ranks of its host can map. It grows by slabs, up to a cap, and keeps them until
 * the rank leaves, so a peer maps each only once. Thread-safe. Growing is slow, so {@link #take} is called with no lock.
 */
public final class BlockPool {
    private static final long FIRST_SLAB_BYTES = 4 << 20;
    private static final long LARGEST_STEP_BYTES = 64 << 20;
    public static final long ALIGNMENT_BYTES = 64;

    private final Engine engine;
    private final @Nullable SharedMemory shared;
    private final List<Slab> slabs = new CopyOnWriteArrayList<>();
    private final ReentrantLock growth = new ReentrantLock();
    private long slabBytes;

    BlockPool(Engine engine) {
        this.engine = engine;
        this.shared = engine.directory().transports().stream()
                .map(Transport::sharedMemory)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    /** Takes a block, with whatever it held before, or throws {@link LimitExceededException}. */
    public Block take(long bytes) {
        long most = engine.settings().number(Setting.BUFFER_POOL_BYTES);
        checkSize(bytes);
        Block block = fromSlabs(bytes);
        if (block != null) {
            return block;
        }
        growth.lock();
        try {
            engine.checkRunning();
            for (block = fromSlabs(bytes); block == null; block = fromSlabs(bytes)) {
                if (aligned(bytes) > most - slabBytes) {
                    throw full(bytes);
                }
                long step = Math.clamp(slabBytes, FIRST_SLAB_BYTES, LARGEST_STEP_BYTES);
                grow(Math.clamp(step, aligned(bytes), most - slabBytes));
            }
            return block;
        } finally {
            growth.unlock();
        }
    }

    /** Refuses a size that even the empty pool would not hold. */
    public void checkSize(long bytes) {
        if (bytes > engine.settings().number(Setting.BUFFER_POOL_BYTES)) {
            throw full(bytes);
        }
    }

    private @Nullable Block fromSlabs(long bytes) {
        for (Slab slab : slabs) {
            long offset = slab.free().take(aligned(bytes));
            if (offset != FreeRanges.NONE) {
                return new Block(slab.memory().asSlice(offset, bytes), slab.free(), offset);
            }
        }
        return null;
    }

    private static long aligned(long bytes) {
        return Math.max(1, Math.ceilDiv(bytes, ALIGNMENT_BYTES)) * ALIGNMENT_BYTES;
    }

    private void grow(long bytes) {
        FaultPoints.allocation();
        FreeRanges free = new FreeRanges(bytes);
        if (shared != null) {
            // It is never sealed: peers map it when they first need it.
            Region region = shared.create(bytes);
            slabs.add(new Slab(slabs.size(), region.memory(), region.handle(), free, region::close));
        } else {
            Arena arena = Arena.ofShared();
            slabs.add(new Slab(slabs.size(), arena.allocate(bytes, ALIGNMENT_BYTES), "", free, arena::close));
        }
        slabBytes += bytes;
    }

    private LimitExceededException full(long bytes) {
        return new LimitExceededException("the buffer pool of rank " + engine.rank() + " has no room for " + bytes
                + " more bytes within " + engine.settings().describe(Setting.BUFFER_POOL_BYTES));
    }

    public long allocatedBytes() {
        return slabs.stream().mapToLong(slab -> slab.memory().byteSize()).sum();
    }

    public long takenBytes() {
        return slabs.stream()
                .mapToLong(slab -> slab.memory().byteSize() - slab.free().freeBytes())
                .sum();
    }

    /** The slab that holds all of some memory, if one does. */
    @Nullable
    Slab slabOf(MemorySegment memory) {
        for (int i = 0; memory.isNative() && i < slabs.size(); i++) {
            Slab slab = slabs.get(i);
            long offset = memory.address() - slab.memory().address();
            if (offset >= 0 && offset <= slab.memory().byteSize() - memory.byteSize()) {
                return slab;
            }
        }
        return null;
    }

    void close() {
        growth.lock();
        try {
            slabs.forEach(slab -> slab.release().run());
        } finally {
            growth.unlock();
        }
    }

    record Slab(int number, MemorySegment memory, String handle, FreeRanges free, Runnable release) {}

    /** Memory that was taken, aligned to a cache line. It is given back once. */
    public record Block(MemorySegment memory, FreeRanges free, long offset) {
        public void giveBack() {
            free.giveBack(offset, aligned(memory.byteSize()));
        }
    }
}

package dev.yonder.internal.protocol.rendezvous;

import dev.yonder.error.YonderException;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.Frame;
import dev.yonder.internal.channel.FrameTable;
import dev.yonder.internal.channel.LongMap;
import dev.yonder.internal.channel.Peer;
import dev.yonder.internal.protocol.rendezvous.BlockPool.Slab;
import dev.yonder.internal.transport.SharedMemory;
import dev.yonder.internal.transport.SharedMemory.Region;
import java.lang.foreign.MemorySegment;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Lets the ranks of a host reach each other's {@link BlockPool}. Guarded by the engine lock.
 *
 * <p>A <em>place</em> is a position in a pool. It is encoded as a negative word, so that one field can hold a place or
 * an address:
 *
 * <pre>
 *  bit 0                 40            63
 *      +-----------------+-------------+---+
 *      | offset in slab  | slab number | 1 |
 *      +-----------------+-------------+---+
 * </pre>
 */
final class PoolMappings {
    static final long NO_PLACE = 0;

    private static final int SLAB = FrameTable.MESSAGE + 22;
    private static final int OFFSET_BITS = 40;

    private final BlockPool pool;
    private final Set<Long> announced = new HashSet<>();
    private final LongMap<Region> mapped = new LongMap<>();

    PoolMappings(Engine engine, BlockPool pool) {
        this.pool = pool;
        engine.frames().register(SLAB, this::map);
    }

    /** The place at which a peer can map this rank's memory, if it can. This may send the peer a frame. */
    long placeOf(MemorySegment memory, Peer peer) {
        Slab slab = pool.slabOf(memory);
        if (slab == null || peer.sharedMemory() == null) {
            return NO_PLACE;
        }
        if (announced.add(Frame.pair(peer.rank(), slab.number()))) {
            peer.post(SLAB, slab.handle(), slab.number());
        }
        long offset = memory.address() - slab.memory().address();
        return Long.MIN_VALUE | (long) slab.number() << OFFSET_BITS | offset;
    }

    /** Whether {@link #placeOf} would give a place. */
    boolean isMappable(MemorySegment memory, Peer peer) {
        return peer.sharedMemory() != null && pool.slabOf(memory) != null;
    }

    private void map(Frame frame) {
        SharedMemory shared = frame.peer().sharedMemory();
        if (shared == null) {
            throw frame.malformed("names memory of another host");
        }
        try {
            mapped.put(Frame.pair(frame.source(), (int) frame.word(0)), shared.map(frame.text()));
        } catch (YonderException unreachable) {
            // The slab's owner is gone, or this process has hit a limit. Transfers then stream, which reports the death
            // if there was one.
        }
    }

    /** A peer's memory at a place, or null if this is no place or its slab is not mapped here. */
    @Nullable
    MemorySegment at(int rank, long place, long bytes) {
        Region region =
                place < 0 ? mapped.get(Frame.pair(rank, (int) ((place & Long.MAX_VALUE) >> OFFSET_BITS))) : null;
        long offset = place & (1L << OFFSET_BITS) - 1;
        return region == null || offset > region.memory().byteSize() - bytes
                ? null
                : region.memory().asSlice(offset, bytes);
    }

    void close() {
        mapped.values().forEach(Region::close);
    }
}

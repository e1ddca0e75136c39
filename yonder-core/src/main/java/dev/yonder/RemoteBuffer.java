package dev.yonder;

import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.protocol.zerocopy.BufferDescriptor;
import dev.yonder.internal.protocol.zerocopy.Transfers;
import dev.yonder.internal.runtime.TeamState;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A {@link LocalBuffer}, as a holder of its descriptor sees it. It holds no resource. No method is collective, and all are
 * thread-safe. Transfers that are under way together are in no order, and {@link Team#quiesce} waits for them.
 *
 * <p>A transfer with a descriptor that is stale or was changed fails with {@code IllegalStateException}, and touches no
 * memory. If a get fails in mid-transfer, its destination holds undefined bytes.
 */
public final class RemoteBuffer {
    private final Engine engine;
    private final Transfers transfers;
    private final BufferDescriptor name;
    private final int owner;

    private RemoteBuffer(TeamState team, MemorySegment descriptor) {
        this.engine = team.rank().engine();
        this.transfers = team.rank().zeroCopy().transfers();
        this.name = BufferDescriptor.read(descriptor, engine.size());
        this.owner = team.members().teamRank(name.owner());
        if (owner < 0) {
            throw new IllegalArgumentException("the buffer's owner, job rank " + name.owner() + ", is not in the team");
        }
    }

    /** Reads a {@linkplain LocalBuffer#descriptor descriptor}, which is not kept. Sends nothing. */
    public static RemoteBuffer of(Team team, MemorySegment descriptor) {
        return new RemoteBuffer(team.state(), descriptor);
    }

    /** {@return the owner's rank in the team} */
    public int owner() {
        return owner;
    }

    /** {@return the buffer's size} */
    public long bytes() {
        return name.bytes();
    }

    /** Copies the whole buffer to the start of a destination that is large enough, and waits until it is there. */
    public void get(MemorySegment destination) {
        get(0, roomForAll(destination));
    }

    /** Fills a destination from an offset of the buffer, and waits until that is done. */
    public void get(long offset, MemorySegment destination) {
        transfers.get(name, offset, destination);
    }

    /** Like {@link #get(MemorySegment)} with no wait. It borrows the destination until the data has arrived. */
    public Request<@Nullable Void> getAsync(MemorySegment destination) {
        return getAsync(0, roomForAll(destination));
    }

    /** Like {@link #get(long, MemorySegment)} with no wait. It borrows the destination until the data has arrived. */
    public Request<@Nullable Void> getAsync(long offset, MemorySegment destination) {
        return Request.of(engine, transfers.getAsync(name, offset, destination));
    }

    /**
     * Copies a source to the start of the buffer, and waits until the source may be changed. The owner hears of the arrival
     * from {@link LocalBuffer#nextPut}.
     */
    public void put(MemorySegment source) {
        put(0, source);
    }

    /** Like {@link #put(MemorySegment)}, at an offset of the buffer. */
    public void put(long offset, MemorySegment source) {
        transfers.put(name, offset, source);
    }

    /** Like {@link #put(MemorySegment)} with no wait. It borrows the source until the request is over. */
    public Request<@Nullable Void> putAsync(MemorySegment source) {
        return putAsync(0, source);
    }

    /** Like {@link #put(long, MemorySegment)} with no wait. It borrows the source until the request is over. */
    public Request<@Nullable Void> putAsync(long offset, MemorySegment source) {
        return Request.of(engine, transfers.putAsync(name, offset, source));
    }

    private MemorySegment roomForAll(MemorySegment destination) {
        if (destination.byteSize() < name.bytes()) {
            throw new IndexOutOfBoundsException("the buffer of rank " + name.owner() + " has " + name.bytes()
                    + " bytes, but the destination has room for " + destination.byteSize());
        }
        return destination.asSlice(0, name.bytes());
    }
}

package dev.yonder.internal.message;

import dev.yonder.internal.channel.Peer;
import dev.yonder.internal.channel.Traffic;
import dev.yonder.internal.memory.Segments;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Joins small messages that follow each other to one rank, with one header word and size, into one frame. Both ends then pay
 * for framing and routing once. Guarded by the engine lock.
 */
public final class Burst {
    private final Traffic traffic;
    private @Nullable Peer peer;
    private int target;
    private long header;
    private long bytes;
    private long frameNumber;

    public Burst(Traffic traffic) {
        this.traffic = traffic;
    }

    /** Notes a message whose frame has just been packed. */
    public void begin(Peer to, long messageHeader, long messageBytes) {
        peer = to;
        target = to.rank();
        header = messageHeader;
        bytes = messageBytes;
        frameNumber = to.framesSent();
    }

    /** Adds a message to that frame, and tells whether it could. */
    public boolean add(int jobRank, long messageHeader, MemorySegment data) {
        Peer to = peer;
        if (to == null || jobRank != target || messageHeader != header || data.byteSize() != bytes) {
            return false;
        }
        long room = to.roomToRepeat(traffic, frameNumber, (int) bytes);
        if (room < 0) {
            return false;
        }
        Segments.copyIn(data, 0, to.packedMemory(), room, bytes);
        to.repeat(traffic, (int) bytes);
        return true;
    }
}

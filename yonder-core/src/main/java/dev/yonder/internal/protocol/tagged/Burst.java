package dev.yonder.internal.protocol.tagged;

import dev.yonder.internal.channel.Peer;
import dev.yonder.internal.memory.Segments;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Joins small messages that follow each other to one rank, with one tag and size, into one frame. Both ends then pay for
 * framing and routing once. Guarded by the engine lock.
 */
final class Burst {
    private @Nullable Peer peer;
    private int target;
    private int tag;
    private long bytes;
    private long frameNumber;

    /** Notes a message whose frame has just been packed. */
    void begin(Peer to, int messageTag, long messageBytes) {
        peer = to;
        target = to.rank();
        tag = messageTag;
        bytes = messageBytes;
        frameNumber = to.framesSent();
    }

    /** Adds a message to that frame, and tells whether it could. */
    boolean add(int jobRank, int messageTag, MemorySegment data, long messageBytes) {
        Peer to = peer;
        if (to == null || jobRank != target || messageTag != tag || messageBytes != bytes) {
            return false;
        }
        long room = to.roomToRepeat(frameNumber, (int) messageBytes);
        if (room < 0) {
            return false;
        }
        Segments.copyIn(data, 0, to.packedMemory(), room, messageBytes);
        to.repeat((int) messageBytes);
        return true;
    }
}

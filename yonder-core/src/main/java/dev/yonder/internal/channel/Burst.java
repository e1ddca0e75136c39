package dev.yonder.internal.channel;

import dev.yonder.internal.memory.Segments;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Joins small messages that follow each other to one rank, with one header word and size, into one frame with repeats. Both
 * ends then pay for framing and routing once. Guarded by the engine lock.
 */
public final class Burst {
    private final Engine engine;
    private final Traffic traffic;
    private @Nullable Peer peer;
    private @Nullable CreditFlow credits;
    private int target;
    private long header;
    private int bytes;
    private long frameNumber;
    private int repeatsLeft;

    public Burst(Engine engine, Traffic traffic) {
        this.engine = engine;
        this.traffic = traffic;
    }

    /**
     * Sends a message whose frame has just been packed, unless it is part of a burst. Not from within progress.
     *
     * @param joinable whether like messages may be added to its frame. Those that are counted or may be resent never are.
     */
    public void packed(Peer to, long messageHeader, long messageBytes, boolean joinable) {
        if (joinable) {
            begin(to, messageHeader, messageBytes);
        }
        boolean filledBatch = !to.hasBytesToWrite();
        if (filledBatch && to.isInBurst()) {
            engine.pollBetweenSends();
        }
        to.pushUnlessBurst();
    }

    private void begin(Peer to, long messageHeader, long messageBytes) {
        peer = to;
        credits = to.flow(traffic.code) instanceof CreditFlow flow ? flow : null;
        target = to.rank();
        header = messageHeader;
        bytes = (int) messageBytes;
        frameNumber = to.framesSent();
        repeatsLeft = engine.meter().watchesTransfers() ? 0 : Frame.MOST_REPEATS;
    }

    /** Adds a message to that frame, and tells whether it could. */
    public boolean add(int jobRank, long messageHeader, MemorySegment data) {
        Peer to = peer;
        CreditFlow flow = credits;
        if (to == null || flow == null || repeatsLeft == 0) {
            return false;
        }
        int cost = Frame.costOfRepeat(bytes);
        boolean alike = jobRank == target && messageHeader == header && data.byteSize() == bytes;
        long room = alike && flow.covers(cost) ? to.roomToExtend(frameNumber, bytes) : -1;
        if (room < 0) {
            return false;
        }
        Segments.copyIn(data, 0, to.packedMemory(), room, bytes);
        to.outbox().repeat(bytes);
        flow.spend(cost);
        repeatsLeft--;
        return true;
    }
}

package dev.yonder.internal.channel;

import dev.yonder.internal.memory.Detour;
import dev.yonder.internal.memory.Segments;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.ConstantBootstraps;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Joins small messages that follow each other to one rank, with one header word and size, into one frame with repeats. Both
 * ends then pay for framing and routing once.
 *
 * <p>The first message to join checks room, credit and the rank's state for all that may follow, which then only copy their
 * payloads and leave the counts {@link Unsettled}.
 */
public final class Burst implements Unsettled {
    private static final VarHandle STATE =
            ConstantBootstraps.fieldVarHandle(MethodHandles.lookup(), "state", VarHandle.class, Burst.class, int.class);
    private static final int ENDED = 0;
    private static final int GRANTED = 1;
    private static final int WRITING = 2;

    private final Engine engine;
    private final EngineLock lock;

    // The frame that may be joined.
    private @Nullable Sender sender;
    private @Nullable Peer peer;
    private @Nullable CreditFlow credits;
    private int target;
    private long header;
    private int bytes;
    private long frameNumber;

    // The grant. While it lasts, the state is the lock of these fields, since that is one load nearer than the
    // engine's.
    private volatile int state = ENDED;
    private MemorySegment memory = MemorySegment.NULL;
    private long cursor;
    private int granted;
    private int left;

    /** A protocol that sends bursts. Called under the engine lock. */
    public interface Sender {
        Traffic traffic();

        /** Whether a send has nothing to report or to wait for, apart from room. Only a holder of the lock may end that. */
        boolean isUntroubled();

        /** Hears that more messages have joined a frame. */
        default void joined(int rank, int messages) {}
    }

    Burst(Engine engine, EngineLock lock) {
        this.engine = engine;
        this.lock = lock;
    }

    /**
     * Sends a message whose frame has just been packed, unless it is part of a burst. Under the engine lock, and not from
     * within progress.
     *
     * @param teamRank the peer's rank in the team that the header belongs to
     * @param joinable whether like messages may be added to its frame. Those that are counted or may be resent never are.
     */
    public void packed(Sender by, Peer to, int teamRank, long messageHeader, long messageBytes, boolean joinable) {
        if (joinable && to.flow(by.traffic().code) instanceof CreditFlow flow) {
            sender = by;
            peer = to;
            credits = flow;
            target = teamRank;
            header = messageHeader;
            bytes = (int) messageBytes;
            frameNumber = to.framesSent();
        }
        boolean filledBatch = !to.hasBytesToWrite();
        if (filledBatch && to.isInBurst()) {
            engine.driver().pollBetweenSends();
        }
        to.pushUnlessBurst();
    }

    /** Adds a message to that frame, and tells whether it could. Called with no lock. */
    public boolean add(Sender by, int teamRank, long messageHeader, MemorySegment data) {
        if (state == GRANTED && STATE.compareAndSet(this, GRANTED, WRITING)) {
            try {
                if (left > 0 && isAlike(by, teamRank, messageHeader, data)) {
                    append(data);
                    return true;
                }
            } finally {
                // Partner of the compare-and-sets here and in settle.
                STATE.setRelease(this, GRANTED);
            }
        }
        return addFirst(by, teamRank, messageHeader, data, Detour.HOPS);
    }

    @SuppressWarnings("ReferenceEquality") // Senders are told apart by identity.
    private boolean isAlike(Sender by, int teamRank, long messageHeader, MemorySegment data) {
        return by == sender && teamRank == target && messageHeader == header && data.byteSize() == bytes;
    }

    private void append(MemorySegment data) {
        Segments.copyIn(data, 0, memory, cursor, bytes);
        cursor += bytes;
        left--;
    }

    private boolean addFirst(Sender by, int teamRank, long messageHeader, MemorySegment data, int hops) {
        if (hops > 0) {
            return addFirst(by, teamRank, messageHeader, data, hops - 1);
        }
        // With no lock this is a guess, which spares unlike messages a hold. A wrong no costs only a frame.
        if (!isAlike(by, teamRank, messageHeader, data)) {
            return false;
        }
        boolean added = false;
        engine.lock();
        try {
            if (isAlike(by, teamRank, messageHeader, data) && grant(by)) {
                append(data);
                added = true;
            }
            return added;
        } finally {
            if (added) {
                STATE.setRelease(this, GRANTED);
                // The frame was left to be written when it was packed, so there is nothing new to hand over.
                lock.unlockUnsettled(this);
            } else {
                engine.unlock();
            }
        }
    }

    private boolean grant(Sender by) {
        Peer to = peer;
        CreditFlow flow = credits;
        if (to == null || flow == null || !lock.isOutermost()) {
            return false;
        }
        cursor = to.roomToExtend(frameNumber, bytes);
        if (cursor < 0
                || !engine.isUntroubled()
                || !by.isUntroubled()
                || engine.meter().watchesTransfers()) {
            return false;
        }
        memory = to.packedMemory();
        granted = Math.min(to.repeatsThatFit(bytes), flow.credit() / Frame.costOfRepeat(bytes));
        left = granted;
        return left > 0;
    }

    @Override
    @SuppressWarnings("ThreadPriorityCheck") // The writer may need this very core to finish its one copy.
    public void settle() {
        while (!STATE.compareAndSet(this, GRANTED, ENDED)) {
            Thread.yield();
        }
        int messages = granted - left;
        Peer to = Objects.requireNonNull(peer);
        to.outbox().repeat(messages, bytes);
        Objects.requireNonNull(credits).spend(messages * Frame.costOfRepeat(bytes));
        Objects.requireNonNull(sender).joined(to.rank(), messages);
    }
}

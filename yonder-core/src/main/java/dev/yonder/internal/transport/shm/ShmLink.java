package dev.yonder.internal.transport.shm;

import dev.yonder.internal.transport.InPlaceReader;
import dev.yonder.internal.transport.InPlaceWriter;
import dev.yonder.internal.transport.Link;
import dev.yonder.internal.transport.Peers;
import dev.yonder.internal.transport.Receiver;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** All that a rank has of one peer: its inbox, our ring in that, and its ring in ours. */
final class ShmLink implements Link {
    private final int ownRank;
    private final int rank;
    /** Null if the peer's inbox could not be opened. */
    private final @Nullable Inbox inbox;

    private final String causeOfDeath;
    private @Nullable RingWriter writer;
    private @Nullable RingReader reader;
    private volatile @Nullable Boolean readsMemory;
    private boolean ended;
    private boolean dropped;

    ShmLink(int ownRank, int rank, @Nullable Inbox inbox, String causeOfDeath) {
        this.ownRank = ownRank;
        this.rank = rank;
        this.inbox = inbox;
        this.causeOfDeath = causeOfDeath;
    }

    @Override
    public long write(MemorySegment packed, long offset, long bytes) {
        RingWriter ring = writer != null ? writer : claim();
        return ring == null ? bytes : ring.write(packed, offset, bytes);
    }

    @Override
    public long write(
            MemorySegment packed,
            long offset,
            long bytes,
            MemorySegment payload,
            long payloadOffset,
            long payloadBytes) {
        if (!payload.scope().isAlive()) {
            throw new IllegalStateException("the payload's arena has been closed");
        }
        RingWriter ring = writer != null ? writer : claim();
        return ring == null
                ? bytes + payloadBytes
                : ring.write(packed, offset, bytes, payload, payloadOffset, payloadBytes);
    }

    @Override
    public @Nullable InPlaceWriter inPlaceWriter() {
        return writer;
    }

    @Override
    public @Nullable InPlaceReader inPlaceReader() {
        return reader;
    }

    @Override
    public void ring() {
        if (inbox != null) {
            inbox.doorbell().ring();
        }
    }

    @Override
    public boolean readsMemory() {
        Boolean known = readsMemory;
        if (known == null) {
            known = inbox != null && inbox.memory().canReadOwner();
            readsMemory = known;
        }
        return known;
    }

    @Override
    public boolean readMemory(long address, MemorySegment into) {
        return inbox != null && readsMemory() && inbox.memory().readOwner(address, into);
    }

    @Override
    public boolean hasEnded() {
        return inbox != null && inbox.hasFinished();
    }

    @Override
    public void abandon() {
        dropped = true;
        writer = null;
        if (reader != null) {
            reader.stop();
        }
    }

    /** Starts reading the ring that the peer has claimed in our inbox. */
    RingReader adopt(Inbox own, int slot, Receiver receiver) {
        RingReader adopted = own.reader(slot, receiver, inbox == null ? null : inbox.doorbell());
        if (dropped) {
            adopted.stop();
        }
        reader = adopted;
        return adopted;
    }

    boolean isOpen() {
        return !dropped;
    }

    boolean isPeerGone() {
        return !dropped && (inbox == null || !inbox.memory().isOwnerPresent());
    }

    /** Drops a peer that is gone, and whose ring has been drained since, and reports it unless it left in order. */
    void bury(Peers peers) {
        boolean left = inbox != null ? inbox.hasFinished() : reader != null && reader.hasEnded();
        if (!dropped) {
            abandon();
            if (!left) {
                peers.died(rank, causeOfDeath);
            }
        }
    }

    /** Ends our stream, and says whether the peer's has been read to its end. */
    boolean finish() {
        if (writer != null && !ended) {
            ended = true;
            writer.end();
        }
        return dropped || reader == null || (reader.hasEnded() && !reader.hasNext());
    }

    /** Gives null if the peer is gone. What is written to it then vanishes, so that nobody waits for room. */
    private @Nullable RingWriter claim() {
        if (inbox != null && !dropped) {
            writer = inbox.claim(ownRank);
        }
        return writer;
    }
}

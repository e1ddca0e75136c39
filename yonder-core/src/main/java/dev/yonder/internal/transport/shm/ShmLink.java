package dev.yonder.internal.transport.shm;

import dev.yonder.internal.memory.BufferPool;
import dev.yonder.internal.memory.PieceCopier;
import dev.yonder.internal.memory.RawMemory;
import dev.yonder.internal.transport.Link;
import dev.yonder.internal.transport.Peers;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The link to one peer: its mapped inbox, our ring in that inbox, and its ring in ours. */
final class ShmLink implements Link {
    /** Large transfers are cut so that the reader copies one piece out while the writer copies the next in. */
    private static final int LEAST_PIECE_BYTES = 16 << 10;

    /** Longer pieces pass fewer cache lines to and fro, but gain nothing above this size. */
    private static final int MOST_PIECE_BYTES = 64 << 10;

    /** The reader idles during the first piece and the writer during the last, so a transfer has at least so many long ones. */
    private static final int LEAST_PIECES = 8;

    /** The bytes that a piece leaves free for its header, when a small ring limits its size. */
    private static final int PIECE_HEADER_BYTES = 128;

    private final Inbox own;
    private final int rank;
    private final Peers peers;
    private final BufferPool pool;
    private final PieceCopier copier = new PieceCopier(true);

    /** Null until the peer's inbox is opened, and for good if it cannot be. */
    private volatile @Nullable Inbox inbox;

    private String causeOfDeath = "";

    /** Whether the inbox is still unopened for lack of a file descriptor. Nothing is sent or read meanwhile. */
    private boolean unopened = true;

    private @Nullable RingWriter writer;
    private int longestMessage;

    /** The last claimed message, if it is too large for the ring or the peer is gone. */
    private @Nullable Fragments apart;

    private @Nullable RingReader reader;
    private volatile @Nullable Boolean readsMemory;
    private boolean ended;
    private boolean dropped;

    ShmLink(Inbox own, int rank, Peers peers) {
        this.own = own;
        this.rank = rank;
        this.peers = peers;
        this.pool = peers.pool();
    }

    /**
     * Sets the peer's inbox, or null if it cannot be opened. The cause is what to report if the peer turns out to be
     * gone.
     */
    void open(@Nullable Inbox theirs, String cause) {
        inbox = theirs;
        causeOfDeath = cause;
        unopened = false;
    }

    boolean isUnopened() {
        return unopened;
    }

    @Override
    public long claim(int bytes) {
        RingWriter ring = writer;
        return ring != null && apart == null && bytes <= longestMessage ? ring.claim(bytes) : claimSlowly(bytes);
    }

    /** A message that is too large for the ring would be copied twice more. */
    @Override
    public boolean suitsWhole(int bytes) {
        return openRing() != null && bytes <= longestMessage;
    }

    private long claimSlowly(int bytes) {
        if (unopened && !dropped) {
            return NO_ROOM;
        }
        RingWriter ring = openRing();
        if (apart != null && apart.isCommitted()) {
            flush();
        } else {
            dropApart();
        }
        if (apart != null) {
            return NO_ROOM;
        }
        if (ring != null && bytes <= longestMessage) {
            return ring.claim(bytes);
        }
        apart = new Fragments(pool.take(bytes), bytes);
        return apart.buffer.offset();
    }

    /** Gives null if the peer is gone. */
    private @Nullable RingWriter openRing() {
        if (writer == null && inbox != null && !dropped) {
            writer = inbox.claim(own);
            longestMessage = writer.longestMessage();
        }
        return writer;
    }

    @Override
    public RawMemory buffer() {
        return apart == null ? Objects.requireNonNull(writer).records : apart.buffer.memory();
    }

    @Override
    public void commit(int id, int bytes) {
        if (writer == null) {
            dropApart();
        } else if (apart == null) {
            writer.commit(id, bytes);
        } else {
            apart.commit(id);
        }
    }

    @Override
    public boolean flush() {
        RingWriter ring = writer;
        if (ring == null) {
            return false;
        }
        boolean wrote = apart != null && writeApart(apart, ring);
        return ring.flush() || wrote;
    }

    private boolean writeApart(Fragments message, RingWriter ring) {
        boolean wrote = message.isCommitted() && message.writeTo(ring);
        if (message.isSent()) {
            dropApart();
        }
        return wrote;
    }

    private void dropApart() {
        if (apart != null) {
            pool.giveBack(apart.buffer);
            apart = null;
        }
    }

    @Override
    public boolean hasUnsent() {
        return writer != null && (writer.hasUnsent() || (apart != null && apart.isCommitted()));
    }

    @Override
    public int pieceBytes(long transferBytes) {
        if (openRing() == null) {
            return LEAST_PIECE_BYTES;
        }
        long share = Long.highestOneBit(Math.min(transferBytes, longestMessage) / LEAST_PIECES);
        return Math.min(Math.clamp(share, LEAST_PIECE_BYTES, MOST_PIECE_BYTES), longestMessage - PIECE_HEADER_BYTES);
    }

    @Override
    public void fillPiece(long offset, Object source, long sourceOffset, int bytes) {
        copier.copy(buffer(), offset, source, sourceOffset, bytes);
    }

    @Override
    public void ring() {
        if (inbox != null && !dropped) {
            inbox.doorbell().ring();
        }
    }

    @Override
    public boolean readsMemory() {
        Boolean known = readsMemory;
        if (known == null && inbox != null) {
            known = inbox.memory().canReadOwner();
            readsMemory = known;
        }
        return known != null && known;
    }

    @Override
    public boolean readMemory(long address, MemorySegment into) {
        return inbox != null && readsMemory() && inbox.memory().readOwner(address, into);
    }

    @Override
    public boolean hasEnded() {
        return inbox != null && inbox.hasFinished();
    }

    /**
     * Marks our ring as given up, because the peer may only be paused and must not wait for this rank when it resumes.
     */
    @Override
    public void abandon() {
        if (writer != null && !ended) {
            writer.giveUp();
        }
        drop();
    }

    /** Stops all use of the rings, so that both inboxes can be unmapped. */
    void drop() {
        dropped = true;
        writer = null;
        copier.close();
        dropApart();
        if (reader != null) {
            reader.stop();
        }
    }

    /** Starts reading the ring that the peer has claimed in our inbox. */
    RingReader adopt(int slot) {
        Fragments.Joiner joiner = new Fragments.Joiner(pool, peers.largestMessage());
        RingReader adopted = own.reader(slot, peers.receiver(rank), joiner, inbox == null ? null : inbox.doorbell());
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
        return !dropped
                && !unopened
                && (inbox == null || hasGivenUp() || !inbox.memory().isOwnerPresent());
    }

    private boolean hasGivenUp() {
        return reader != null && reader.isGivenUp();
    }

    /** Hands over the last messages of a peer that is gone, and reports it unless it left in order. */
    void drainAndReportDeath() {
        while (reader != null && reader.hasNext()) {
            reader.read();
        }
        boolean left = inbox != null ? inbox.hasFinished() : reader != null && reader.hasEnded();
        if (!dropped) {
            drop();
            if (hasGivenUp()) {
                peers.died(rank, "is out of reach (it takes this rank for dead)");
            } else if (!left) {
                peers.died(rank, causeOfDeath);
            }
        }
    }

    /** Ends our ring, and says whether the peer's has been read to its end. */
    boolean finish() {
        if (writer != null && !ended) {
            ended = true;
            writer.end();
        }
        return dropped || (reader == null ? !unopened : reader.hasEnded() && !reader.hasNext());
    }
}

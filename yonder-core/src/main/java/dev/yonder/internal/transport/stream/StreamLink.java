package dev.yonder.internal.transport.stream;

import dev.yonder.internal.memory.BufferPool;
import dev.yonder.internal.memory.BufferPool.Buffer;
import dev.yonder.internal.memory.Loan;
import dev.yonder.internal.memory.RawMemory;
import dev.yonder.internal.transport.GatheringLink;
import dev.yonder.internal.transport.Peers;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A link over a byte stream. It holds a send buffer of packed messages, followed by at most one payload that is sent in
 * place.
 */
final class StreamLink implements GatheringLink {
    private static final int FIRST_BUFFER_BYTES = 1 << 9;

    /** A write of this size costs little more than its bytes. */
    private static final int BATCH_BYTES = 1 << 16;

    /** A whole message is copied once more at each end than a piece. Above this size, that costs more than a further send. */
    private static final int LONGEST_WHOLE_BYTES = 49 << 10;

    private static final long GONE = -1;

    private final ByteStream stream;
    private final int rank;
    private final Peers peers;
    private final BufferPool pool;
    private final int mostBytes;
    private final Runnable detach = this::detach;

    // Offsets in the buffer's chunk.
    private @Nullable Buffer buffer;
    private long sent;
    private long packed;
    private long limit;

    /** Where the last message starts, or {@link #GONE} once it has left or moved. */
    private long lastMessage = GONE;

    private @Nullable Loan attached;
    private long attachedOffset;
    private long attachedEnd;

    StreamLink(ByteStream stream, int rank, Peers peers) {
        this.stream = stream;
        this.rank = rank;
        this.peers = peers;
        this.pool = peers.pool();
        this.mostBytes = peers.sendBufferBytes();
    }

    @Override
    public long claim(int bytes) {
        int room = MessagePrefix.BYTES + bytes;
        return (packed + room <= limit && attached == null) || makeRoom(room) ? packed + MessagePrefix.BYTES : NO_ROOM;
    }

    @Override
    public boolean suitsWhole(int bytes) {
        return bytes <= Math.min(LONGEST_WHOLE_BYTES, mostBytes - MessagePrefix.BYTES);
    }

    @Override
    public RawMemory buffer() {
        return Objects.requireNonNull(buffer).memory();
    }

    @Override
    public void commit(int id, int bytes) {
        buffer().putLong(packed, MessagePrefix.whole(id, bytes));
        lastMessage = packed;
        packed += MessagePrefix.BYTES + bytes;
        if (packed - sent >= BATCH_BYTES) {
            flush();
        }
    }

    @Override
    public void commit(int id, int headerBytes, Loan payload, long payloadOffset, int payloadBytes) {
        payload.beforeRecall(detach);
        buffer().putLong(packed, MessagePrefix.apart(id, headerBytes, payloadBytes));
        lastMessage = GONE;
        packed += MessagePrefix.BYTES + headerBytes;
        attached = payload;
        attachedOffset = payloadOffset;
        attachedEnd = payloadOffset + payloadBytes;
    }

    @Override
    public long claimExtension(int bytes, int longest) {
        long end = packed + bytes;
        return lastMessage >= sent && end <= limit && end - lastMessage <= Math.min(longest, BATCH_BYTES)
                ? packed
                : NO_ROOM;
    }

    @Override
    public void commitExtension(int bytes) {
        RawMemory memory = buffer();
        memory.putLong(lastMessage, memory.getLong(lastMessage) + MessagePrefix.whole(0, bytes));
        packed += bytes;
    }

    @Override
    public boolean flush() {
        Buffer from = buffer;
        if (from == null || !hasUnsent()) {
            return false;
        }
        long taken = attached == null
                ? stream.write(from.memory(), sent, packed - sent)
                : writeWith(from.memory(), attached);
        long ofPacked = Math.min(taken, packed - sent);
        sent += ofPacked;
        attachedOffset += taken - ofPacked;
        if (attached != null && attachedOffset == attachedEnd) {
            forgetAttached();
        }
        if (sent == packed) {
            sent = from.offset();
            packed = sent;
            lastMessage = GONE;
        }
        return taken > 0;
    }

    private long writeWith(RawMemory chunk, Loan payload) {
        try {
            if (payload.holds()) {
                long rest = attachedEnd - attachedOffset;
                return payload.isPinnable()
                        ? stream.writeSteady(chunk, sent, packed - sent, payload.memory(), attachedOffset, rest)
                        : stream.write(chunk, sent, packed - sent, payload.memory(), attachedOffset, rest);
            }
        } catch (IllegalStateException e) {
            if (payload.holds()) {
                throw e;
            }
        }
        detach();
        return writeWith(chunk, Objects.requireNonNull(attached));
    }

    /**
     * Copies the unsent rest of a payload whose loan ends. Its length is on the wire already, so the rest must still be
     * sent.
     */
    private void detach() {
        Loan payload = Objects.requireNonNull(attached);
        Loan rest;
        try {
            rest = Loan.of(Loan.onHeap(attachedEnd - attachedOffset));
        } catch (OutOfMemoryError e) {
            // The peer must not take other bytes for the rest.
            abandon();
            peers.died(rank, "was cut off, since the heap had no room for the rest of a message to it");
            throw e;
        }
        if (payload.holds()) {
            try {
                MemorySegment.copy(payload.memory(), attachedOffset, rest.memory(), 0, rest.bytes());
            } catch (IllegalStateException closedMeanwhile) {
                rest.memory().fill((byte) 0);
            }
        }
        forgetAttached();
        attached = rest;
        attachedOffset = 0;
        attachedEnd = rest.bytes();
    }

    private void forgetAttached() {
        if (attached != null) {
            attached.forget(detach);
            attached = null;
        }
    }

    private boolean makeRoom(int bytes) {
        if (attached != null || packed - sent + bytes > mostBytes) {
            flush();
        }
        long unsent = packed - sent;
        if (attached != null || unsent + bytes > mostBytes) {
            return false;
        }
        if (packed + bytes <= limit) {
            return true;
        }
        if (buffer != null && buffer.capacity() >= mostBytes && unsent > mostBytes / 2) {
            // Compacting a mostly full buffer frees little, and would cost quadratic time on a slow stream.
            flush();
            return packed + bytes <= limit;
        }
        moveTo(pool.take(Math.clamp(2 * (unsent + bytes), FIRST_BUFFER_BYTES, mostBytes)));
        return true;
    }

    private void moveTo(Buffer next) {
        long unsent = packed - sent;
        if (buffer != null) {
            next.memory().copyFrom(next.offset(), buffer.memory(), sent, unsent);
        }
        giveBufferBack();
        buffer = next;
        sent = next.offset();
        packed = sent + unsent;
        limit = sent + next.capacity();
    }

    private void giveBufferBack() {
        if (buffer != null) {
            pool.giveBack(buffer);
        }
        buffer = null;
        lastMessage = GONE;
        sent = 0;
        packed = 0;
        limit = 0;
    }

    @Override
    public boolean hasUnsent() {
        return sent != packed || attached != null;
    }

    @Override
    public boolean sends(Loan payload) {
        return attached == payload;
    }

    @Override
    public boolean readsPayload() {
        return stream.readsPayload();
    }

    @Override
    public int pieceBytes(long transferBytes) {
        return MessagePrefix.PIECE_BYTES;
    }

    @Override
    public void trim() {
        if (!hasUnsent()) {
            giveBufferBack();
        }
    }

    @Override
    public boolean hasEnded() {
        return stream.hasEnded();
    }

    @Override
    public void abandon() {
        forgetAttached();
        giveBufferBack();
        stream.abandon();
    }
}

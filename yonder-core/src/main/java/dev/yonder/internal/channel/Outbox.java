package dev.yonder.internal.channel;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.yonder.internal.memory.BufferPool;
import dev.yonder.internal.memory.BufferPool.Buffer;
import dev.yonder.internal.memory.Detour;
import dev.yonder.internal.memory.Loan;
import dev.yonder.internal.memory.Segments;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.transport.Link;
import org.jspecify.annotations.Nullable;

/** The bytes that are next on one peer's link: packed frames, and behind them at most one payload left in its place. */
final class Outbox extends FrameWriter {
    private static final int FIRST_BYTES = 1 << 9;
    private static final long GONE = -1;

    private final Peer peer;
    private final BufferPool pool;
    private final int mostBytes;
    private @Nullable Buffer buffer;
    private long sent;
    private long packed;
    private long limit;
    /** Where the last frame starts, or {@link #GONE} once it has left or moved. */
    private long lastFrame = GONE;

    private long lastPrefix;

    private @Nullable Loan attached;
    private long attachedOffset;
    private long attachedEnd;

    Outbox(Engine engine, Peer peer) {
        this.peer = peer;
        this.pool = engine.pool();
        this.mostBytes = engine.settings().integer(Setting.PACK_BYTES);
    }

    boolean isEmpty() {
        return sent == packed && attached == null;
    }

    boolean sends(Loan payload) {
        return attached == payload;
    }

    long packedBytes() {
        return packed - sent;
    }

    /** Makes sure that so many bytes can be packed, if need be by writing to the link. */
    boolean makeRoom(int bytes) {
        return (packed + bytes <= limit && attached == null) || enlargeOrFlush(bytes);
    }

    void open(long framePrefix) {
        open(packed, framePrefix);
    }

    @Override
    public void end() {
        lastFrame = packed;
        lastPrefix = prefix;
        packed = cursor;
        peer.packed(prefix, memory, lastFrame);
    }

    /** Makes room behind the last frame's payload, if none of that frame has left. Gives where, or -1. */
    long roomToExtend(int bytes, int largestPayload) {
        boolean fits = packed + bytes <= limit && Frame.payloadBytes(lastPrefix) + bytes <= largestPayload;
        return fits && lastFrame >= sent ? packed : -1;
    }

    /** Adds the bytes that were written into {@link #roomToExtend} to the last frame. */
    void extend(int bytes) {
        lastPrefix = Frame.lengthened(lastPrefix, bytes);
        Segments.known(memory).set(JAVA_LONG_UNALIGNED, lastFrame, lastPrefix);
        packed += bytes;
    }

    /** How many more payloads of this size the last frame has room for. */
    int repeatsThatFit(int bytes, int largestPayload) {
        long room = Math.min(limit - packed, largestPayload - Frame.payloadBytes(lastPrefix));
        return (int) Math.min(Frame.MOST_REPEATS - Frame.repeats(lastPrefix), room / Math.max(1, bytes));
    }

    /** Like {@link #extend}, for payloads of their own, each of this size. */
    void repeat(int payloads, int bytes) {
        lastPrefix = Frame.repeated(lastPrefix, payloads, bytes);
        Segments.known(memory).set(JAVA_LONG_UNALIGNED, lastFrame, lastPrefix);
        packed += (long) payloads * bytes;
    }

    /** Commits a frame of which only the header was written, with this as its payload. */
    void endWith(Loan payload, long offset, long bytes) {
        attached = payload;
        attachedOffset = offset;
        attachedEnd = offset + bytes;
        end();
    }

    /**
     * Stops using a loan that is about to end. The frame's length is on the wire already, so the rest is sent from a
     * copy; or as zeros if its arena has been closed, which its sender reports as a failure.
     */
    void detach(Loan payload) {
        if (attached != payload) {
            return;
        }
        Loan rest = Loan.allocate(attachedEnd - attachedOffset);
        if (payload.holds()) {
            try {
                Segments.copyApart(payload.memory(), attachedOffset, rest.memory(), 0, rest.bytes());
            } catch (IllegalStateException closedMeanwhile) {
                rest.memory().fill((byte) 0);
            }
        }
        attached = rest;
        attachedOffset = 0;
        attachedEnd = rest.bytes();
    }

    /** Writes what the link takes, and tells whether it took anything. */
    boolean flush() {
        return !isEmpty() && write(Detour.HOPS);
    }

    private boolean write(int hops) {
        if (hops > 0) {
            return write(hops - 1);
        }
        Link link = peer.link();
        long taken = attached == null ? link.write(memory, sent, packed - sent) : writeWith(link, attached);
        long fromPacked = Math.min(taken, packed - sent);
        sent += fromPacked;
        if (attached != null) {
            attachedOffset += taken - fromPacked;
            if (attachedOffset == attachedEnd) {
                attached = null;
            }
        }
        if (sent == packed && buffer != null) {
            sent = buffer.offset();
            packed = sent;
            lastFrame = GONE;
        }
        return taken > 0;
    }

    private long writeWith(Link link, Loan payload) {
        try {
            if (payload.holds()) {
                long rest = attachedEnd - attachedOffset;
                return payload.isPatient()
                        ? link.writeSteady(memory, sent, packed - sent, payload.memory(), attachedOffset, rest)
                        : link.write(memory, sent, packed - sent, payload.memory(), attachedOffset, rest);
            }
        } catch (IllegalStateException e) {
            if (payload.holds()) {
                throw e;
            }
        }
        detach(payload);
        return attached == null ? 0 : writeWith(link, attached);
    }

    private boolean enlargeOrFlush(int bytes) {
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
            // Moving much to gain little would make a slow link cost quadratic time.
            flush();
            return packed + bytes <= limit;
        }
        moveTo(pool.take(Math.clamp(2 * (unsent + bytes), FIRST_BYTES, mostBytes)));
        return true;
    }

    private void moveTo(Buffer next) {
        long unsent = packed - sent;
        Segments.copyApart(memory, sent, next.chunk(), next.offset(), unsent);
        discardPacked();
        buffer = next;
        memory = next.chunk();
        sent = next.offset();
        packed = sent + unsent;
        limit = sent + next.capacity();
    }

    /** Drops everything and gives the buffer back. */
    void clear() {
        attached = null;
        discardPacked();
    }

    private void discardPacked() {
        if (buffer != null) {
            pool.giveBack(buffer);
        }
        buffer = null;
        lastFrame = GONE;
        sent = 0;
        packed = 0;
        limit = 0;
    }
}

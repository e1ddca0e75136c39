package dev.yonder.internal.channel;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.yonder.internal.channel.FrameTable.BulkHandler;
import dev.yonder.internal.channel.FrameTable.Handler;
import dev.yonder.internal.memory.BufferPool.Buffer;
import dev.yonder.internal.memory.Loan;
import dev.yonder.internal.memory.Segments;
import dev.yonder.internal.transport.Receiver;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Cuts one peer's stream into frames. Whole frames are handled where they lie; only a cut one is copied. */
final class FrameReader implements Receiver {
    private final Engine engine;
    private final FrameTable table;
    private final Peer peer;
    private final Frame frame;
    private final int largestPayload;

    /** The start of a cut frame, or the head of the bulk piece that is arriving. */
    private @Nullable Buffer held;

    private int heldBytes;
    private @Nullable BulkHandler placing;
    private @Nullable Loan place;
    private long placeOffset;
    private long placeRemaining;

    FrameReader(Engine engine, Peer peer) {
        this.engine = engine;
        this.table = engine.frames();
        this.peer = peer;
        this.frame = new Frame(peer);
        this.largestPayload = engine.largestPayload();
    }

    @Override
    public void receive(MemorySegment bytes, long offset, long length) {
        long end = offset + length;
        long at = offset;
        try {
            while (at < end && !peer.isDead()) {
                at = held == null ? readInPlace(bytes, at, end) : resume(held, bytes, at, end);
            }
        } catch (RuntimeException | Error e) {
            giveUp(e);
        }
    }

    boolean isBetweenFrames() {
        return held == null;
    }

    private long readInPlace(MemorySegment bytes, long at, long end) {
        if (end - at >= Frame.PREFIX_BYTES) {
            long prefix = bytes.get(JAVA_LONG_UNALIGNED, at);
            Handler handler = table.handler(Frame.type(prefix));
            if (handler != null) {
                int frameBytes = checkedBytes(prefix, largestPayload);
                if (end - at >= frameBytes) {
                    handle(handler, bytes, at, prefix);
                    return at + frameBytes;
                }
            }
        }
        held = engine.pool().take(Frame.PREFIX_BYTES);
        heldBytes = 0;
        return at;
    }

    private int checkedBytes(long prefix, int payloadLimit) {
        if (Frame.words(prefix) > Frame.MOST_WORDS
                || Integer.compareUnsigned(Frame.payloadBytes(prefix), payloadLimit) > 0
                || (Frame.repeats(prefix) != 0 && Frame.traffic(prefix) < Traffic.HANDLER.code)
                || Frame.traffic(prefix) >= Traffic.COUNT) {
            throw new MalformedFrameException(peer.rank(), prefix, "has the bad prefix " + Long.toHexString(prefix));
        }
        return Frame.bytes(prefix);
    }

    private void handle(Handler handler, MemorySegment bytes, long at, long prefix) {
        frame.wrap(bytes, at, prefix);
        int traffic = Frame.traffic(prefix);
        if (traffic < Traffic.FIRST_METERED || peer.flow(traffic).admit(frame)) {
            handler.handle(frame);
        }
    }

    private long resume(Buffer start, MemorySegment bytes, long from, long end) {
        if (placing != null) {
            long count = Math.min(placeRemaining, end - from);
            if (place != null) {
                place.write(placeOffset, bytes, from, count);
            }
            advance(count);
            return from + count;
        }
        long at = hold(start, Frame.PREFIX_BYTES, bytes, from, end);
        if (heldBytes < Frame.PREFIX_BYTES) {
            return at;
        }
        long prefix = start.chunk().get(JAVA_LONG_UNALIGNED, start.offset());
        Handler handler = table.handler(Frame.type(prefix));
        checkedBytes(prefix, handler != null ? largestPayload : BulkSend.PIECE_BYTES);
        int wanted = handler != null ? Frame.bytes(prefix) : Frame.headBytes(prefix);
        Buffer whole = start.capacity() >= wanted ? start : enlarge(start, wanted);
        at = hold(whole, wanted, bytes, at, end);
        if (heldBytes == wanted && handler != null) {
            handle(handler, whole.chunk(), whole.offset(), prefix);
            dropHeld();
        } else if (heldBytes == wanted) {
            beginPiece(whole, prefix);
        }
        return at;
    }

    private long hold(Buffer buffer, int wanted, MemorySegment bytes, long at, long end) {
        int count = Math.clamp(end - at, 0, Math.max(0, wanted - heldBytes));
        Segments.copyApart(bytes, at, buffer.chunk(), buffer.offset() + heldBytes, count);
        heldBytes += count;
        return at + count;
    }

    private Buffer enlarge(Buffer small, int bytes) {
        Buffer large = engine.pool().take(bytes);
        Segments.copyApart(small.chunk(), small.offset(), large.chunk(), large.offset(), heldBytes);
        engine.pool().giveBack(small);
        held = large;
        return large;
    }

    private void dropHeld() {
        if (held != null) {
            engine.pool().giveBack(held);
            held = null;
        }
    }

    private void beginPiece(Buffer head, long prefix) {
        frame.wrap(head.chunk(), head.offset(), prefix);
        BulkHandler handler = table.bulkHandler(Frame.type(prefix));
        if (handler == null) {
            throw frame.malformed("is of no known type");
        }
        placeOffset = frame.word(0);
        placeRemaining = frame.payloadBytes();
        Loan destination = handler.place(frame);
        if (destination != null && (placeOffset < 0 || placeOffset > destination.bytes() - placeRemaining)) {
            throw frame.malformed(
                    "places " + placeRemaining + " bytes at " + placeOffset + " of " + destination.bytes());
        }
        place = destination;
        placing = handler;
        advance(0);
    }

    private void advance(long count) {
        placeOffset += count;
        placeRemaining -= count;
        BulkHandler handler = placing;
        if (placeRemaining == 0 && handler != null) {
            Loan filled = place;
            placing = null;
            place = null;
            handler.landed(frame, filled);
            dropHeld();
        }
    }

    @Override
    public @Nullable MemorySegment placement() {
        if (place == null || peer.isDead() || !place.holds() || !place.memory().isNative()) {
            return null;
        }
        return place.memory().asSlice(placeOffset, placeRemaining);
    }

    @Override
    public void placed(long bytes) {
        try {
            advance(bytes);
        } catch (RuntimeException | Error e) {
            giveUp(e);
        }
    }

    /** The stream's position is lost, so nothing more from this peer can be trusted. */
    private void giveUp(Throwable cause) {
        engine.fail(cause);
        peer.bury();
    }
}

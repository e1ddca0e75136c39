package dev.yonder.internal.channel;

import dev.yonder.internal.channel.FrameTable.BulkHandler;
import dev.yonder.internal.channel.FrameTable.Handler;
import dev.yonder.internal.memory.Loan;
import dev.yonder.internal.memory.RawMemory;
import dev.yonder.internal.transport.Receiver;
import org.jspecify.annotations.Nullable;

/** Checks each message of one peer, and hands it to the handler of its frame type where it lies. */
final class FrameReceiver implements Receiver {
    private final Engine engine;
    private final ProgressDriver driver;
    private final FrameTable table;
    private final Peer peer;
    private final Frame frame;
    private final int largestPayload;
    private long framesHandled;

    // These fields describe the bulk piece whose payload is arriving.
    private @Nullable BulkHandler placing;
    private @Nullable Loan place;
    private long placeOffset;

    FrameReceiver(Engine engine, Peer peer) {
        this.engine = engine;
        this.driver = engine.driver();
        this.table = engine.frames();
        this.peer = peer;
        this.frame = new Frame(peer);
        this.largestPayload = engine.largestWholePayload();
    }

    @Override
    public boolean receive(int id, RawMemory memory, long offset, int bytes) {
        if (peer.isDead()) {
            return true;
        }
        try {
            wrap(id, memory, offset, bytes);
            Handler handler = table.handler(Frame.type(id));
            int traffic = Frame.traffic(id);
            if (handler == null) {
                receivePiece(id, memory);
            } else if (frame.payloadBytes() > largestPayload) {
                throw frame.malformed("has a payload of " + frame.payloadBytes() + " bytes");
            } else if (traffic < Traffic.FIRST_METERED || peer.flow(traffic).admit(frame)) {
                frame.serial = ++framesHandled;
                handler.handle(frame);
                frame.serial = 0;
            }
        } catch (RuntimeException | Error e) {
            giveUp(e);
        }
        return driver.wantsMore();
    }

    private void wrap(int id, RawMemory memory, long offset, int bytes) {
        frame.wrap(id, memory, offset, bytes);
        if (frame.words() > Frame.MOST_WORDS || frame.payloadBytes() < 0 || Frame.traffic(id) >= Traffic.COUNT) {
            throw frame.malformed("has the bad id " + Integer.toHexString(id) + " for " + bytes + " bytes");
        }
    }

    boolean isHandling(long serial) {
        return frame.serial == serial;
    }

    private void receivePiece(int id, RawMemory memory) {
        Loan destination = beginPiece(id);
        if (destination != null) {
            destination.write(placeOffset, memory, frame.payloadOffset(), frame.payloadBytes());
        }
        endPiece();
    }

    @Override
    public @Nullable Placement place(int id, RawMemory memory, long offset, int headerBytes, int payloadBytes) {
        if (peer.isDead()) {
            return null;
        }
        try {
            wrap(id, memory, offset, headerBytes + payloadBytes);
            if (frame.payloadBytes() != payloadBytes) {
                throw frame.malformed("has a header of " + headerBytes + " bytes");
            }
            Loan destination = beginPiece(id);
            return destination == null ? null : new Placement(destination, placeOffset);
        } catch (RuntimeException | Error e) {
            giveUp(e);
            return null;
        }
    }

    @Override
    public void placed() {
        try {
            endPiece();
        } catch (RuntimeException | Error e) {
            giveUp(e);
        }
    }

    private @Nullable Loan beginPiece(int id) {
        BulkHandler handler = table.bulkHandler(Frame.type(id));
        if (handler == null) {
            throw frame.malformed("is of no known type");
        }
        Loan destination = handler.place(frame);
        long offset = destination == null ? 0 : handler.offset(frame, destination);
        if (destination != null && (offset < 0 || offset > destination.bytes() - frame.payloadBytes())) {
            throw frame.malformed(
                    "places " + frame.payloadBytes() + " bytes at " + offset + " of " + destination.bytes());
        }
        placing = handler;
        place = destination;
        placeOffset = offset;
        return destination;
    }

    private void endPiece() {
        BulkHandler handler = placing;
        Loan filled = place;
        placing = null;
        place = null;
        if (handler != null && !peer.isDead()) {
            handler.landed(frame, filled);
        }
    }

    @Override
    public void garbled(String fault) {
        if (!peer.isDead()) {
            giveUp(new MalformedFrameException("the stream", peer.rank(), fault));
        }
    }

    /** Fails the job. A frame was lost or only partly handled, so nothing more from this peer can be trusted. */
    private void giveUp(Throwable cause) {
        engine.fail(cause);
        peer.markDead();
    }
}

package dev.yonder.internal.channel;

import dev.yonder.internal.memory.Loan;

/**
 * Sends a range of lent memory, of any size, from its own place to the place that a {@link FrameTable.BulkHandler} names.
 * It is cut into pieces so that other kinds of traffic get between. In {@link #written}, the source is free again, and
 * it was sent whole if its loan still holds.
 */
public abstract class BulkSend implements Outgoing {
    static final int PIECE_BYTES = 1 << 20;

    private final Traffic traffic;
    private final int type;
    private final long[] header;
    private final Loan source;
    private long end;
    private long offset;

    /**
     * Describes the send; {@link Peer#enqueue} starts it.
     *
     * @param traffic a kind that is not metered
     * @param header of every piece; word 0 is the offset at the destination, and is advanced from piece to piece
     */
    protected BulkSend(Traffic traffic, int type, Loan source, long offset, long bytes, long... header) {
        this.traffic = traffic;
        this.type = type;
        this.header = header;
        this.source = source;
        this.offset = offset;
        this.end = offset + bytes;
    }

    /** Whether the link is at work on the source's own memory, which only a {@linkplain Loan#isPatient patient} loan allows. */
    public final boolean isReadInPlace(Peer peer) {
        return peer.outbox().sends(source) && peer.link().readsPayload();
    }

    /** Begins no further piece. */
    public final void stopShort() {
        end = offset;
    }

    @Override
    public final boolean writeTo(Peer peer) {
        Outbox outbox = peer.outbox();
        if (offset < end && source.holds()) {
            int bytes = (int) Math.min(end - offset, PIECE_BYTES);
            long prefix = Frame.prefix(traffic, type, header.length, bytes);
            FrameWriter piece = peer.begin(prefix, Frame.headBytes(prefix));
            if (piece == null) {
                return false;
            }
            for (long word : header) {
                piece.word(word);
            }
            outbox.endWith(source, offset, bytes);
            outbox.flush();
            header[0] += bytes;
            offset += bytes;
        }
        return (offset == end || !source.holds()) && !outbox.sends(source);
    }
}

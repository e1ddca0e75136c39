package dev.yonder.internal.channel;

import dev.yonder.internal.memory.Loan;
import dev.yonder.internal.transport.GatheringLink;
import dev.yonder.internal.transport.Link;

/**
 * Sends a range of lent memory, of any size, to the destination that the receiver's {@link FrameTable.BulkHandler}
 * names. The range is cut into pieces, so that other traffic can be interleaved and the receiver can copy one piece out
 * while the sender copies the next in. When {@link #written} runs the source is free again, and it was sent completely
 * if its loan still holds.
 */
public abstract class BulkSend implements Outgoing {
    /** After copying this much, the rank reads what has arrived and may free the lock. */
    private static final int BYTES_PER_TURN = 64 << 10;

    private final int id;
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
        this.id = Frame.id(traffic, type, header.length);
        this.header = header;
        this.source = source;
        this.offset = offset;
        this.end = offset + bytes;
    }

    /**
     * Whether a piece could arrive with wrong bytes, which happens if the source's arena is closed while it is being
     * sent.
     */
    public static boolean maySpoil(Peer peer, Loan source) {
        return peer.link() instanceof GatheringLink && source.mayBeFreed();
    }

    /**
     * Whether the link is reading the source memory directly, which only a {@linkplain Loan#isPinnable pinnable} loan
     * allows.
     */
    public final boolean isReadInPlace(Peer peer) {
        return peer.link() instanceof GatheringLink link && link.sends(source) && link.readsPayload();
    }

    /** Whether a committed piece of a source has yet to leave its memory. */
    public static boolean isUnderWay(Peer peer, Loan source) {
        return peer.link() instanceof GatheringLink link && link.sends(source);
    }

    /** Begins no further piece. */
    public final void stopShort() {
        end = offset;
    }

    /** Whether every piece has been committed. */
    protected final boolean reachedEnd() {
        return offset == end;
    }

    /** Where in the source the next piece would begin. */
    public final long offset() {
        return offset;
    }

    @Override
    public final boolean writeTo(Peer peer) {
        return peer.link() instanceof GatheringLink link ? attachPiece(peer, link) : copyPieces(peer);
    }

    private boolean attachPiece(Peer peer, GatheringLink link) {
        if (offset < end && source.holds()) {
            FrameWriter piece = peer.begin(id, Frame.headerBytes(id));
            if (piece == null) {
                return false;
            }
            int bytes = (int) Math.min(end - offset, link.pieceBytes(source.bytes()));
            Peer.header(piece, header);
            peer.commit(link, id, source, offset, bytes);
            advance(bytes);
        }
        if (link.sends(source)) {
            peer.awaitRoom();
            return false;
        }
        return offset == end || !source.holds();
    }

    private boolean copyPieces(Peer peer) {
        int pieceBytes = peer.link().pieceBytes(source.bytes());
        for (long turnEnd = offset + BYTES_PER_TURN; offset < end && source.holds(); ) {
            int bytes = (int) Math.min(end - offset, pieceBytes);
            FrameWriter piece = offset < turnEnd ? peer.begin(id, Frame.headerBytes(id) + bytes) : null;
            if (piece == null) {
                return false;
            }
            if (fill(peer.link(), Peer.header(piece, header), bytes)) {
                piece.send();
                advance(bytes);
            }
        }
        return true;
    }

    private boolean fill(Link link, FrameWriter piece, int bytes) {
        try {
            link.fillPiece(piece.skip(bytes), source.memory(), offset, bytes);
            return true;
        } catch (IllegalStateException e) {
            if (source.holds()) {
                throw e;
            }
            return false;
        }
    }

    private void advance(int bytes) {
        header[0] += bytes;
        offset += bytes;
    }
}

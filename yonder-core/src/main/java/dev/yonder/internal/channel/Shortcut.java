package dev.yonder.internal.channel;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.yonder.internal.memory.Segments;
import dev.yonder.internal.transport.InPlaceReader;
import dev.yonder.internal.transport.InPlaceWriter;
import java.lang.foreign.MemorySegment;

/**
 * The way of a lone frame to and from a peer whose streams lie in memory. It is built in the ring, and taken from there by
 * the thread that expects it, so it passes neither outbox, frame table nor a protocol's queues.
 *
 * <p>The frames are the usual ones, and either end may use the usual path instead. Whenever anything is out of the ordinary
 * a method here says no, having changed nothing, and the caller takes that path. Under the engine lock.
 *
 * <p>A taker spins for its frame with the lock held, which keeps the lock's cost off the frame's way. It does so only if
 * {@link Engine#mayWatchOnePeer}, and gives up as soon as another thread wants the lock.
 */
public final class Shortcut {
    /** What {@link #take} gives when the next frame is not the expected one. */
    public static final int NOT_TAKEN = -1;

    /** About a microsecond, during which this thread serves no other peer. */
    private static final int LOOKS = 64;

    private static final int ONE_WORD_HEAD_BYTES = Frame.PREFIX_BYTES + Long.BYTES;
    private static final int TWO_WORD_FRAME_BYTES = ONE_WORD_HEAD_BYTES + Long.BYTES;

    private final Engine engine;
    private final Peer peer;
    private final FrameReader frames;
    private final CreditFlow taggedCredits;
    private final InPlaceWriter writer;
    private final InPlaceReader reader;
    private final MemorySegment outgoing;
    private final MemorySegment incoming;
    private final int eagerBytes;

    Shortcut(Engine engine, Peer peer, CreditFlow taggedCredits, InPlaceWriter writer, InPlaceReader reader) {
        this.engine = engine;
        this.peer = peer;
        this.frames = peer.reader();
        this.taggedCredits = taggedCredits;
        this.writer = writer;
        this.reader = reader;
        this.outgoing = writer.memory();
        this.incoming = reader.memory();
        this.eagerBytes = engine.largestPayload();
    }

    /** Sends a frame with one or two header words and a payload of at most the eager limit, and tells whether it could. */
    public boolean send(Traffic traffic, int type, int words, long first, long second, MemorySegment payload) {
        long prefix = Frame.prefix(traffic, type, words, (int) payload.byteSize());
        CreditFlow flow = traffic.code < Traffic.FIRST_METERED ? null : (CreditFlow) peer.flow(traffic.code);
        boolean allowed = peer.isIdle() && (flow == null || flow.covers(Frame.cost(prefix)));
        long at = allowed ? writer.reserve(Frame.bytes(prefix)) : -1;
        if (at < 0) {
            return false;
        }
        MemorySegment ring = Segments.known(outgoing);
        Segments.copyIn(payload, 0, ring, at + Frame.headBytes(prefix), Frame.payloadBytes(prefix));
        if (words > 1) {
            ring.set(JAVA_LONG_UNALIGNED, at + ONE_WORD_HEAD_BYTES, second);
        }
        ring.set(JAVA_LONG_UNALIGNED, at + Frame.PREFIX_BYTES, first);
        ring.set(JAVA_LONG_UNALIGNED, at, prefix);
        writer.commit(Frame.bytes(prefix));
        if (flow != null) {
            flow.spend(Frame.cost(prefix));
        }
        writer.ring();
        peer.sentInPlace();
        return true;
    }

    /** Sends a control frame of two words, and tells whether it could. {@link #ring} must follow. */
    public boolean post(int type, long first, long second) {
        long at = peer.isIdle() ? writer.reserve(TWO_WORD_FRAME_BYTES) : -1;
        if (at < 0) {
            return false;
        }
        MemorySegment ring = Segments.known(outgoing);
        ring.set(JAVA_LONG_UNALIGNED, at + ONE_WORD_HEAD_BYTES, second);
        ring.set(JAVA_LONG_UNALIGNED, at + Frame.PREFIX_BYTES, first);
        ring.set(JAVA_LONG_UNALIGNED, at, Frame.prefix(Traffic.CONTROL, type, 2, 0));
        writer.commit(TWO_WORD_FRAME_BYTES);
        peer.sentInPlace();
        return true;
    }

    /** Wakes the peer if it sleeps. It waits for what was posted to reach the peer, so it is cheaper a little later. */
    public void ring() {
        writer.ring();
    }

    /** Spins briefly, and gives the length of the piece that has come, or a negative number. */
    private int awaitPiece() {
        if (!frames.isBetweenFrames()) {
            return InPlaceReader.LONG;
        }
        for (int looks = 0; ; looks++) {
            int bytes = reader.nextBytes();
            if (bytes != InPlaceReader.NONE || looks == LOOKS || !engine.maySpinUnderLock()) {
                return bytes;
            }
            Thread.onSpinWait();
        }
    }

    /**
     * Takes the next frame if it is tagged traffic with this type and this one header word, and its payload fits.
     *
     * @return the size of the payload, or {@link #NOT_TAKEN}
     */
    public int take(int type, long header, MemorySegment into) {
        int bytes = awaitPiece();
        int payloadBytes = bytes - ONE_WORD_HEAD_BYTES;
        if (payloadBytes < 0 || payloadBytes > eagerBytes) {
            return NOT_TAKEN;
        }
        long at = reader.nextOffset();
        MemorySegment ring = Segments.known(incoming);
        if (ring.get(JAVA_LONG_UNALIGNED, at) != Frame.prefix(Traffic.TAGGED, type, 1, payloadBytes)
                || ring.get(JAVA_LONG_UNALIGNED, at + Frame.PREFIX_BYTES) != header
                || payloadBytes > into.byteSize()
                || !taggedCredits.hasPromised(bytes + Frame.BOOKKEEPING_BYTES)) {
            return NOT_TAKEN;
        }
        Segments.copyOut(ring, at + ONE_WORD_HEAD_BYTES, into, 0, payloadBytes);
        reader.skip(bytes);
        taggedCredits.admitAndRelease(bytes + Frame.BOOKKEEPING_BYTES);
        engine.tookInPlace();
        return payloadBytes;
    }

    /** Whether the next frame is one that {@link #post} could have sent with this type and first word. */
    public boolean isNext(int type, long first) {
        if (awaitPiece() != TWO_WORD_FRAME_BYTES) {
            return false;
        }
        long at = reader.nextOffset();
        MemorySegment ring = Segments.known(incoming);
        return ring.get(JAVA_LONG_UNALIGNED, at) == Frame.prefix(Traffic.CONTROL, type, 2, 0)
                && ring.get(JAVA_LONG_UNALIGNED, at + Frame.PREFIX_BYTES) == first;
    }

    /** Takes the frame that {@link #isNext} has recognised, and gives its second word. */
    public long takeSecondWord() {
        long second = Segments.known(incoming).get(JAVA_LONG_UNALIGNED, reader.nextOffset() + ONE_WORD_HEAD_BYTES);
        reader.skip(TWO_WORD_FRAME_BYTES);
        engine.tookInPlace();
        return second;
    }
}

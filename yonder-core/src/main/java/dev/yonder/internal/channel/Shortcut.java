package dev.yonder.internal.channel;

import static dev.yonder.internal.memory.AddressSpace.ALL;
import static dev.yonder.internal.transport.InPlaceWriter.NO_ROOM;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.yonder.internal.memory.Segments;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.transport.InPlaceReader;
import dev.yonder.internal.transport.InPlaceWriter;
import dev.yonder.internal.transport.Link;
import dev.yonder.internal.transport.Transport;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * The way of a lone frame to and from a peer whose streams lie in memory. It is built in the ring, and taken from there by
 * the thread that expects it, so it passes neither outbox, frame table nor a protocol's queues.
 *
 * <p>The frames are the usual ones, and either end may use the usual path instead. Whenever anything is out of the ordinary
 * a method here says no, having changed nothing, and the caller takes that path.
 *
 * <p>The caller holds the engine lock, and has found during this hold that {@link Calm#holds}. A taker spins for its frame
 * with the lock held, which keeps the lock's cost off the frame's way. It gives up as soon as another thread wants the lock.
 */
public final class Shortcut {
    /** What {@link #take} gives when the next frame is not the expected one. */
    public static final int NOT_TAKEN = -1;

    /** About a microsecond, during which this thread serves no other peer. */
    private static final int LOOKS = 64;

    private static final int SENDS_PER_POLL = 128;

    private static final int FIRST_WORD = Frame.PREFIX_BYTES;
    private static final int SECOND_WORD = FIRST_WORD + Long.BYTES;
    private static final int TWO_WORD_FRAME_BYTES = SECOND_WORD + Long.BYTES;

    private final Engine engine;
    private final Peer peer;
    private final FrameReader frames;
    private final CreditFlow taggedCredits;
    private final InPlaceWriter writer;
    private final InPlaceReader reader;
    private final int largestPayload;
    private int sendsSinceTaking;

    private Shortcut(Engine engine, Peer peer, CreditFlow taggedCredits, InPlaceWriter writer, InPlaceReader reader) {
        this.engine = engine;
        this.peer = peer;
        this.frames = peer.reader();
        this.taggedCredits = taggedCredits;
        this.writer = writer;
        this.reader = reader;
        this.largestPayload = engine.largestPayload();
    }

    /** Whether a peer may come to have one. The optimistic policy keeps a copy of each frame, and so has none. */
    static boolean isPossible(Engine engine, Transport transport) {
        return transport.sharedMemory() != null
                && engine.settings().is(Setting.FLOW_POLICY, "credits")
                && Shortcut.class.getModule().isNativeAccessEnabled();
    }

    /** Gives null until both streams are in use, so that it never claims a ring by itself. */
    static @Nullable Shortcut open(Engine engine, Peer peer, Link link) {
        InPlaceWriter writer = link.inPlaceWriter();
        InPlaceReader reader = link.inPlaceReader();
        return writer == null || reader == null
                ? null
                : new Shortcut(engine, peer, (CreditFlow) peer.flow(Traffic.TAGGED.code), writer, reader);
    }

    /** Sends a frame of tagged traffic with one header word, and tells whether it could. */
    public boolean sendTagged(int type, long header, MemorySegment payload) {
        if (!send(taggedCredits, Frame.prefix(Traffic.TAGGED, type, 1, (int) payload.byteSize()), header, 0, payload)) {
            return false;
        }
        if (++sendsSinceTaking == SENDS_PER_POLL) {
            sendsSinceTaking = 0;
            engine.pollBetweenSends();
        }
        return true;
    }

    /** Sends a frame of handler traffic with two header words, and tells whether it could. */
    public boolean sendToHandler(int type, long first, long second, MemorySegment payload) {
        long prefix = Frame.prefix(Traffic.HANDLER, type, 2, (int) payload.byteSize());
        return send((CreditFlow) peer.flow(Traffic.HANDLER.code), prefix, first, second, payload);
    }

    /** Sends a control frame with one header word, and tells whether it could. */
    public boolean sendControl(int type, long header, MemorySegment payload) {
        return send(null, Frame.prefix(Traffic.CONTROL, type, 1, (int) payload.byteSize()), header, 0, payload);
    }

    private boolean send(@Nullable CreditFlow credits, long prefix, long first, long second, MemorySegment payload) {
        boolean allowed = peer.isClear() && (credits == null || credits.covers(Frame.cost(prefix)));
        long at = allowed ? writer.reserve(Frame.bytes(prefix)) : NO_ROOM;
        if (at == NO_ROOM) {
            return false;
        }
        Segments.copyIn(payload, 0, ALL, at + Frame.headBytes(prefix), Frame.payloadBytes(prefix));
        if (Frame.words(prefix) > 1) {
            ALL.set(JAVA_LONG_UNALIGNED, at + SECOND_WORD, second);
        }
        ALL.set(JAVA_LONG_UNALIGNED, at + FIRST_WORD, first);
        ALL.set(JAVA_LONG_UNALIGNED, at, prefix);
        writer.commit(Frame.bytes(prefix));
        if (credits != null) {
            credits.spend(Frame.cost(prefix));
        }
        writer.ring();
        peer.sentInPlace();
        return true;
    }

    /** Sends a control frame of two words, and tells whether it could. {@link #ring} must follow. */
    public boolean post(int type, long first, long second) {
        long at = peer.isClear() ? writer.reserve(TWO_WORD_FRAME_BYTES) : NO_ROOM;
        if (at == NO_ROOM) {
            return false;
        }
        ALL.set(JAVA_LONG_UNALIGNED, at + SECOND_WORD, second);
        ALL.set(JAVA_LONG_UNALIGNED, at + FIRST_WORD, first);
        ALL.set(JAVA_LONG_UNALIGNED, at, Frame.prefix(Traffic.CONTROL, type, 2, 0));
        writer.commit(TWO_WORD_FRAME_BYTES);
        peer.sentInPlace();
        return true;
    }

    /** Wakes the peer if it sleeps. It waits for what was posted to reach the peer, so it is cheaper a little later. */
    public void ring() {
        writer.ring();
    }

    /**
     * Takes the next frame if it is tagged traffic with this type and this one header word, and its payload fits.
     *
     * @return the size of the payload, or {@link #NOT_TAKEN}
     */
    public int take(int type, long header, MemorySegment into) {
        long mostBytes = Math.min(largestPayload, into.byteSize());
        int bytes = awaitPiece();
        int payloadBytes = bytes - SECOND_WORD;
        if (payloadBytes < 0 || payloadBytes > mostBytes) {
            return NOT_TAKEN;
        }
        long at = reader.nextAddress();
        long prefix = Frame.prefix(Traffic.TAGGED, type, 1, payloadBytes);
        int cost = bytes + Frame.BOOKKEEPING_BYTES;
        if (!beginsWith(at, prefix, header) || !taggedCredits.hasPromised(cost)) {
            return NOT_TAKEN;
        }
        Segments.copyOut(ALL, at + SECOND_WORD, into, 0, payloadBytes);
        reader.skip(bytes);
        taggedCredits.admitAndRelease(cost);
        countTaking();
        return payloadBytes;
    }

    /** Whether the next frame is one that {@link #post} could have sent with this type and first word. */
    public boolean isNext(int type, long first) {
        return awaitPiece() == TWO_WORD_FRAME_BYTES
                && beginsWith(reader.nextAddress(), Frame.prefix(Traffic.CONTROL, type, 2, 0), first);
    }

    /** Takes the frame that {@link #isNext} has recognised, and gives its second word. */
    public long takeSecondWord() {
        long second = ALL.get(JAVA_LONG_UNALIGNED, reader.nextAddress() + SECOND_WORD);
        reader.skip(TWO_WORD_FRAME_BYTES);
        countTaking();
        return second;
    }

    /** It stands for a poll and a round of progress. */
    private void countTaking() {
        sendsSinceTaking = 0;
        engine.rounds().countPoll();
        engine.rounds().countRound();
        engine.calm().noteTaking();
    }

    private static boolean beginsWith(long at, long prefix, long firstWord) {
        return ALL.get(JAVA_LONG_UNALIGNED, at) == prefix && ALL.get(JAVA_LONG_UNALIGNED, at + FIRST_WORD) == firstWord;
    }

    /** Spins briefly, and gives the length of the piece that has come, or a negative number. */
    private int awaitPiece() {
        if (!frames.isBetweenFrames()) {
            return InPlaceReader.LONG;
        }
        int bytes;
        for (int looks = 0; (bytes = reader.nextBytes()) == InPlaceReader.NONE; looks++) {
            if (looks == LOOKS || !engine.maySpinUnderLock()) {
                break;
            }
            Thread.onSpinWait();
        }
        return bytes;
    }
}

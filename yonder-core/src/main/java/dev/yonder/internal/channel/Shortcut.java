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
 * <p>The caller holds the engine lock. A taker spins for its frame with the lock held, which keeps the lock's cost off the
 * frame's way. It gives up as soon as another thread wants the lock.
 *
 * <p>Where two ranks take turns, all that lies between taking a frame and sending the answer adds to their round trip. So a
 * taker checks and reserves for an answer of one word before it spins, and leaves the taken frame {@link Unsettled} until that
 * answer is on its way.
 */
public final class Shortcut implements Unsettled {
    /** What a taker gives when the next frame is not the expected one. */
    public static final int NOT_TAKEN = -1;

    /** About a microsecond, during which this thread serves no other peer. */
    private static final int LOOKS = 64;

    private static final int SENDS_PER_POLL = 128;

    private static final int HEADER = Frame.PREFIX_BYTES;
    private static final int PAYLOAD = HEADER + Long.BYTES;
    private static final int TWO_WORD_FRAME_BYTES = PAYLOAD + Long.BYTES;
    private static final int ANSWER_BYTES = InPlaceWriter.SMALL_BYTES - PAYLOAD;

    private final Engine engine;
    private final EngineLock lock;
    private final Rounds rounds;
    private final Calm calm;
    private final Peer peer;
    private final FrameReader frames;
    private final CreditFlow taggedCredits;
    private final CreditFlow handlerCredits;
    private final InPlaceWriter writer;
    private final InPlaceReader reader;
    private final int largestPayload;
    private int sendsSinceTaking;

    /** The frame that was last awaited. */
    private long awaitedAt;

    private int awaitedTraffic;
    private int awaitedBytes;
    private long roomAhead;

    /** The room for the answer, while a taken frame is unsettled. */
    private long answerAt = NO_ROOM;

    private boolean taken;

    private Shortcut(Engine engine, Peer peer, InPlaceWriter writer, InPlaceReader reader) {
        this.engine = engine;
        this.lock = engine.bareLock();
        this.rounds = engine.rounds();
        this.calm = engine.calm();
        this.peer = peer;
        this.frames = peer.reader();
        this.taggedCredits = (CreditFlow) peer.flow(Traffic.TAGGED.code);
        this.handlerCredits = (CreditFlow) peer.flow(Traffic.HANDLER.code);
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
        return writer == null || reader == null ? null : new Shortcut(engine, peer, writer, reader);
    }

    /** The short way to a rank in {@link Directory#peers}, if there is one yet. Needs no lock. */
    public static @Nullable Shortcut to(@Nullable Peer[] peers, int rank) {
        Peer peer = peers[rank];
        return peer == null ? null : peer.shortcut();
    }

    /** Takes the engine lock for one {@link #send}, and for nothing before it that needs the counts. */
    public void lockToSend() {
        lock.lockAsLeft();
    }

    public void unlockAfterSending() {
        try {
            lock.settle();
        } finally {
            engine.unlock();
        }
    }

    /** The kind of a frame with one header word, as a constant. */
    public static long kind(Traffic traffic, int type) {
        return Frame.prefix(traffic, type, 1, 0);
    }

    /** Sends a frame of some {@link #kind}, and tells whether it could. Handler traffic that is part of a burst cannot. */
    public boolean send(long kind, long header, MemorySegment payload) {
        long at = answerAt;
        if (at != NO_ROOM && payload.byteSize() == ANSWER_BYTES) {
            write(at, kind, header, payload, ANSWER_BYTES);
            writer.commitSmall();
        } else if (!sendUnprepared(kind, header, payload)) {
            return false;
        }
        countSending(kind, (int) payload.byteSize());
        return true;
    }

    private boolean sendUnprepared(long kind, long header, MemorySegment payload) {
        lock.settle();
        int bytes = (int) payload.byteSize();
        CreditFlow credits = credits(Frame.traffic(kind));
        boolean allowed = calm.holds()
                && peer.isClear()
                && (credits == null || credits.covers(cost(bytes)))
                && !(Frame.traffic(kind) == Traffic.HANDLER.code && peer.isInBurst());
        long at = allowed ? writer.reserve(PAYLOAD + bytes) : NO_ROOM;
        if (at == NO_ROOM) {
            return false;
        }
        write(at, kind, header, payload, bytes);
        writer.commit(PAYLOAD + bytes);
        return true;
    }

    private static void write(long at, long kind, long header, MemorySegment payload, int bytes) {
        Segments.copyIn(payload, 0, ALL, at + PAYLOAD, bytes);
        ALL.set(JAVA_LONG_UNALIGNED, at + HEADER, header);
        ALL.set(JAVA_LONG_UNALIGNED, at, Frame.lengthened(kind, bytes));
    }

    private void countSending(long kind, int bytes) {
        lock.settle();
        CreditFlow credits = credits(Frame.traffic(kind));
        if (credits != null) {
            credits.spend(cost(bytes));
        }
        writer.ring();
        peer.sentInPlace();
        sendsSinceTaking = Math.min(sendsSinceTaking + 1, SENDS_PER_POLL);
        // Only here, since other callers have yet to prepare for what a poll might bring.
        if (sendsSinceTaking == SENDS_PER_POLL && Frame.traffic(kind) == Traffic.TAGGED.code) {
            sendsSinceTaking = 1;
            engine.driver().pollBetweenSends();
        }
    }

    private @Nullable CreditFlow credits(int traffic) {
        return traffic == Traffic.CONTROL.code ? null : traffic == Traffic.TAGGED.code ? taggedCredits : handlerCredits;
    }

    private static int cost(int payloadBytes) {
        return PAYLOAD + payloadBytes + Frame.BOOKKEEPING_BYTES;
    }

    /**
     * Spins briefly for a frame of some {@link #kind} with this header word. The caller may then {@link #take} it, and must
     * {@link #unlockAfterTaking}.
     *
     * @return the size of the payload, or {@link #NOT_TAKEN}
     */
    public int await(long kind, long header, long mostBytes) {
        if (!calm.mayTake()) {
            return NOT_TAKEN;
        }
        CreditFlow credits = credits(Frame.traffic(kind));
        long most = Math.min(mostBytes, largestPayload);
        if (credits != null) {
            most = Math.min(most, credits.promisedRoom() - cost(0));
        }
        awaitedTraffic = Frame.traffic(kind);
        roomAhead = expectsToAnswer() ? writer.reserveSmall() : NO_ROOM;
        int bytes = awaitPiece() - PAYLOAD;
        if (bytes < 0 || bytes > most) {
            return NOT_TAKEN;
        }
        if (roomAhead != NO_ROOM) {
            writer.fetchSmall();
        }
        return beginsWith(Frame.lengthened(kind, bytes), header) ? bytes : NOT_TAKEN;
    }

    private boolean expectsToAnswer() {
        return sendsSinceTaking > 0
                && peer.isClear()
                && taggedCredits.covers(cost(ANSWER_BYTES))
                && handlerCredits.covers(cost(ANSWER_BYTES))
                && engine.hasNothingToHandOver();
    }

    /** Copies the payload that {@link #await} has measured. The frame's credit is given back. */
    public void take(int bytes, MemorySegment into, long offset) {
        Segments.copyOut(ALL, awaitedAt + PAYLOAD, into, offset, bytes);
        awaitedBytes = bytes;
        taken = true;
    }

    /** Frees the engine lock. Between a {@link #take} and this, the caller must have sent nothing. */
    public void unlockAfterTaking() {
        if (taken && roomAhead != NO_ROOM) {
            answerAt = roomAhead;
            lock.unlockUnsettled(this);
            return;
        }
        try {
            lock.settle(this);
        } finally {
            engine.unlock();
        }
    }

    @Override
    public void settle() {
        if (!taken) {
            return;
        }
        taken = false;
        answerAt = NO_ROOM;
        skip(PAYLOAD + awaitedBytes);
        CreditFlow credits = credits(awaitedTraffic);
        if (credits != null) {
            credits.admitAndRelease(cost(awaitedBytes));
        }
    }

    /**
     * Sends a control frame of two words, and tells whether it could. {@link #ring} must follow. The caller has found during
     * this hold that {@link Calm#mayTake}, as for {@link #isNext}.
     */
    public boolean post(int type, long first, long second) {
        long at = peer.isClear() ? writer.reserve(TWO_WORD_FRAME_BYTES) : NO_ROOM;
        if (at == NO_ROOM) {
            return false;
        }
        ALL.set(JAVA_LONG_UNALIGNED, at + PAYLOAD, second);
        ALL.set(JAVA_LONG_UNALIGNED, at + HEADER, first);
        ALL.set(JAVA_LONG_UNALIGNED, at, Frame.prefix(Traffic.CONTROL, type, 2, 0));
        writer.commit(TWO_WORD_FRAME_BYTES);
        peer.sentInPlace();
        return true;
    }

    /** Wakes the peer if it sleeps. It waits for what was posted to reach the peer, so it is cheaper a little later. */
    public void ring() {
        writer.ring();
    }

    /** Whether the next frame is one that {@link #post} could have sent with this type and first word. */
    public boolean isNext(int type, long first) {
        return awaitPiece() == TWO_WORD_FRAME_BYTES && beginsWith(Frame.prefix(Traffic.CONTROL, type, 2, 0), first);
    }

    /** Takes the frame that {@link #isNext} has recognised, and gives its second word. */
    public long takeSecondWord() {
        long second = ALL.get(JAVA_LONG_UNALIGNED, awaitedAt + PAYLOAD);
        skip(TWO_WORD_FRAME_BYTES);
        return second;
    }

    /** A taking stands for a poll and a round of progress. */
    private void skip(int frameBytes) {
        reader.skip(frameBytes);
        sendsSinceTaking = 0;
        rounds.countPoll();
        rounds.countRound();
        calm.noteTaking();
    }

    private boolean beginsWith(long prefix, long firstWord) {
        return ALL.get(JAVA_LONG_UNALIGNED, awaitedAt) == prefix
                && ALL.get(JAVA_LONG_UNALIGNED, awaitedAt + HEADER) == firstWord;
    }

    /** Spins briefly, and gives the length of the piece that has come, or a negative number. */
    private int awaitPiece() {
        if (!frames.isBetweenFrames()) {
            return InPlaceReader.LONG;
        }
        awaitedAt = reader.aim();
        int looks = engine.waiting().maySpin() ? LOOKS : 0;
        int bytes;
        while ((bytes = reader.nextBytes()) == InPlaceReader.NONE && looks-- > 0 && !lock.isWanted()) {
            Thread.onSpinWait();
        }
        return bytes;
    }
}

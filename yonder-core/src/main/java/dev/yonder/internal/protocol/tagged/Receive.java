package dev.yonder.internal.protocol.tagged;

import dev.yonder.data.Layout;
import dev.yonder.error.LimitExceededException;
import dev.yonder.error.MessageTooLargeException;
import dev.yonder.internal.channel.Completion;
import dev.yonder.internal.channel.Frame;
import dev.yonder.internal.memory.BufferPool.Buffer;
import dev.yonder.internal.memory.FaultPoints;
import dev.yonder.internal.memory.Loan;
import dev.yonder.internal.memory.Segments;
import dev.yonder.internal.memory.Spans;
import dev.yonder.internal.protocol.tagged.MatchTable.Bucket;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A posted receive, probe or claim. A claim is MPI's matched probe. Blocking receives reuse the object after a success.
 */
final class Receive extends Completion<Envelope> {
    enum Mode {
        /** Takes the message into the destination. */
        FILL,
        /** Takes the message out of matching, and leaves it in {@link #claimed}. A layout limits its size. */
        CLAIM,
        /** Takes a small message into a new {@link #array} as it arrives, and claims any other that an array can hold. */
        CLAIM_FOR_ARRAY,
        /** Leaves the message where it is. */
        PROBE
    }

    final TeamMessages team;
    final Mode mode;
    /** A job rank, or any. */
    int source;

    int tag;
    // The destination, as a span.
    private Object base = MemorySegment.NULL;
    private long address;
    private long room;

    @Nullable
    Layout layout;

    /** A matched message that the waiting thread must finish, because only it may touch the destination. */
    @Nullable
    UnexpectedMessage claimed;

    byte @Nullable [] array;

    /** The payload that is on its way to the destination. */
    @Nullable
    PayloadFetch fetch;

    long order;

    /** The arrival order of the matched message. */
    long arrivalOrder;

    @Nullable
    Bucket bucket;

    @Nullable
    Receive previous;

    @Nullable
    Receive next;

    private int matchedSource;
    private int matchedTag;
    private long matchedBytes;

    Receive(TeamMessages team, Mode mode) {
        this.team = team;
        this.mode = mode;
    }

    /** Says which message is wanted. */
    Receive expect(int jobRank, int wantedTag) {
        source = jobRank;
        tag = wantedTag;
        matchedSource = jobRank;
        return this;
    }

    /** Says where the message goes. */
    Receive into(Object spanBase, long spanAddress, long spanBytes, @Nullable Layout places) {
        base = spanBase;
        address = spanAddress;
        room = spanBytes;
        layout = places;
        return this;
    }

    Receive into(MemorySegment destination, @Nullable Layout places) {
        return into(Spans.base(destination), destination.address(), destination.byteSize(), places);
    }

    MemorySegment destination() {
        return Spans.segment(base, address, room);
    }

    /** Whether the destination's arena is open. */
    boolean isAlive() {
        return Spans.isArray(base) || destination().scope().isAlive();
    }

    /** Whether only the calling thread can fetch a large message into the destination. */
    boolean needsOwnerToFetch() {
        return !Spans.isArray(base)
                && (layout == null ? Loan.needsStandIn(destination()) : Loan.isConfined(destination()));
    }

    /** Whether the message is in the destination. */
    boolean isFilled() {
        return isOver() && failure() == null && claimed == null;
    }

    /** Makes a filled receive ready for {@link #expect}, and lets go of the destination. */
    void recycle() {
        base = MemorySegment.NULL;
        layout = null;
        reset();
    }

    long capacity() {
        if (mode != Mode.FILL && layout == null) {
            return mode == Mode.CLAIM_FOR_ARRAY ? Integer.MAX_VALUE - Long.BYTES : Long.MAX_VALUE;
        }
        return layout == null ? room : layout.bytes();
    }

    void matched(int jobRank, int messageTag, long bytes) {
        matchedSource = jobRank;
        matchedTag = messageTag;
        matchedBytes = bytes;
    }

    /** Whether the calling thread may write to the destination. */
    boolean mayFill() {
        return mode == Mode.FILL && (Spans.isArray(base) || destination().isAccessibleBy(Thread.currentThread()));
    }

    /**
     * Copies a frame's payload into the destination, if it fits and this thread may write there. Otherwise changes
     * nothing.
     */
    boolean tryFill(Frame frame) {
        if (frame.payloadBytes() > capacity() || !mayFill()) {
            return mode == Mode.CLAIM_FOR_ARRAY && tryFillNewArray(frame);
        }
        try {
            if (layout == null) {
                frame.copyPayloadToSpan(base, address);
            } else {
                layout.unpack(destination(), 0, 0, frame.memory(), frame.payloadOffset(), frame.payloadBytes());
            }
            return true;
        } catch (IllegalStateException arenaIsClosed) {
            return false;
        }
    }

    private boolean tryFillNewArray(Frame frame) {
        try {
            FaultPoints.allocation();
            byte[] made = new byte[frame.payloadBytes()];
            frame.copyPayloadToSpan(Spans.base(MemorySegment.ofArray(made)), 0);
            array = made;
            return true;
        } catch (OutOfMemoryError noRoom) {
            return false;
        }
    }

    /** Copies a kept message into the destination, and tells whether its arena was open. */
    boolean fill(Buffer kept, long bytes) {
        if (layout != null || !Spans.isArray(base)) {
            return fill(0, kept.chunk(), kept.offset(), bytes);
        }
        kept.memory().copyToSpan(kept.offset(), base, address, bytes);
        return true;
    }

    /** Copies a range of the message into the destination, and tells whether its arena was open. */
    boolean fill(long position, MemorySegment payload, long offset, long bytes) {
        try {
            if (layout == null) {
                Segments.copyApart(payload, offset, destination(), position, bytes);
            } else {
                layout.unpack(destination(), 0, position, payload, offset, bytes);
            }
            return true;
        } catch (IllegalStateException e) {
            arenaWasClosed();
            return false;
        }
    }

    void arenaWasClosed() {
        fail(new IllegalStateException("the destination's arena was closed before the message came"));
    }

    RuntimeException tooSmall(int jobRank, int messageTag, long bytes) {
        if (mode == Mode.CLAIM_FOR_ARRAY) {
            return new LimitExceededException("a message of " + bytes + " bytes does not fit an array; use claim");
        }
        return new MessageTooLargeException(
                "the message from rank " + team.members().teamRank(jobRank) + " with tag "
                        + messageTag + " has " + bytes + " bytes, but the buffer has room for " + capacity()
                        + (team.dropsOversized
                                ? "; the message is dropped"
                                : "; the message stays, and can be received into a larger one"));
    }

    @Override
    public Envelope result() {
        return new Envelope(team.members().teamRank(matchedSource), matchedTag, matchedBytes, arrivalOrder);
    }

    <R> R result(Envelope.Reader<R> reader) {
        return reader.read(team.members().teamRank(matchedSource), matchedTag, matchedBytes);
    }

    @Override
    public boolean cancel() {
        return team.unpost(this);
    }

    /** Lets go of the destination, for a call that fails as it starts. */
    void abandon() {
        cancel();
        if (fetch != null) {
            fetch.abandon();
        }
    }

    @Override
    public String describe() {
        if (team.members().context() < 0) {
            // The runtime's only tagged messages are those that make a team of listed ranks.
            return "rank " + source + " to call subTeam or duplicateAsync with the same ranks and tag";
        }
        return (mode == Mode.PROBE ? "the probe of" : "the receive of") + " a message from "
                + (source == MatchTable.ANY ? "any rank" : "rank " + source) + " with "
                + (tag == MatchTable.ANY ? "any tag" : "tag " + tag)
                + team.members().whichTeam() + team.crowding();
    }

    @Override
    public Need need() {
        return isMatched() ? Need.TRANSFER : source == MatchTable.ANY ? Need.ANY_CALL : Need.CALL_OF_RANK;
    }

    @Override
    public int teamContext() {
        return isMatched() ? NO_TEAM : team.members().context();
    }

    private boolean isMatched() {
        return mode != Mode.PROBE && !team.isPosted(this);
    }

    @Override
    public int awaitedRank() {
        return matchedSource;
    }
}

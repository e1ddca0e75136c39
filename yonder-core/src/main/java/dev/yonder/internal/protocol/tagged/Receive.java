package dev.yonder.internal.protocol.tagged;

import dev.yonder.data.Layout;
import dev.yonder.error.LimitExceededException;
import dev.yonder.error.MessageTooLargeException;
import dev.yonder.internal.channel.Completion;
import dev.yonder.internal.memory.Segments;
import dev.yonder.internal.protocol.tagged.MatchTable.Bucket;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A wish for one message. */
final class Receive extends Completion<Envelope> {
    enum Mode {
        /** Takes the message into the destination. */
        FILL,
        /** Takes the message out of matching, and leaves it in {@link #claimed}. */
        CLAIM,
        /** Claims the message if an array can hold it. */
        CLAIM_FOR_ARRAY,
        /** Leaves the message where it is. */
        PROBE
    }

    final TeamMessages team;
    final Mode mode;
    /** A job rank, or any. */
    final int source;

    final int tag;
    final MemorySegment into;
    final @Nullable Layout layout;

    /** A matched message that the waiting thread must finish, because only it may touch the destination. */
    @Nullable
    Arrival claimed;

    long order;

    @Nullable
    Bucket bucket;

    @Nullable
    Receive previous;

    @Nullable
    Receive next;

    private int matchedSource;
    private int matchedTag;
    private long matchedBytes;

    Receive(TeamMessages team, Mode mode, int source, int tag, MemorySegment into, @Nullable Layout layout) {
        this.team = team;
        this.mode = mode;
        this.source = source;
        this.tag = tag;
        this.into = into;
        this.layout = layout;
        this.matchedSource = source;
    }

    long capacity() {
        if (mode != Mode.FILL) {
            return mode == Mode.CLAIM_FOR_ARRAY ? Integer.MAX_VALUE - Long.BYTES : Long.MAX_VALUE;
        }
        return layout == null ? into.byteSize() : layout.bytes();
    }

    void matched(int jobRank, int messageTag, long bytes) {
        matchedSource = jobRank;
        matchedTag = messageTag;
        matchedBytes = bytes;
    }

    /** Whether the calling thread may write to the destination. */
    boolean mayFill() {
        return mode == Mode.FILL && into.isAccessibleBy(Thread.currentThread());
    }

    /** Copies a whole message into the destination if nothing is in the way, and else changes nothing. */
    boolean tryFill(MemorySegment payload, long offset, int bytes) {
        if (bytes > capacity() || !mayFill()) {
            return false;
        }
        try {
            copy(0, payload, offset, bytes);
            return true;
        } catch (IllegalStateException arenaIsClosed) {
            return false;
        }
    }

    private void copy(long position, MemorySegment payload, long offset, long bytes) {
        if (layout != null) {
            layout.unpack(into, 0, position, payload, offset, bytes);
        } else if (bytes == Long.BYTES && Segments.isKnown(into) && Segments.isKnown(payload)) {
            Segments.copyWord(payload, offset, into, position);
        } else {
            Segments.copy(payload, offset, into, position, bytes);
        }
    }

    /** Copies a range of the message into the destination, and tells whether its arena was open. */
    boolean fill(long position, MemorySegment payload, long offset, long bytes) {
        try {
            copy(position, payload, offset, bytes);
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
        return new Envelope(team.members().teamRank(matchedSource), matchedTag, matchedBytes);
    }

    @Override
    public boolean cancel() {
        return team.unpost(this);
    }

    @Override
    public String describe() {
        return (mode == Mode.PROBE ? "the probe of" : "the receive of") + " a message from "
                + (source == MatchTable.ANY ? "any rank" : "rank " + source) + " with "
                + (tag == MatchTable.ANY ? "any tag" : "tag " + tag) + team.crowding();
    }

    @Override
    public int awaitedRank() {
        return matchedSource;
    }
}

package dev.yonder.internal.protocol.collective;

import dev.yonder.internal.channel.Frame;
import dev.yonder.internal.channel.FrameTable;
import dev.yonder.internal.memory.Loan;
import dev.yonder.internal.message.Offer.Descriptor;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * One transfer of a schedule, as it arrives. Its header words are the team's context and the call's number, signature and
 * extent. A SMALL frame then has the payload, and a LARGE one an offer.
 *
 * @param source the sender's job rank
 */
record Parcel(
        int source,
        long number,
        long signature,
        long extent,
        MemorySegment payload,
        @Nullable Descriptor offered) {
    static final int SMALL = FrameTable.COLLECTIVE + 3;
    static final int LARGE = FrameTable.COLLECTIVE + 4;
    static final int WORDS = 4;

    /** A view that is valid as long as the frame is. */
    static Parcel read(Frame frame, boolean large) {
        return new Parcel(
                frame.source(),
                frame.word(1),
                frame.word(2),
                frame.word(3),
                frame.memory().asSlice(frame.payloadOffset(), frame.payloadBytes()),
                large ? Descriptor.read(frame, WORDS) : null);
    }

    /** A copy that outlasts the frame. */
    Parcel kept() {
        return new Parcel(
                source,
                number,
                signature,
                extent,
                Loan.onHeap(payload.byteSize()).copyFrom(payload),
                offered);
    }

    long bytes() {
        return offered != null ? offered.bytes() : payload.byteSize();
    }
}

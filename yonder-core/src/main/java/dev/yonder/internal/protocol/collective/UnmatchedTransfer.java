package dev.yonder.internal.protocol.collective;

import dev.yonder.internal.memory.Loan;
import dev.yonder.internal.memory.Operand;
import dev.yonder.internal.protocol.rendezvous.Offer.Descriptor;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A transfer that came before its receive, or a receive that waits for its transfer. The objects are used again. */
final class UnmatchedTransfer {
    /** The sender's job rank. */
    int source;

    long bytes;

    /** The place of a receive. */
    MemorySegment into = Call.UNUSED;

    long offset;

    /** The call of an early transfer, and its payload or the offer of it. */
    long number;

    long signature;
    long extent;
    final Operand payload = new Operand();

    @Nullable
    Descriptor offered;

    @Nullable
    UnmatchedTransfer next;

    void makeRoom(int payloadBytes) {
        if (payload.segment().byteSize() < payloadBytes) {
            payload.set(Loan.onHeap(Long.highestOneBit(2L * payloadBytes - 1)));
        }
    }
}

package dev.yonder.mpi.file;

import dev.yonder.mpi.data.Data;
import dev.yonder.mpi.process.Ranks;
import dev.yonder.mpi.request.Outcome;

/**
 * A read or a write as a program asks for it. Its arguments are checked as part of the call, so that all ranks of a collective one
 * learn of a bad one.
 *
 * @param offset where it starts, in elementary types of the view, if the origin is {@link Origin#OFFSET}
 */
public record Transfer(boolean writes, Origin origin, long offset, Data data) {
    /** What tells where a transfer starts. */
    public enum Origin {
        OFFSET,
        OWN_POINTER,
        /** In a collective call, the ranks' data then follow each other in rank order. */
        SHARED_POINTER
    }

    Payload payload(boolean external) {
        Payload items = new ItemPayload(data.items(), writes);
        return external && items.bytes() > 0
                ? new External32(items, Words.of(data.type().map().signature()), writes)
                : items;
    }

    /** Completes the buffer, on the program's thread, after so many of the file's bytes were moved. */
    Outcome outcome(Payload payload, long bytes) {
        long packed = payload.packedBytes(bytes);
        if (!writes) {
            payload.settle(packed);
        }
        return new Outcome(Ranks.ANY_SOURCE, Ranks.ANY_TAG, packed, false);
    }
}

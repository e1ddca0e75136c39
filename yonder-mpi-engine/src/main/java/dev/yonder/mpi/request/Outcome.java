package dev.yonder.mpi.request;

import dev.yonder.Received;
import dev.yonder.mpi.comm.Context;
import dev.yonder.mpi.process.Ranks;

/** What a finished call tells of its message, which a dialect shows as a status. */
public record Outcome(int source, int tag, long bytes, boolean cancelled) {
    public static final Outcome EMPTY = new Outcome(Ranks.ANY_SOURCE, Ranks.ANY_TAG, 0, false);
    public static final Outcome FROM_NOBODY = new Outcome(Ranks.PROC_NULL, Ranks.ANY_TAG, 0, false);
    public static final Outcome CANCELLED = new Outcome(Ranks.ANY_SOURCE, Ranks.ANY_TAG, 0, true);

    public static Outcome of(Context context, Received message) {
        return new Outcome(message.rank() - context.firstPeer(), message.tag(), message.bytes(), false);
    }
}

package mpi;

import dev.yonder.mpi.request.Outcome;
import dev.yonder.mpj.ObjectMessages;
import org.jspecify.annotations.Nullable;

/** What is known of a message, or of a finished request. */
public class Status {
    /** The sender. */
    public int source = MPI.ANY_SOURCE;
    /** The tag. */
    public int tag = MPI.ANY_TAG;
    /** The request's index in a wait or test for several. */
    public int index = MPI.UNDEFINED;
    /** The number of items of the receive's datatype, or after a probe that of elements, or {@link MPI#UNDEFINED}. */
    public int count;
    /** The number of elements, or {@link MPI#UNDEFINED}. */
    public int numEls;
    /** The message's length. */
    public int countInBytes;

    private long bytes;
    private boolean cancelled;

    /** Makes an empty status. */
    public Status() {}

    /** Takes the datatype of a receive, or null for another call. */
    Status(Outcome outcome, @Nullable Datatype type) {
        source = Numbers.rankOut(outcome.source());
        tag = Numbers.tagOut(outcome.tag());
        bytes = outcome.bytes();
        cancelled = outcome.cancelled();
        countInBytes = Numbers.countOut(bytes);
        if (type != null && bytes > 0) {
            count = Get_count(type);
            numEls = Get_elements(type);
        }
    }

    private long length(Datatype datatype) {
        return Datatype.hasObjects(datatype) ? ObjectMessages.objectsIn(bytes) : bytes;
    }

    /** Gives the number of items, or {@link MPI#UNDEFINED} if the last one is not whole. */
    public final int Get_count(Datatype datatype) throws MPIException {
        return Numbers.countOut(Calls.call(() -> datatype.core.itemsIn(length(datatype))));
    }

    /** Gives the number of elements, or {@link MPI#UNDEFINED} if the last one is not whole. */
    public final int Get_elements(Datatype datatype) throws MPIException {
        long length = length(datatype);
        return Numbers.countOut(length % datatype.base.bytes == 0 ? length / datatype.base.bytes : -1);
    }

    /** Tells whether the request was cancelled before it had an effect. */
    public boolean Test_cancelled() throws MPIException {
        return cancelled;
    }

    /** Does nothing, since the collector frees the status. */
    public void free() {}
}

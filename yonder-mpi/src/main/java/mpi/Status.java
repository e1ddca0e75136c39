package mpi;

import dev.yonder.mpi.data.Items;
import dev.yonder.mpi.process.Ranks;
import dev.yonder.mpi.request.Outcome;
import dev.yonder.mpi.request.Requests;
import org.jspecify.annotations.Nullable;

/** What is known of a message, or of a finished request. */
public final class Status {
    private final int source;
    private final int tag;
    private long bytes;
    private boolean cancelled;
    private int index;

    Status(Outcome outcome) {
        source = outcome.source();
        tag = outcome.tag();
        bytes = outcome.bytes();
        cancelled = outcome.cancelled();
    }

    Status(Requests.Completed completed) {
        this(completed.outcome());
        index = completed.index();
    }

    static @Nullable Status of(@Nullable Outcome outcome) {
        return outcome == null ? null : new Status(outcome);
    }

    /** Gives the number of items, or {@link MPI#UNDEFINED} if the last one is not whole. */
    public int getCount(Datatype datatype) throws MPIException {
        return Ranks.orUndefined(Errhandler.call(() -> datatype.core().itemsIn(bytes)));
    }

    /** Gives the number of basic elements, or {@link MPI#UNDEFINED} if the last one is not whole. */
    public int getElements(Datatype datatype) throws MPIException {
        return Ranks.orUndefined(getElementsX(datatype).getCount());
    }

    /** Like {@link #getElements}, for any number. */
    public Count getElementsX(Datatype datatype) throws MPIException {
        long elements = Errhandler.call(datatype::map).signature().elementsIn(bytes);
        return new Count(elements < 0 ? MPI.UNDEFINED : elements);
    }

    /** Sets the number of basic elements. */
    public void setElements(Datatype datatype, int count) throws MPIException {
        setElementsX(datatype, new Count(count));
    }

    /** Like {@link #setElements}, for any number. */
    public void setElementsX(Datatype datatype, Count count) throws MPIException {
        bytes = Errhandler.call(() -> datatype.map().signature().bytesOf(Items.checkedCount(count.getCount())));
    }

    /** Tells whether the request was cancelled before it had an effect. */
    public boolean isCancelled() throws MPIException {
        return cancelled;
    }

    /** Sets what {@link #isCancelled} tells. */
    public void setCancelled(boolean flag) throws MPIException {
        cancelled = flag;
    }

    /** Gives the sender. */
    public int getSource() {
        return source;
    }

    /** Gives the tag. */
    public int getTag() {
        return tag;
    }

    /** Gives {@link MPI#SUCCESS}, since a call that fails throws and gives no status. */
    public int getError() {
        return MPI.SUCCESS;
    }

    /** Gives the request's index in a wait or test for any or some. */
    public int getIndex() {
        return index;
    }
}

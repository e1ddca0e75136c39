package mpi;

import dev.yonder.Received;

/** What is known of a message, or of a finished request. */
public final class Status {
    private final int source;
    private final int tag;
    private long bytes;
    private boolean cancelled;
    private int index;

    private Status(int source, int tag, long bytes) {
        this.source = source;
        this.tag = tag;
        this.bytes = bytes;
    }

    static Status of(Received message) {
        return new Status(message.rank(), message.tag(), message.bytes());
    }

    static Status empty() {
        return new Status(MPI.ANY_SOURCE, MPI.ANY_TAG, 0);
    }

    static Status fromNobody() {
        return new Status(MPI.PROC_NULL, MPI.ANY_TAG, 0);
    }

    static Status ofCancelled() {
        Status status = empty();
        status.cancelled = true;
        return status;
    }

    Status at(int requestIndex) {
        index = requestIndex;
        return this;
    }

    private static int orUndefined(long number) {
        return number < 0 || number > Integer.MAX_VALUE ? MPI.UNDEFINED : (int) number;
    }

    /** Gives the number of items, or {@link MPI#UNDEFINED} if the last one is not whole. */
    public int getCount(Datatype datatype) throws MPIException {
        long itemBytes = Errhandler.call(datatype::map).layout().bytes();
        return itemBytes == 0 ? 0 : orUndefined(bytes % itemBytes == 0 ? bytes / itemBytes : -1);
    }

    /** Gives the number of basic elements, or {@link MPI#UNDEFINED} if the last one is not whole. */
    public int getElements(Datatype datatype) throws MPIException {
        return orUndefined(getElementsX(datatype).getCount());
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

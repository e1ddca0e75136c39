package mpi;

import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A call that is under way, and borrows its buffers. A wait, or a test that succeeds, completes it and makes it null. A
 * null or inactive request counts as complete, with an empty status.
 */
public class Request implements Freeable {
    private final Context context;
    /** The standard lets one thread at a time complete a request. Another may only cancel it. */
    private @Nullable Operation active;

    Request() {
        context = new Context();
    }

    Request(Context context, @Nullable Operation operation) {
        this.context = context;
        if (operation != null) {
            activate(operation);
        }
    }

    final Context context() {
        return context;
    }

    final @Nullable Operation active() {
        return active;
    }

    final void activate(Operation operation) {
        context.retain();
        active = operation;
    }

    boolean isPersistent() {
        return false;
    }

    /** Lets go of what a persistent request keeps between its starts. */
    void retire() {}

    /** Waits, and leaves the request inactive however it ends. */
    final Status complete() {
        Operation operation = active;
        if (operation == null) {
            return Status.empty();
        }
        try {
            return operation.finish();
        } finally {
            active = null;
            context.release();
        }
    }

    final boolean isOver() throws MPIException {
        Operation operation = active;
        try {
            return operation == null || operation.test();
        } catch (RuntimeException e) {
            throw context.raise(e);
        }
    }

    /** Makes the request null. A send or a receive goes on. */
    @Override
    public void free() throws MPIException {
        Operation operation = active;
        if (operation != null) {
            context.run(() -> operation.abandon(context::release));
            active = null;
        }
        retire();
    }

    /** Takes back a receive that is not matched, or a send that has not left. The request must still be completed. */
    public final void cancel() throws MPIException {
        Operation operation = active;
        if (operation != null) {
            context.run(operation::cancel);
        }
    }

    /** Tells whether the request was freed or, unless it is persistent, completed. */
    public final boolean isNull() {
        return active == null && !isPersistent();
    }

    /** Waits, and gives the status. */
    public final Status waitStatus() throws MPIException {
        try {
            return complete();
        } catch (RuntimeException e) {
            throw context.raise(e);
        }
    }

    /** Waits. */
    public final void waitFor() throws MPIException {
        waitStatus();
    }

    /** Completes the request if it is over; else gives null. */
    public final @Nullable Status testStatus() throws MPIException {
        return isOver() ? waitStatus() : null;
    }

    /** Like {@link #testStatus}, but the request stays active. */
    public final @Nullable Status getStatus() throws MPIException {
        Operation operation = active;
        if (operation == null) {
            return Status.empty();
        }
        return isOver() ? context.call(operation::finish) : null;
    }

    /** Completes the request if it is over, and tells whether it is. */
    public final boolean test() throws MPIException {
        return testStatus() != null;
    }

    /** Waits for one active request. The status has its index, or {@link MPI#UNDEFINED} if none is active. */
    public static Status waitAnyStatus(Request[] requests) throws MPIException {
        return new Requests(requests).waitAny();
    }

    /** Waits for one active request, and gives its index, or {@link MPI#UNDEFINED} if none is active. */
    public static int waitAny(Request[] requests) throws MPIException {
        return waitAnyStatus(requests).getIndex();
    }

    /** Like {@link #waitAnyStatus}, but gives null in place of waiting. */
    public static @Nullable Status testAnyStatus(Request[] requests) throws MPIException {
        return new Requests(requests).testAny();
    }

    /** Like {@link #waitAny}, but gives {@link MPI#UNDEFINED} in place of waiting. */
    public static int testAny(Request[] requests) throws MPIException {
        Status status = testAnyStatus(requests);
        return status == null ? MPI.UNDEFINED : status.getIndex();
    }

    /** Waits for all. If any fails, the others are still completed, and the class is {@link MPI#ERR_IN_STATUS}. */
    public static Status[] waitAllStatus(Request[] requests) throws MPIException {
        return new Requests(requests).waitAll();
    }

    /** Like {@link #waitAllStatus}. */
    public static void waitAll(Request[] requests) throws MPIException {
        waitAllStatus(requests);
    }

    /** Completes all if all are over; else completes none and gives null. */
    public static Status @Nullable [] testAllStatus(Request[] requests) throws MPIException {
        return new Requests(requests).testAll();
    }

    /** Completes all if all are over, and tells whether they are. */
    public static boolean testAll(Request[] requests) throws MPIException {
        return testAllStatus(requests) != null;
    }

    /** Waits for one active request, and completes all that are over. Gives null if none is active. */
    public static Status @Nullable [] waitSomeStatus(Request[] requests) throws MPIException {
        return new Requests(requests).some(true);
    }

    /** Like {@link #waitSomeStatus}, and gives the indexes. */
    public static int @Nullable [] waitSome(Request[] requests) throws MPIException {
        return indexesOf(waitSomeStatus(requests));
    }

    /** Completes the active requests that are over, if any. Gives null if none is active. */
    public static Status @Nullable [] testSomeStatus(Request[] requests) throws MPIException {
        return new Requests(requests).some(false);
    }

    /** Like {@link #testSomeStatus}, and gives the indexes. */
    public static int @Nullable [] testSome(Request[] requests) throws MPIException {
        return indexesOf(testSomeStatus(requests));
    }

    private static int @Nullable [] indexesOf(Status @Nullable [] statuses) {
        return statuses == null
                ? null
                : Stream.of(statuses).mapToInt(Status::getIndex).toArray();
    }
}

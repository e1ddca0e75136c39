package mpi;

import dev.yonder.mpi.request.Handle;
import dev.yonder.mpi.request.Requests;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A call that is under way, and borrows its buffers. A wait, or a test that succeeds, completes it and makes it null. A
 * null or inactive request counts as complete, with an empty status.
 */
public class Request implements Freeable {
    private final Handle handle;

    Request(Handle handle) {
        this.handle = handle;
    }

    final Handle handle() {
        return handle;
    }

    private boolean isOver() throws MPIException {
        return Errhandler.call(handle.context(), handle::isOver);
    }

    private static <T extends @Nullable Object> T among(Request[] requests, Function<Requests, T> call)
            throws MPIException {
        Requests all = new Requests(requests, Request::handle);
        try {
            return call.apply(all);
        } catch (RuntimeException e) {
            throw Errhandler.raise(all.culprit(), e);
        }
    }

    private static Status @Nullable [] statuses(
            Request[] requests, Function<Requests, Requests.Completed @Nullable []> call) throws MPIException {
        Requests.Completed[] completed = Request.<Requests.Completed @Nullable []>among(requests, call);
        return completed == null ? null : Stream.of(completed).map(Status::new).toArray(Status[]::new);
    }

    /** Makes the request null. A send or a receive goes on. */
    @Override
    public void free() throws MPIException {
        Errhandler.run(handle.context(), handle::free);
    }

    /** Takes back a receive that is not matched, or a send that has not left. The request must still be completed. */
    public final void cancel() throws MPIException {
        Errhandler.run(handle.context(), handle::cancel);
    }

    /** Tells whether the request was freed or, unless it is persistent, completed. */
    public final boolean isNull() {
        return handle.isNull();
    }

    /** Waits, and gives the status. */
    public final Status waitStatus() throws MPIException {
        try {
            return new Status(handle.complete());
        } catch (RuntimeException e) {
            throw Errhandler.raise(handle.context(), e);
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
        return isOver() ? new Status(Errhandler.call(handle.context(), handle::outcome)) : null;
    }

    /** Completes the request if it is over, and tells whether it is. */
    public final boolean test() throws MPIException {
        return testStatus() != null;
    }

    /** Waits for one active request. The status has its index, or {@link MPI#UNDEFINED} if none is active. */
    public static Status waitAnyStatus(Request[] requests) throws MPIException {
        return new Status(among(requests, Requests::waitAny));
    }

    /** Waits for one active request, and gives its index, or {@link MPI#UNDEFINED} if none is active. */
    public static int waitAny(Request[] requests) throws MPIException {
        return waitAnyStatus(requests).getIndex();
    }

    /** Like {@link #waitAnyStatus}, but gives null in place of waiting. */
    public static @Nullable Status testAnyStatus(Request[] requests) throws MPIException {
        Requests.Completed completed = Request.<Requests.@Nullable Completed>among(requests, Requests::testAny);
        return completed == null ? null : new Status(completed);
    }

    /** Like {@link #waitAny}, but gives {@link MPI#UNDEFINED} in place of waiting. */
    public static int testAny(Request[] requests) throws MPIException {
        Status status = testAnyStatus(requests);
        return status == null ? MPI.UNDEFINED : status.getIndex();
    }

    /** Waits for all. If any fails, the others are still completed, and the class is {@link MPI#ERR_IN_STATUS}. */
    public static Status[] waitAllStatus(Request[] requests) throws MPIException {
        return Objects.requireNonNull(statuses(requests, Requests::waitAll));
    }

    /** Like {@link #waitAllStatus}. */
    public static void waitAll(Request[] requests) throws MPIException {
        among(requests, Requests::waitAll);
    }

    /** Completes all if all are over; else completes none and gives null. */
    public static Status @Nullable [] testAllStatus(Request[] requests) throws MPIException {
        return statuses(requests, Requests::testAll);
    }

    /** Completes all if all are over, and tells whether they are. */
    public static boolean testAll(Request[] requests) throws MPIException {
        return testAllStatus(requests) != null;
    }

    /** Waits for one active request, and completes all that are over. Gives null if none is active. */
    public static Status @Nullable [] waitSomeStatus(Request[] requests) throws MPIException {
        return statuses(requests, all -> all.some(true));
    }

    /** Like {@link #waitSomeStatus}, and gives the indexes. */
    public static int @Nullable [] waitSome(Request[] requests) throws MPIException {
        return indexesOf(waitSomeStatus(requests));
    }

    /** Completes the active requests that are over, if any. Gives null if none is active. */
    public static Status @Nullable [] testSomeStatus(Request[] requests) throws MPIException {
        return statuses(requests, all -> all.some(false));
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

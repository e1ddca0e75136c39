package mpi;

import dev.yonder.mpi.request.Handle;
import dev.yonder.mpi.request.Requests;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A call that is under way, and borrows its buffer. A wait, or a test that succeeds, completes it and makes it null. A null or
 * inactive request counts as complete, with an empty status.
 */
public class Request {
    final Handle handle;
    /** The datatype of a receive. */
    private final @Nullable Datatype type;

    Request(Handle handle, @Nullable Datatype type) {
        this.handle = handle;
        this.type = type;
    }

    /** Waits, and gives the status. */
    public Status Wait() throws MPIException {
        return new Status(Calls.call(handle::complete), type);
    }

    /** Completes the request if it is over; else gives null. */
    public @Nullable Status Test() throws MPIException {
        return Calls.call(handle::isOver) ? Wait() : null;
    }

    /** Tells whether the request was freed or, unless it is persistent, completed. */
    public boolean Is_null() throws MPIException {
        return handle.isNull();
    }

    /** Takes back a receive that is not matched, or a send that has not left. The request must still be completed. */
    public void Cancel() throws MPIException {
        Calls.run(handle::cancel);
    }

    /** Makes the request null. A send or a receive goes on. */
    public void Free() throws MPIException {
        Calls.run(handle::free);
    }

    private static Requests all(Request[] requests) {
        return new Requests(requests, request -> request.handle);
    }

    private static Status statusOf(Request[] requests, Requests.Completed completed) {
        Request request = completed.index() < 0 ? null : requests[completed.index()];
        Status status = new Status(completed.outcome(), request == null ? null : request.type);
        status.index = Numbers.rankOut(completed.index());
        return status;
    }

    private static Status @Nullable [] statuses(
            Request[] requests, Function<Requests, Requests.Completed @Nullable []> call) {
        Requests.Completed[] completed = Calls.<Requests.Completed @Nullable []>call(() -> call.apply(all(requests)));
        if (completed == null) {
            return null;
        }
        Status[] statuses = new Status[completed.length];
        Arrays.setAll(statuses, i -> statusOf(requests, completed[i]));
        return statuses;
    }

    /** Waits for one active request. The status has its index, or {@link MPI#UNDEFINED} if none is active. */
    public static Status Waitany(Request[] requests) throws MPIException {
        return statusOf(requests, Calls.call(() -> all(requests).waitAny()));
    }

    /** Like {@link #Waitany}, but gives null in place of waiting, and if none is active. */
    public static @Nullable Status Testany(Request[] requests) throws MPIException {
        Requests.Completed completed =
                Calls.<Requests.@Nullable Completed>call(() -> all(requests).testAny());
        return completed == null || completed.index() < 0 ? null : statusOf(requests, completed);
    }

    /** Waits for all. If any fails, the others are still completed. */
    public static Status[] Waitall(Request[] requests) throws MPIException {
        return Objects.requireNonNull(statuses(requests, Requests::waitAll));
    }

    /** Completes all if all are over; else completes none and gives null. */
    public static Status @Nullable [] Testall(Request[] requests) throws MPIException {
        return statuses(requests, Requests::testAll);
    }

    /** Waits for one active request, and completes all that are over. Gives no status if none is active. */
    public static Status[] Waitsome(Request[] requests) throws MPIException {
        return Objects.requireNonNullElse(statuses(requests, all -> all.some(true)), new Status[0]);
    }

    /** Completes the active requests that are over, if any. */
    public static Status[] Testsome(Request[] requests) throws MPIException {
        return Objects.requireNonNullElse(statuses(requests, all -> all.some(false)), new Status[0]);
    }
}

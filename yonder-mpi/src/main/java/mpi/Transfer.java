package mpi;

import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An operation that is over when its requests are: a send, a collective or an access to a window. */
final class Transfer implements Operation {
    @SuppressWarnings("UnnecessaryLambda") // There is no method to refer to.
    private static final Runnable NOTHING = () -> {};

    private final List<? extends dev.yonder.Request<?>> requests;
    private final boolean isSend;
    private final Supplier<Status> status;
    private Runnable settle;

    private Transfer(
            List<? extends dev.yonder.Request<?>> requests, boolean isSend, Runnable settle, Supplier<Status> status) {
        this.requests = requests;
        this.isSend = isSend;
        this.settle = settle;
        this.status = status;
    }

    static Transfer ofSend(dev.yonder.Request<?> request) {
        return new Transfer(List.of(request), true, NOTHING, Status::empty);
    }

    /** A point-to-point call that has nothing left to do. */
    static Transfer over(Supplier<Status> status) {
        return new Transfer(List.of(), true, NOTHING, status);
    }

    /** Work that cannot be cancelled or abandoned, and ends with an action on the thread that completes it. */
    static Transfer of(List<? extends dev.yonder.Request<?>> requests, Runnable settle) {
        return new Transfer(requests, false, settle, Status::empty);
    }

    @Override
    public boolean test() {
        return blocker() == null;
    }

    @Override
    public dev.yonder.@Nullable Request<?> blocker() {
        for (dev.yonder.Request<?> request : requests) {
            if (!request.test()) {
                return request;
            }
        }
        return null;
    }

    @Override
    public Status finish() {
        try {
            dev.yonder.Request.awaitAll(requests);
        } catch (CancellationException e) {
            return Status.ofCancelled();
        }
        Runnable once = settle;
        settle = NOTHING;
        once.run();
        return status.get();
    }

    @Override
    public void cancel() {
        Checks.require(isSend, MPI.ERR_REQUEST, "only a send or a receive can be cancelled");
        requests.forEach(dev.yonder.Request::cancel);
    }

    @Override
    public void abandon(Runnable afterwards) {
        Checks.require(isSend, MPI.ERR_REQUEST, "only a send or a receive can be freed before it is complete");
        // A send goes on after its team has closed.
        afterwards.run();
    }
}

package dev.yonder.mpi.request;

import dev.yonder.Request;
import dev.yonder.mpi.data.Items;
import dev.yonder.mpi.error.Checks;
import dev.yonder.mpi.error.ErrorClass;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** An operation that is over when its requests are: a send, a collective or an access to a window. */
public final class Transfer implements Operation {
    /** What a collective gives that has waited for its own end. */
    public static final Transfer DONE = of(List.of(), null);

    private final List<? extends Request<?>> requests;
    private final boolean isSend;
    private final Outcome outcome;
    private @Nullable Runnable settle;

    private Transfer(List<? extends Request<?>> requests, boolean isSend, @Nullable Runnable settle, Outcome outcome) {
        this.requests = requests;
        this.isSend = isSend;
        this.settle = settle;
        this.outcome = outcome;
    }

    /** A send or a get, which needs no last step and so can be abandoned. */
    public static Transfer ofSend(Request<?> request) {
        return new Transfer(List.of(request), true, null, Outcome.EMPTY);
    }

    /** A call that has nothing left to do. */
    public static Transfer over(Outcome outcome) {
        return new Transfer(List.of(), true, null, outcome);
    }

    /** Work that cannot be cancelled or abandoned, and may end with an action on the thread that completes it. */
    public static Transfer of(List<? extends Request<?>> requests, @Nullable Runnable settle) {
        return new Transfer(requests, false, settle, Outcome.EMPTY);
    }

    /** A collective that fills some items. */
    public static Transfer into(Items items, Request<?> request) {
        return of(List.of(request), items::settle);
    }

    @Override
    public boolean test() {
        Request<?> blocker = blocker();
        return blocker == null || (blocker.test() && blocker() == null);
    }

    @Override
    public @Nullable Request<?> blocker() {
        for (Request<?> request : requests) {
            if (!request.isDone()) {
                return request;
            }
        }
        return null;
    }

    @Override
    public Outcome finish() {
        try {
            Request.awaitAll(requests);
        } catch (CancellationException e) {
            return Outcome.CANCELLED;
        }
        Runnable once = settle;
        if (once != null) {
            settle = null;
            once.run();
        }
        return outcome;
    }

    @Override
    public void cancel() {
        Checks.require(isSend, ErrorClass.REQUEST, "only a send or a receive can be cancelled");
        requests.forEach(Request::cancel);
    }

    @Override
    public void abandon(Runnable afterwards) {
        Checks.require(isSend, ErrorClass.REQUEST, "only a send or a receive can be freed before it is complete");
        // A send goes on after its team has closed.
        afterwards.run();
    }
}

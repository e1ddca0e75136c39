package dev.yonder.mpi.message;

import dev.yonder.Received;
import dev.yonder.Request;
import dev.yonder.error.PeerFailedException;
import dev.yonder.mpi.comm.Context;
import dev.yonder.mpi.data.Items;
import dev.yonder.mpi.request.Operation;
import dev.yonder.mpi.request.Outcome;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * A receive that is under way. Yonder fails one as soon as its sender has left the job or freed the communicator.
 * MPI lets it be, since the program may yet cancel it: it is then <em>stranded</em>, and fails only if it is
 * waited for.
 */
final class Receiving implements Operation {
    private final Context context;
    private final Items into;
    private final Request<Received> request;
    private boolean cancelled;

    Receiving(Context context, Items into, Request<Received> request) {
        this.context = context;
        this.into = into;
        this.request = request;
    }

    /** Whether a request that is over failed because its sender finalized or freed the communicator. */
    private boolean isStranded() {
        try {
            request.await();
            return false;
        } catch (RuntimeException e) {
            return e instanceof PeerFailedException lost && (lost.hasLeft() || lost.hasClosed());
        }
    }

    @Override
    public boolean test() {
        return cancelled || (request.test() && !isStranded());
    }

    @Override
    public @Nullable Request<?> blocker() {
        return request.isDone() && !cancelled && isStranded() ? null : request;
    }

    @Override
    public Outcome finish() {
        try {
            return PointToPoint.settled(context, into, request.await());
        } catch (CancellationException e) {
            return Outcome.CANCELLED;
        } catch (PeerFailedException e) {
            if (cancelled) {
                return Outcome.CANCELLED;
            }
            throw e;
        }
    }

    @Override
    public void cancel() {
        cancelled |= request.cancel() || (request.test() && isStranded());
    }

    @Override
    public void abandon(Runnable afterwards) {
        var _ = request.toFuture()
                .thenAccept(message -> into.settle(message.bytes()))
                .whenComplete((_, _) -> afterwards.run());
    }
}

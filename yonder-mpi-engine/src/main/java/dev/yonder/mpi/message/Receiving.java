package dev.yonder.mpi.message;

import dev.yonder.ClaimedMessage;
import dev.yonder.Received;
import dev.yonder.Request;
import dev.yonder.error.PeerFailedException;
import dev.yonder.mpi.comm.Context;
import dev.yonder.mpi.data.Items;
import dev.yonder.mpi.request.Operation;
import dev.yonder.mpi.request.Outcome;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * A receive that is under way. Yonder fails one as soon as its possible senders have left the job or freed the communicator.
 * MPI lets it be, since the program may yet cancel it or send to itself: it is then <em>stranded</em>, and fails only if it is
 * waited for.
 */
final class Receiving implements Operation {
    private final Context context;
    private final int source;
    private final int tag;
    private final Items into;
    private Request<Received> request;
    private boolean cancelled;

    Receiving(Context context, int source, int tag, Items into, Request<Received> request) {
        this.context = context;
        this.source = source;
        this.tag = tag;
        this.into = into;
        this.request = request;
    }

    /** Asks a request that is over. */
    private boolean isStranded() {
        try {
            request.await();
            return false;
        } catch (RuntimeException e) {
            return e instanceof PeerFailedException lost && isOrderly(lost);
        }
    }

    /** Whether the sender has finalized or freed the communicator, and has not died. */
    private static boolean isOrderly(PeerFailedException lost) {
        return lost.hasLeft() || lost.hasClosed();
    }

    private boolean resume() {
        Optional<ClaimedMessage> message = context.heldTeam().tryClaim(source, tag, Duration.ZERO);
        message.ifPresent(claimed -> request = into.receiveAsync(claimed));
        return message.isPresent();
    }

    @Override
    public boolean test() {
        return cancelled || (request.test() && (!isStranded() || (resume() && request.test())));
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
            if (isOrderly(e) && resume()) {
                return finish();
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

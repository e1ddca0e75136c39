package mpi;

import dev.yonder.ClaimedMessage;
import dev.yonder.Received;
import dev.yonder.Team;
import dev.yonder.error.PeerFailedException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * A receive that is under way. Yonder fails one as soon as its possible senders have left the job. MPI lets it be, since
 * the program may yet cancel it or send to itself: it is then <em>stranded</em>, and fails only if it is waited for.
 */
final class Receiving implements Operation {
    private final Team team;
    private final int source;
    private final int tag;
    private final Items into;
    private dev.yonder.Request<Received> request;
    private boolean cancelled;

    Receiving(Team team, int source, int tag, Items into, dev.yonder.Request<Received> request) {
        this.team = team;
        this.source = source;
        this.tag = tag;
        this.into = into;
        this.request = request;
    }

    static Receiving post(Team team, int source, int tag, Items into) {
        dev.yonder.Request<Received> request = into.receiveWith(
                memory -> team.receiveAsync(source, tag, memory),
                (memory, layout) -> team.receiveAsync(source, tag, memory, layout));
        return new Receiving(team, source, tag, into, request);
    }

    static dev.yonder.Request<Received> accept(ClaimedMessage message, Items into) {
        return into.receiveWith(message::receiveAsync, message::receiveAsync);
    }

    /** Asks a request that is over. */
    private boolean isStranded() {
        try {
            request.await();
            return false;
        } catch (RuntimeException e) {
            return e instanceof PeerFailedException lost && lost.hasLeft();
        }
    }

    private boolean resume() {
        Optional<ClaimedMessage> message = team.tryClaim(source, tag, Duration.ZERO);
        message.ifPresent(claimed -> request = accept(claimed, into));
        return message.isPresent();
    }

    @Override
    public boolean test() {
        return cancelled || (request.test() && (!isStranded() || (resume() && request.test())));
    }

    @Override
    public dev.yonder.@Nullable Request<?> blocker() {
        return request.test() && !cancelled && isStranded() ? null : request;
    }

    @Override
    public Status finish() {
        try {
            return Status.of(request.await());
        } catch (CancellationException e) {
            return Status.ofCancelled();
        } catch (PeerFailedException e) {
            if (cancelled) {
                return Status.ofCancelled();
            }
            if (e.hasLeft() && resume()) {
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
        var _ = request.toFuture().whenComplete((_, _) -> afterwards.run());
    }
}

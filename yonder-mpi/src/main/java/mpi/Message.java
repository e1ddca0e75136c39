package mpi;

import dev.yonder.ClaimedMessage;
import dev.yonder.Received;
import dev.yonder.Team;
import java.nio.Buffer;
import java.time.Duration;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** A message that a matched probe took out of matching, so that no other thread can receive it. */
public final class Message {
    private @Nullable Context context;
    /** Null, with a context, stands for the message from {@link MPI#PROC_NULL}. */
    private @Nullable ClaimedMessage claimed;

    /** Makes a null message, for a probe to fill. */
    public Message() {}

    /** Tells whether there is nothing to receive. */
    public boolean isNull() {
        return context == null;
    }

    /** Tells whether this is the result of probing {@link MPI#PROC_NULL}. */
    public boolean isNoProc() {
        return context != null && claimed == null;
    }

    /** Waits for a message, and takes it. */
    public Status mProbe(int source, int tag, Comm comm) throws MPIException {
        return comm.call(() -> {
            Team team = comm.team();
            return hold(comm, PointToPoint.receives(team, source, tag) ? team.claim(source, tag) : null);
        });
    }

    /** Takes a message if one is there; else gives null. */
    public @Nullable Status imProbe(int source, int tag, Comm comm) throws MPIException {
        return comm.<@Nullable Status>call(() -> {
            Team team = comm.team();
            return PointToPoint.receives(team, source, tag)
                    ? team.tryClaim(source, tag, Duration.ZERO)
                            .map(message -> hold(comm, message))
                            .orElse(null)
                    : hold(comm, null);
        });
    }

    private Status hold(Comm comm, @Nullable ClaimedMessage message) {
        context = comm.context();
        context.retain();
        claimed = message;
        return message == null ? Status.fromNobody() : Status.of(message.envelope());
    }

    /** Receives the message, which is null afterwards. */
    public Status mRecv(Object buf, int count, Datatype type) throws MPIException {
        return consume(
                buf,
                count,
                type,
                (_, into) -> claimed == null
                        ? Status.fromNobody()
                        : PointToPoint.settled(into, claimed.receive(into.destination())));
    }

    /** Starts to receive the message, which is null afterwards. */
    public Request imRecv(Buffer buf, int count, Datatype type) throws MPIException {
        return consume(buf, count, type, (owner, into) -> new Request(owner, startReceive(owner.team(), into)));
    }

    private Operation startReceive(Team team, Items into) {
        ClaimedMessage message = claimed;
        if (message == null) {
            return Transfer.over(Status::fromNobody);
        }
        Received envelope = message.envelope();
        return new Receiving(team, envelope.rank(), envelope.tag(), into, Receiving.accept(message, into));
    }

    private <T> T consume(Object buf, int count, Datatype type, BiFunction<Context, Items, T> receive)
            throws MPIException {
        Context owner =
                Errhandler.call(() -> Checks.present(context, MPI.ERR_REQUEST, "the message is null; probe first"));
        return owner.call(() -> {
            Items into = Items.of(buf, count, type);
            try {
                return receive.apply(owner, into);
            } finally {
                context = null;
                claimed = null;
                owner.release();
            }
        });
    }
}

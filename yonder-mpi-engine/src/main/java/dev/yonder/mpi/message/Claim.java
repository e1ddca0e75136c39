package dev.yonder.mpi.message;

import dev.yonder.ClaimedMessage;
import dev.yonder.Team;
import dev.yonder.mpi.comm.Context;
import dev.yonder.mpi.data.Items;
import dev.yonder.mpi.request.Handle;
import dev.yonder.mpi.request.Outcome;
import dev.yonder.mpi.request.Transfer;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A message that a matched probe took out of matching, so that no other thread can receive it. It is received once. */
public final class Claim {
    private final Context context;
    /** Null stands for the message from the null rank. */
    private final @Nullable ClaimedMessage message;

    private Claim(Context context, @Nullable ClaimedMessage message) {
        this.context = context;
        this.message = message;
        context.retain();
    }

    public static Claim await(Context context, int rank, int tag) {
        Team team = context.team();
        return new Claim(
                context,
                PointToPoint.receives(context, rank, tag) ? team.claim(PointToPoint.inTeam(context, rank), tag) : null);
    }

    public static @Nullable Claim poll(Context context, int rank, int tag) {
        Team team = context.team();
        return PointToPoint.receives(context, rank, tag)
                ? team.tryClaim(PointToPoint.inTeam(context, rank), tag, Duration.ZERO)
                        .map(message -> new Claim(context, message))
                        .orElse(null)
                : new Claim(context, null);
    }

    public Context context() {
        return context;
    }

    public boolean isFromNobody() {
        return message == null;
    }

    public Outcome envelope() {
        return message == null ? Outcome.FROM_NOBODY : Outcome.of(context, message.envelope());
    }

    public Outcome receive(Items into) {
        try {
            return message == null
                    ? Outcome.FROM_NOBODY
                    : PointToPoint.settled(context, into, message.receive(into.destination()));
        } finally {
            context.release();
        }
    }

    public Handle startReceive(Items into) {
        try {
            if (message == null) {
                return Handle.of(context, Transfer.over(Outcome.FROM_NOBODY));
            }
            return Handle.of(context, new Receiving(context, into, into.receiveAsync(message)));
        } finally {
            context.release();
        }
    }
}

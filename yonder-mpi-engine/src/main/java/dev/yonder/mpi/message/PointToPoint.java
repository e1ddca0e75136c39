package dev.yonder.mpi.message;

import dev.yonder.Received;
import dev.yonder.Team;
import dev.yonder.mpi.comm.Context;
import dev.yonder.mpi.data.Data;
import dev.yonder.mpi.data.Items;
import dev.yonder.mpi.error.Checks;
import dev.yonder.mpi.error.ErrorClass;
import dev.yonder.mpi.process.Ranks;
import dev.yonder.mpi.request.Handle;
import dev.yonder.mpi.request.Operation;
import dev.yonder.mpi.request.Outcome;
import dev.yonder.mpi.request.Transfer;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Sends and receives with MPI's checks, modes and null rank. The data for the null rank is not looked at: at the edge of a
 * domain, programs pass a buffer that has no room for the neighbour that is not there.
 */
public final class PointToPoint {
    private PointToPoint() {}

    /** Checks a send's envelope, and tells whether there is anybody to send to. */
    static boolean sends(Context context, int rank, int tag) {
        Checks.require(tag >= 0, ErrorClass.TAG, "a send cannot have tag", tag);
        return Ranks.isProcess(rank, context.peers());
    }

    /** Checks a receive's envelope, and tells whether there is anybody to receive from. */
    static boolean receives(Context context, int rank, int tag) {
        Checks.require(tag >= Ranks.ANY_TAG, ErrorClass.TAG, "a receive cannot have tag", tag);
        return rank == Ranks.ANY_SOURCE || Ranks.isProcess(rank, context.peers());
    }

    /** Only the other group sends on an intercommunicator, so any source needs no translation. */
    static int inTeam(Context context, int rank) {
        return rank == Ranks.ANY_SOURCE ? rank : context.firstPeer() + rank;
    }

    public static void send(Context context, SendMode mode, Data data, int rank, int tag) {
        Team team = context.team();
        if (!sends(context, rank, tag)) {
            return;
        }
        int target = inTeam(context, rank);
        Items items = data.items();
        if (mode == SendMode.STANDARD) {
            items.send(team, target, tag);
        } else if (mode == SendMode.SYNCHRONOUS) {
            team.sendSynchronous(target, tag, items.source());
        } else {
            SendBuffer.OF_PROCESS.send(team, target, tag, items.copy());
        }
    }

    /** Works on a freed communicator too, for a persistent request. */
    public static Operation startSend(Context context, SendMode mode, Data data, int rank, int tag) {
        Team team = context.heldTeam();
        if (!sends(context, rank, tag)) {
            return Transfer.over(Outcome.EMPTY);
        }
        int target = inTeam(context, rank);
        Items items = data.items();
        if (mode == SendMode.BUFFERED) {
            SendBuffer.OF_PROCESS.send(team, target, tag, items.copy());
            return Transfer.over(Outcome.EMPTY);
        }
        return Transfer.ofSend(
                mode == SendMode.STANDARD
                        ? items.sendAsync(team, target, tag)
                        : team.sendSynchronousAsync(target, tag, items.source()));
    }

    public static Handle prepareSend(Context context, SendMode mode, Data data, int rank, int tag) {
        context.checked();
        if (sends(context, rank, tag)) {
            data.items();
        }
        return Handle.persistent(context, () -> startSend(context, mode, data, rank, tag));
    }

    public static Outcome receive(Context context, Data data, int rank, int tag) {
        Team team = context.team();
        if (!receives(context, rank, tag)) {
            return Outcome.FROM_NOBODY;
        }
        Items into = data.room();
        return settled(context, into, into.receive(team, inTeam(context, rank), tag));
    }

    static Outcome settled(Context context, Items into, Received message) {
        into.settle(message.bytes());
        return Outcome.of(context, message);
    }

    /** Works on a freed communicator too, for a persistent request. */
    public static Operation startReceive(Context context, Data data, int rank, int tag) {
        Team team = context.heldTeam();
        if (!receives(context, rank, tag)) {
            return Transfer.over(Outcome.FROM_NOBODY);
        }
        Items into = data.room();
        return new Receiving(context, into, into.receiveAsync(team, inTeam(context, rank), tag));
    }

    public static Handle prepareReceive(Context context, Data data, int rank, int tag) {
        context.checked();
        if (receives(context, rank, tag)) {
            data.room();
        }
        return Handle.persistent(context, () -> startReceive(context, data, rank, tag));
    }

    /** Sends and receives at once. The two may use the same items. */
    public static Outcome sendAndReceive(
            Context context, Data sent, int target, int sendTag, Data data, int source, int tag) {
        Team team = context.team();
        boolean sends = sends(context, target, sendTag);
        if (!receives(context, source, tag) || !sends) {
            send(context, SendMode.STANDARD, sent, target, sendTag);
            return receive(context, data, source, tag);
        }
        Items into = data.room();
        MemorySegment outgoing = sent.items().sourceBeside(into);
        return settled(
                context,
                into,
                team.sendAndReceive(
                        inTeam(context, target), sendTag, outgoing, inTeam(context, source), tag, into.destination()));
    }

    public static Outcome probe(Context context, int rank, int tag) {
        Team team = context.team();
        return receives(context, rank, tag)
                ? Outcome.of(context, team.probe(inTeam(context, rank), tag))
                : Outcome.FROM_NOBODY;
    }

    public static @Nullable Outcome tryProbe(Context context, int rank, int tag) {
        Team team = context.team();
        return receives(context, rank, tag)
                ? team.tryProbe(inTeam(context, rank), tag, Duration.ZERO)
                        .map(message -> Outcome.of(context, message))
                        .orElse(null)
                : Outcome.FROM_NOBODY;
    }
}

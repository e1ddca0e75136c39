package mpi;

import dev.yonder.Received;
import dev.yonder.Team;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Sends and receives on a team, with MPI's checks, modes and null rank. */
final class PointToPoint {
    /** A ready send is a standard one, as the standard allows. */
    enum Mode {
        STANDARD,
        BUFFERED,
        SYNCHRONOUS
    }

    private PointToPoint() {}

    /** Checks a send's envelope, and tells whether there is anybody to send to. */
    static boolean sends(Team team, int rank, int tag) {
        Checks.require(tag >= 0, MPI.ERR_TAG, "a send cannot have tag", tag);
        return isRank(team.size(), rank);
    }

    /** Checks a receive's envelope, and tells whether there is anybody to receive from. */
    static boolean receives(Team team, int rank, int tag) {
        Checks.require(tag >= MPI.ANY_TAG, MPI.ERR_TAG, "a receive cannot have tag", tag);
        return rank == MPI.ANY_SOURCE || isRank(team.size(), rank);
    }

    static boolean isRank(int size, int rank) {
        return rank != MPI.PROC_NULL && Checks.index(rank, size, MPI.ERR_RANK, "rank") >= 0;
    }

    static void send(Team team, Mode mode, Items data, int rank, int tag) {
        if (!sends(team, rank, tag)) {
            return;
        }
        if (mode == Mode.STANDARD) {
            team.send(rank, tag, data.source());
        } else if (mode == Mode.SYNCHRONOUS) {
            team.sendSynchronous(rank, tag, data.source());
        } else {
            SendBuffer.OF_PROCESS.send(team, rank, tag, data);
        }
    }

    static Operation startSend(Team team, Mode mode, Items data, int rank, int tag) {
        if (mode == Mode.BUFFERED || !sends(team, rank, tag)) {
            send(team, mode, data, rank, tag);
            return Transfer.over(Status::empty);
        }
        return Transfer.ofSend(
                mode == Mode.STANDARD
                        ? team.sendAsync(rank, tag, data.source())
                        : team.sendSynchronousAsync(rank, tag, data.source()));
    }

    static Status receive(Team team, Items into, int rank, int tag) {
        return receives(team, rank, tag)
                ? settled(into, team.receive(rank, tag, into.destination()))
                : Status.fromNobody();
    }

    static Status settled(Items into, Received message) {
        into.settle(message.bytes());
        return Status.of(message);
    }

    static Operation startReceive(Team team, Items into, int rank, int tag) {
        return receives(team, rank, tag) ? Receiving.post(team, rank, tag, into) : Transfer.over(Status::fromNobody);
    }

    static Status sendAndReceive(
            Team team, MemorySegment data, int target, int sendTag, Items into, int source, int tag) {
        boolean sends = sends(team, target, sendTag);
        if (!receives(team, source, tag)) {
            if (sends) {
                team.send(target, sendTag, data);
            }
            return Status.fromNobody();
        }
        return sends
                ? settled(into, team.sendAndReceive(target, sendTag, data, source, tag, into.destination()))
                : receive(team, into, source, tag);
    }

    static Status probe(Team team, int rank, int tag) {
        return receives(team, rank, tag) ? Status.of(team.probe(rank, tag)) : Status.fromNobody();
    }

    static @Nullable Status tryProbe(Team team, int rank, int tag) {
        return receives(team, rank, tag)
                ? team.tryProbe(rank, tag, Duration.ZERO).map(Status::of).orElse(null)
                : Status.fromNobody();
    }
}

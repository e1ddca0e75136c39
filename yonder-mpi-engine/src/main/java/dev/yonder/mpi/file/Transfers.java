package dev.yonder.mpi.file;

import dev.yonder.Team;
import dev.yonder.mpi.file.Collective.Kind;
import dev.yonder.mpi.file.Transfer.Origin;
import dev.yonder.mpi.request.Operation;
import dev.yonder.mpi.request.Outcome;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;

/** A file's reads and writes in all their forms, with the view and the pointers that they use. */
public final class Transfers {
    private final Mode mode;
    private final Disk disk;
    private final Tasks tasks;
    private final Scratch scratch;
    private final SharedState shared;
    private final IndependentIo independent;
    private final boolean onOneHost;

    final AtomicLong pointer = new AtomicLong();
    volatile View view = View.WHOLE;
    volatile Hints hints;
    volatile boolean atomic;

    Transfers(Team team, Mode mode, Disk disk, Tasks tasks, Scratch scratch, SharedState shared) {
        this.mode = mode;
        this.disk = disk;
        this.tasks = tasks;
        this.scratch = scratch;
        this.shared = shared;
        hints = Hints.defaults(team.size());
        onOneHost = IntStream.range(0, team.size()).allMatch(rank -> team.hostOf(rank) == 0);
        independent = new IndependentIo(disk, scratch);
    }

    /** Reads or writes on the calling thread. */
    public Outcome run(Transfer transfer) {
        Payload payload = checked(transfer);
        // The pointers move under the lock, so that an interrupted wait for it has done nothing.
        long bytes = guarded(transfer.writes(), () -> {
            Access access = place(transfer, payload);
            return orRewind(transfer, access, () -> independent.run(access));
        });
        return transfer.outcome(payload, bytes);
    }

    /** Starts {@link #run}. The pointer moves now. */
    public Operation start(Transfer transfer) {
        Access access = place(transfer, checked(transfer));
        return new FileOperation(
                tasks.independent(access.writes(), () -> runAlone(access)), transfer, access.payload());
    }

    /** Reads or writes together with the other ranks. */
    public Outcome runAll(Transfer transfer) {
        if (transfer.origin() == Origin.SHARED_POINTER) {
            return startInRankOrder(transfer, true).finish();
        }
        Kind kind = kindOf(transfer);
        Access access = tasks.orExcuse(kind, () -> place(transfer, checked(transfer)));
        return transfer.outcome(access.payload(), orRewind(transfer, access, startTogether(kind, access, true)::await));
    }

    /** Starts {@link #runAll}. */
    public Operation startAll(Transfer transfer) {
        if (transfer.origin() == Origin.SHARED_POINTER) {
            return startInRankOrder(transfer, false);
        }
        Kind kind = kindOf(transfer);
        Access access = tasks.orExcuse(kind, () -> place(transfer, checked(transfer)));
        return new FileOperation(startTogether(kind, access, false), transfer, access.payload());
    }

    private Operation startInRankOrder(Transfer transfer, boolean waits) {
        Kind kind = kindOf(transfer);
        Payload payload = tasks.orExcuse(kind, () -> checked(transfer));
        Task task =
                tasks.collective(transfer.writes(), waits, call -> inRankOrder(call, kind, transfer.writes(), payload));
        return new FileOperation(task, transfer, payload);
    }

    private static Kind kindOf(Transfer transfer) {
        if (transfer.origin() == Origin.SHARED_POINTER) {
            return transfer.writes() ? Kind.WRITE_ORDERED : Kind.READ_ORDERED;
        }
        return transfer.writes() ? Kind.WRITE_ALL : Kind.READ_ALL;
    }

    private Task startTogether(Kind kind, Access access, boolean waits) {
        return tasks.collective(access.writes(), waits, call -> {
            // Atomic accesses that overlap must be applied whole, one after another, which stripes would not do.
            long[][] summaries = call.enter(kind, Stripes.summary(access, hints, !atomic));
            Stripes stripes = Stripes.plan(summaries, !access.writes() && onOneHost);
            long[] bytes = {0};
            if (stripes == null || !access.ascends()) {
                call.attempt(() -> bytes[0] = runAlone(access));
            }
            if (stripes != null) {
                try (TwoPhaseIo gathering = new TwoPhaseIo(call, disk, scratch, stripes, access)) {
                    long gathered = gathering.run();
                    bytes[0] = access.ascends() ? gathered : bytes[0];
                }
            }
            call.confirm();
            return bytes[0];
        });
    }

    private long inRankOrder(Collective call, Kind kind, boolean writes, Payload payload) {
        long[][] sizes = call.enter(kind, Access.bytesIn(view, payload));
        long before = bytesBelow(call.team().rank(), sizes);
        long start = call.fromFirstRank(() -> shared.advance(bytesBelow(sizes.length, sizes))) + before;
        long[] bytes = {0};
        call.attempt(() -> bytes[0] = runAlone(new Access(writes, view, start, payload)));
        call.confirm();
        return bytes[0];
    }

    private static long bytesBelow(int rank, long[][] sizes) {
        long bytes = 0;
        for (int lower = 0; lower < rank; lower++) {
            bytes += sizes[lower][0];
        }
        return bytes;
    }

    private Payload checked(Transfer transfer) {
        mode.requireAllows(transfer.writes());
        return transfer.payload(view.isExternal());
    }

    /** Finds where a transfer starts. A pointer moves by all that was asked for, even if a read then meets the file's end. */
    private Access place(Transfer transfer, Payload payload) {
        View current = view;
        long bytes = Access.bytesIn(current, payload);
        long start = switch (transfer.origin()) {
            case OFFSET -> current.moved(0, transfer.offset());
            case OWN_POINTER ->
                pointer.getAndUpdate(position -> {
                    current.requireHolds(position, bytes);
                    return position + bytes;
                });
            case SHARED_POINTER -> shared.advance(bytes);
        };
        return new Access(transfer.writes(), current, start, payload);
    }

    /** Puts this rank's pointer back after a failure, so that a second try goes to the same place. */
    private long orRewind(Transfer transfer, Access access, LongSupplier work) {
        try {
            return work.getAsLong();
        } catch (RuntimeException e) {
            if (transfer.origin() == Origin.OWN_POINTER) {
                pointer.compareAndSet(access.end(), access.start());
            }
            throw e;
        }
    }

    private long runAlone(Access access) {
        return access.bytes() == 0 ? 0 : guarded(access.writes(), () -> independent.run(access));
    }

    private long guarded(boolean writes, LongSupplier work) {
        return atomic ? shared.atomically(writes, work) : work.getAsLong();
    }
}

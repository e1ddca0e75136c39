package dev.yonder.mpi.file;

import dev.yonder.Epoch;
import dev.yonder.Request;
import dev.yonder.Team;
import dev.yonder.Window;
import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import dev.yonder.error.WaitInterruptedException;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** A file's shared pointer and the lock of its atomic mode. Both are in a window of rank 0, so there is no second file to remove. */
final class SharedState {
    private final Window window;

    /** Collective. */
    SharedState(Team team) {
        window = Window.allocate(team, team.rank() == 0 ? Long.BYTES : 0);
    }

    long position() {
        return update(Op.NO_OP, 0);
    }

    void moveTo(long position) {
        update(Op.REPLACE, position);
    }

    /** Moves the pointer on, and gives its old position. */
    long advance(long bytes) {
        return update(Op.SUM, bytes);
    }

    /** Tries to outlast interrupts, since an update whose result is dropped leaves a gap in the file. */
    private long update(Op op, long operand) {
        Supplier<Request<Long>> start = () -> window.fetchAndOpAsync(0, 0, op, DataType.LONG, operand);
        return Grace.await(Grace.get(start, _ -> start.get()));
    }

    /** Runs an access while no other thread of any rank writes in atomic mode, nor reads if this one writes. */
    long atomically(boolean writes, LongSupplier access) {
        Epoch epoch = writes ? window.lock(0) : window.lockShared(0);
        try {
            return access.getAsLong();
        } finally {
            try {
                epoch.close();
            } catch (WaitInterruptedException e) {
                // The release is on its way and the access is complete. The interrupt status tells the caller.
            }
        }
    }

    void close() {
        window.close();
    }
}

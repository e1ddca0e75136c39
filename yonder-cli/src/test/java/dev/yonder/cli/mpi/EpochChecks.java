package dev.yonder.cli.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.IntBuffer;
import java.util.stream.Stream;
import mpi.Group;
import mpi.Info;
import mpi.MPI;
import mpi.MPIException;
import mpi.Win;

@SuppressWarnings("ThreadPriorityCheck") // Polling ranks share cores.
final class EpochChecks extends Checks {
    private final IntBuffer base = MPI.newIntBuffer(2);
    private final Win win = new Win(base, 2, 1, MPI.INFO_NULL, world);
    private final Group target = world.getGroup().incl(new int[] {next});
    private final Group origin = world.getGroup().incl(new int[] {previous});

    EpochChecks() throws MPIException {}

    @Override
    void run() throws MPIException {
        assertThat(win.getErrhandler()).isSameAs(MPI.ERRORS_ARE_FATAL);
        win.setErrhandler(MPI.ERRORS_RETURN);
        outside();
        fences();
        activeTargets();
        locks();
        Info info = new Info();
        info.set("no_locks", "true");
        win.setInfo(info);
        refuses(() -> win.lockAll(0));
        win.free();
    }

    private void put() throws MPIException {
        win.put(ints(rank + 1), 1, MPI.INT, next, 0, 1, MPI.INT);
    }

    private static void refuses(Call... calls) {
        Stream.of(calls).forEach(call -> fails(MPI.ERR_RMA_SYNC, call));
    }

    private void outside() {
        refuses(
                this::put,
                win::complete,
                win::waitFor,
                win::test,
                win::unlockAll,
                win::flushAll,
                () -> win.unlock(0),
                () -> win.flush(0));
        fails(MPI.ERR_LOCKTYPE, () -> win.lock(0, 0, 0));
        fails(MPI.ERR_RANK, () -> win.lock(MPI.LOCK_SHARED, size, 0));
        fails(MPI.ERR_ASSERT, () -> win.fence(MPI.MODE_NOCHECK));
        fails(RMA_FLAVOR, () -> win.attach(base, 1));
        fails(MPI.ERR_BASE, () -> new Win(IntBuffer.allocate(1), 1, 1, MPI.INFO_NULL, world));
    }

    private void fences() throws MPIException {
        win.fence(0);
        win.rPut(ints(rank + 1), 1, MPI.INT, next, 0, 1, MPI.INT).waitFor();
        refuses(() -> win.lockAll(0), () -> win.flush(next));
        fails(MPI.ERR_DISP, () -> win.put(base, 1, MPI.INT, next, -1, 1, MPI.INT));
        win.fence(0);
        holds(base, previous + 1, 0);
        win.lock(MPI.LOCK_SHARED, next, MPI.MODE_NOCHECK);
        win.unlock(next);
        refuses(this::put);
        win.fence(MPI.MODE_NOSUCCEED);
        refuses(this::put);
    }

    private void activeTargets() throws MPIException {
        for (int round = 0; round < 2; round++) {
            base.put(0, 0);
            win.post(origin, 0);
            win.start(target, 0);
            refuses(
                    () -> win.start(target, 0),
                    () -> win.post(origin, 0),
                    () -> win.lock(MPI.LOCK_SHARED, 0, 0),
                    () -> win.fence(0));
            if (size > 1) {
                refuses(() -> win.put(base, 1, MPI.INT, rank, 0, 1, MPI.INT));
            }
            put();
            win.complete();
            if (round == 0) {
                win.waitFor();
            }
            while (round == 1 && !win.test()) {
                Thread.yield();
            }
            holds(base, previous + 1, 0);
        }
        world.barrier();
    }

    /** A get and a put make an increment only if the lock excludes the others. */
    private void locks() throws MPIException {
        IntBuffer counter = ints(0);
        for (int i = 0; i < 10; i++) {
            win.lock(MPI.LOCK_EXCLUSIVE, 0, 0);
            win.get(counter, 1, MPI.INT, 0, 1, 1, MPI.INT);
            win.flushLocal(0);
            win.put(counter.put(0, counter.get(0) + 1), 1, MPI.INT, 0, 1, 1, MPI.INT);
            win.unlock(0);
        }
        world.barrier();
        win.lock(MPI.LOCK_SHARED, rank, 0);
        refuses(() -> win.lock(MPI.LOCK_EXCLUSIVE, rank, 0), () -> win.lockAll(0), win::unlockAll);
        win.sync();
        assertThat(base.get(1)).isEqualTo(rank == 0 ? 10 * size : 0);
        win.unlock(rank);
    }
}

package dev.yonder.cli.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.List;
import mpi.Comm;
import mpi.Datatype;
import mpi.MPI;
import mpi.MPIException;
import mpi.Prequest;
import mpi.Win;

/** What the standard calls erroneous and programs do all the same. {@link #main} shows that Open MPI accepts each of these. */
final class HabitChecks extends Checks {
    HabitChecks() throws MPIException {}

    static void main(String[] arguments) throws MPIException {
        MPI.Init(arguments);
        new HabitChecks().run();
        MPI.Finalize();
    }

    @Override
    void run() throws MPIException {
        negativeStrides();
        largerCounts();
        messages();
        windows();
        int key = Comm.createKeyval();
        world.setAttr(key, 7);
        Comm.freeKeyval(key);
        assertThat(world.getAttr(key)).isEqualTo(7);
        assertThat(world.getGroup().excl(new int[] {0}).getSize()).isEqualTo(size - 1);
        assertThat(world.getGroup().incl(new int[] {0, 0}).getSize()).isEqualTo(2);
        double[] ofAnotherType = {rank, 1};
        world.allReduce(ofAnotherType, 2, MPI.LONG, MPI.MAX);
        assertThat(ofAnotherType).containsExactly(size - 1, 1);
        for (String name : List.of("command", "argv", "maxprocs", "soft", "host", "arch", "wdir", "thread_level")) {
            assertThat(MPI.INFO_ENV.get(name)).as(name).isNotEmpty();
        }
        assertThat(System.getenv("OMPI_COMM_WORLD_LOCAL_RANK")).isEqualTo(Integer.toString(rank));
        assertThat(System.getenv("OMPI_COMM_WORLD_SIZE")).isEqualTo(Integer.toString(size));
    }

    private static void negativeStrides() throws MPIException {
        Datatype backwards = committed(Datatype.createVector(3, 1, -2, MPI.INT));
        IntBuffer row = ints(each(10, i -> i));
        IntBuffer other =
                ByteBuffer.allocateDirect(20).order(ByteOrder.nativeOrder()).asIntBuffer();
        MPI.COMM_SELF.sendRecv(row.slice(9, 1), 1, backwards, 0, 0, MPI.slice(other, 4), 1, backwards, 0, 0);
        holds(other, 5, 0, 7, 0, 9);
    }

    private void largerCounts() throws MPIException {
        // The lengths go up and down, so that some fit the room that earlier calls have left and some do not.
        for (int count : new int[] {2, 2, 5, 0, 1, 200, 3, 1}) {
            IntBuffer text = ints(each(256, _ -> rank == 0 ? 1 : -1));
            world.bcast(text, rank == 0 ? count : count == 0 ? 0 : 256, MPI.INT, 0);
            holds(text, each(256, i -> rank == 0 || i < count ? 1 : -1));
        }
        IntBuffer share = ints(-1, -1);
        world.scatterv(
                ints(each(size, i -> i)), each(size, _ -> 1), each(size, i -> i), MPI.INT, share, 50, MPI.INT, 0);
        holds(share, rank, -1);
        IntBuffer all = ints(each(2 * size, _ -> -1));
        int[] twos = each(size, _ -> 2);
        int[] evens = each(size, i -> 2 * i);
        world.gatherv(ints(rank), 1, MPI.INT, all, twos, evens, MPI.INT, 0);
        holds(all, each(2 * size, i -> rank == 0 && i % 2 == 0 ? i / 2 : -1));
        world.allGather(ints(rank), 1, MPI.INT, all, 2, MPI.INT);
        holds(all, each(2 * size, i -> i % 2 == 0 ? i / 2 : -1));
    }

    private void messages() throws MPIException {
        IntBuffer one = ints(rank);
        world.ibSend(one, 1, MPI.INT, next, 1).waitFor();
        world.recv(one, 1000, MPI.INT, previous, 1);
        holds(one, previous);

        Prequest again = world.sendInit(ints(rank), 1, MPI.INT, next, 2);
        again.start();
        again.start();
        for (int i = 0; i < 2; i++) {
            assertThat(world.recv(one, 1, MPI.INT, previous, 2).getSource()).isEqualTo(previous);
        }
        again.waitFor();
        again.free();
    }

    private void windows() throws MPIException {
        IntBuffer base = MPI.newIntBuffer(rank == 0 ? size : 0);
        Win win = new Win(base, size, 1, MPI.INFO_NULL, world);
        assertThat(win.getAttr(MPI.WIN_SIZE)).isEqualTo(size * Integer.BYTES);
        IntBuffer own = ints(rank + 1);
        win.fence(0);
        win.rPut(own, 1, MPI.INT, 0, rank, 1, MPI.INT).waitFor();
        win.fence(0);
        holds(base, each(base.capacity(), i -> i + 1));
        world.barrier();
        win.lock(MPI.LOCK_SHARED, 0, 0);
        win.rPut(own, 1, MPI.INT, 0, rank, 1, MPI.INT).free();
        win.lock(MPI.LOCK_SHARED, 0, 0);
        win.free();
        // This window and its lock stay until Finalize.
        new Win(own, 1, 1, MPI.INFO_NULL, world).lockAll(0);
    }
}

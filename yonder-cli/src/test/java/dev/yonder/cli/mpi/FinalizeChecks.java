package dev.yonder.cli.mpi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.IntBuffer;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;

/** The other ranks finalize early, with a buffered message under way, while rank 0 goes on. */
final class FinalizeChecks extends Checks {
    FinalizeChecks() throws MPIException {}

    @Override
    void run() throws MPIException {
        if (rank == 0) {
            outlive();
        } else {
            MPI.attachBuffer(new byte[LARGE * Integer.BYTES + MPI.BSEND_OVERHEAD]);
            world.bSend(each(LARGE, i -> i + rank), LARGE, MPI.INT, 0, 1);
        }
        MPI.Finalize();
        assertThat(MPI.isInitialized() && MPI.isFinalized()).isTrue();
        assertThatThrownBy(world::barrier).hasMessage("MPI is finalized");
    }

    private void outlive() throws MPIException {
        IntBuffer own = ints(0);
        Request[] open = {
            world.iRecv(ints(0), 1, MPI.INT, MPI.ANY_SOURCE, 2), world.iRecv(own, 1, MPI.INT, MPI.ANY_SOURCE, 3)
        };
        IntBuffer later = ints(0);
        Request behind = world.iRecv(later, 1, MPI.INT, 0, 3);
        FutureTask<Integer> listener = new FutureTask<>(
                () -> world.recv(new int[1], 1, MPI.INT, MPI.ANY_SOURCE, 4).getSource());
        Thread.ofPlatform().start(listener);
        for (int other = 1; other < size; other++) {
            int source = other;
            int[] got = new int[LARGE];
            assertThatThrownBy(() -> world.recv(got, 1, MPI.INT, source, 0)).hasMessageContaining("left the job");
            world.recv(got, LARGE, MPI.INT, source, 1);
            assertThat(got).isEqualTo(each(LARGE, i -> i + source));
        }
        assertThat(world.iProbe(MPI.ANY_SOURCE, MPI.ANY_TAG)).isNull();
        assertThat(Request.testSome(open)).isEmpty();
        world.send(new int[] {5}, 1, MPI.INT, 0, 3);
        assertThat(Request.waitAny(open)).isOne();
        holds(own, 5);
        world.send(new int[] {6}, 1, MPI.INT, 0, 3);
        behind.waitFor();
        holds(later, 6);
        world.send(new int[1], 1, MPI.INT, 0, 4);
        assertThat(listener).succeedsWithin(Duration.ofMinutes(1)).isEqualTo(0);
        assertThatThrownBy(() -> world.recv(new int[1], 1, MPI.INT, MPI.ANY_SOURCE, 5))
                .hasMessageContaining("deadlock");
        open[0].cancel();
        assertThat(open[0].waitStatus().isCancelled()).isTrue();
    }
}

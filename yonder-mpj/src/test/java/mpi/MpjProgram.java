package mpi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;

/** Runs every area's checks in one job, and prints the name of each area that passed. It never calls {@code Finalize}. */
final class MpjProgram {
    private MpjProgram() {}

    static void main(String[] arguments) {
        assertThat(MPI.Initialized()).isFalse();
        assertThatThrownBy(MPI.COMM_WORLD::Barrier).isInstanceOf(MPIException.class);
        assertThat(MPI.Init(arguments)).containsExactly("own", "7");
        assertThat(arguments)
                .containsExactly("" + MPI.COMM_WORLD.Rank(), "" + MPI.COMM_WORLD.Size(), "smpdev", "own", "7");
        assertThat(MPI.Init(new String[] {"1", "2", "3", "4"})).hasSize(4);
        assertThat(MPI.Wtime()).isBetween(System.currentTimeMillis() / 1e3 - 60, System.currentTimeMillis() / 1e3 + 60);
        for (Checks area :
                List.of(new MessageChecks(), new CollectiveChecks(), new ObjectChecks(), new GroupChecks())) {
            area.run();
            MPI.COMM_WORLD.Barrier();
            if (area.rank == 0) {
                IO.println(area.getClass().getSimpleName());
            }
        }
    }
}

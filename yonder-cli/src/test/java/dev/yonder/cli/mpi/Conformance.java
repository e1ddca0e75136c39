package dev.yonder.cli.mpi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import mpi.MPI;

/** The program that runs every area's checks in one job, and prints the name of each area that all ranks passed. */
final class Conformance {
    private Conformance() {}

    static void main(String[] arguments) throws Exception {
        assertThat(MPI.isInitialized()).isFalse();
        assertThatThrownBy(MPI.COMM_WORLD::getRank).hasMessageContaining("not initialized");
        assertThat(MPI.InitThread(arguments, MPI.THREAD_MULTIPLE)).isEqualTo(MPI.THREAD_MULTIPLE);
        assertThat(MPI.COMM_WORLD.getErrhandler()).isSameAs(MPI.ERRORS_ARE_FATAL);
        MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
        List<Checks> areas = List.of(
                new EnvironmentChecks(),
                new DatatypeChecks(),
                new MessageChecks(),
                new RequestChecks(),
                new MovementChecks(),
                new ReductionChecks(),
                new CommunicatorChecks(),
                new IntercommChecks(),
                new HabitChecks(),
                new TopologyChecks(),
                new WindowChecks(),
                new EpochChecks(),
                new FinalizeChecks());
        for (Checks area : areas) {
            MPI.COMM_WORLD.barrier();
            area.run();
            if (area.rank == 0) {
                IO.println(area.getClass().getSimpleName());
            }
        }
    }
}

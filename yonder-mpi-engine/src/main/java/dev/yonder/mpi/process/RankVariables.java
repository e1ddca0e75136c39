package dev.yonder.mpi.process;

import java.util.List;

/** The variables that Open MPI's {@code mpirun} sets, which programs read since the bindings have no call for some of them. */
public final class RankVariables {
    private RankVariables() {}

    /** Gives the words that go before the command of one rank of a job on one host. More settings may follow them. */
    public static List<String> command(int rank, int size) {
        return List.of(
                "/usr/bin/env",
                "OMPI_COMM_WORLD_RANK=" + rank,
                "OMPI_COMM_WORLD_LOCAL_RANK=" + rank,
                "OMPI_COMM_WORLD_NODE_RANK=" + rank,
                "OMPI_COMM_WORLD_SIZE=" + size,
                "OMPI_COMM_WORLD_LOCAL_SIZE=" + size,
                "OMPI_UNIVERSE_SIZE=" + size);
    }
}

package dev.yonder.cli.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.IntBuffer;
import java.util.List;
import mpi.CartComm;
import mpi.DistGraphNeighbors;
import mpi.GraphComm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;

final class TopologyChecks extends Checks {
    TopologyChecks() throws MPIException {}

    @Override
    void run() throws MPIException {
        assertThat(balanced(6, 0, 0)).containsExactly(3, 2);
        assertThat(balanced(7, 0, 0)).containsExactly(7, 1);
        assertThat(balanced(6, 0, 3, 0)).containsExactly(2, 3, 1);
        assertThat(balanced(72, 0, 0)).containsExactly(9, 8);
        fails(MPI.ERR_DIMS, () -> balanced(7, 0, 3, 0));
        fails(MPI.ERR_TOPOLOGY, () -> world.neighborAllGather(new int[1], 1, MPI.INT, new int[1], 1, MPI.INT));
        assertThat(world.getTopology()).isEqualTo(MPI.UNDEFINED);
        grid();
        assertThat(world.createCart(new int[] {1}, new boolean[1], false).isNull())
                .isEqualTo(rank > 0);
        graph();
        distributedGraphs();
    }

    private static int[] balanced(int nodes, int... sizes) throws MPIException {
        CartComm.createDims(nodes, sizes);
        return sizes;
    }

    /** The second axis is periodic and has 1 or 2 ranks, so one rank is the neighbour on both of its sides. */
    private void grid() throws MPIException {
        int[] sizes = balanced(size, 0, 0);
        int columns = sizes[1];
        CartComm grid =
                world.createCart(sizes, new boolean[] {false, true}, true).iDup();
        grid.getRequest().waitFor();
        assertThat(grid.getTopology()).isEqualTo(MPI.CART);
        assertThat(grid.getCoords(rank)).containsExactly(rank / columns, rank % columns);
        assertThat(grid.getRank(new int[] {rank / columns, rank % columns - columns}))
                .isEqualTo(rank);
        assertThat(grid.getTopo().getCoord(0)).isEqualTo(rank / columns);
        fails(MPI.ERR_ARG, () -> grid.getRank(new int[] {-1, 0}));
        int up = rank < columns ? MPI.PROC_NULL : rank - columns;
        int down = rank + columns >= size ? MPI.PROC_NULL : rank + columns;
        int beside = grid.shift(1, 1).getRankDest();
        assertThat(List.of(grid.shift(0, 1).getRankSource(), grid.shift(0, 1).getRankDest(), beside))
                .containsExactly(up, down, rank ^ (columns - 1));
        Request bystander = grid.iRecv(ints(0), 1, MPI.INT, MPI.ANY_SOURCE, MPI.ANY_TAG);
        IntBuffer got = ints(-1, -1, -1, -1);
        grid.iNeighborAllToAll(ints(each(4, side -> 10 * rank + side)), 1, MPI.INT, got, 1, MPI.INT)
                .waitFor();
        holds(got, up < 0 ? -1 : 10 * up + 1, down < 0 ? -1 : 10 * down, 10 * beside + 3, 10 * beside + 2);
        bystander.cancel();
        assertThat(bystander.waitStatus().isCancelled()).isTrue();
        CartComm column = grid.sub(new boolean[] {true, false});
        assertThat(List.of(column.getSize(), column.getRank(), column.getTopo().getDimCount()))
                .containsExactly(sizes[0], rank / columns, 1);
        assertThat(grid.sub(new boolean[2]).getSize()).isOne();
    }

    private void graph() throws MPIException {
        int[] edges = each(2 * size, i -> (i / 2 + (i % 2 == 0 ? size - 1 : 1)) % size);
        GraphComm ring =
                world.createGraph(each(size, r -> 2 * r + 2), edges, false).dup();
        assertThat(ring.getNeighbors(rank)).containsExactly(previous, next);
        assertThat(ring.getDims().getEdgeCount()).isEqualTo(2 * size);
        fails(MPI.ERR_TOPOLOGY, ring::getDistGraphNeighbors);
        int[] got = {-1, -1, -1};
        ring.neighborAllGather(new int[] {rank}, 1, MPI.INT, got, 1, spaced());
        assertThat(got).containsExactly(previous, -1, next);
        ring.neighborAllGatherv(new int[] {rank}, 1, MPI.INT, got, new int[] {1, 1}, new int[] {1, 0}, MPI.INT);
        assertThat(got).containsExactly(next, previous, next);
    }

    private void distributedGraphs() throws MPIException {
        int named = rank == 0 ? size : 0;
        for (GraphComm ring : List.of(
                world.createDistGraph(
                        each(named, r -> r),
                        each(named, _ -> 1),
                        each(named, r -> (r + 1) % size),
                        each(named, r -> 10 + r),
                        MPI.INFO_NULL,
                        false),
                world.createDistGraphAdjacent(
                        new int[] {previous},
                        new int[] {10 + previous},
                        new int[] {next},
                        new int[] {10 + rank},
                        MPI.INFO_NULL,
                        false))) {
            DistGraphNeighbors edges = ring.getDistGraphNeighbors();
            assertThat(List.of(
                            edges.getInDegree(),
                            edges.getSource(0),
                            edges.getSourceWeight(0),
                            edges.getOutDegree(),
                            edges.getDestination(0),
                            edges.getDestinationWeight(0)))
                    .containsExactly(1, previous, 10 + previous, 1, next, 10 + rank);
            int[] got = new int[LARGE + 1];
            ring.neighborAllToAllv(
                    each(LARGE, _ -> rank),
                    new int[] {LARGE},
                    new int[1],
                    MPI.INT,
                    got,
                    new int[] {LARGE},
                    new int[] {1},
                    MPI.INT);
            assertThat(got).isEqualTo(each(LARGE + 1, i -> i == 0 ? 0 : previous));
        }
        GraphComm star = world.createDistGraph(new int[] {rank}, new int[] {1}, new int[] {0}, MPI.INFO_NULL, false);
        assertThat(List.of(
                        star.getDistGraphNeighbors().getInDegree(),
                        star.getDistGraphNeighbors().isWeighted()))
                .containsExactly(named, false);
    }
}

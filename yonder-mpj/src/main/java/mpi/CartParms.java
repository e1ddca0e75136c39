package mpi;

import dev.yonder.mpi.topology.Grid;

/** A grid's shape, and the caller's place in it. */
public class CartParms {
    public int[] dims;
    public boolean[] periods;
    public int[] coords;

    CartParms(Grid grid, int rank) {
        dims = grid.sizes();
        periods = grid.periods();
        coords = grid.coordinates(rank);
    }
}

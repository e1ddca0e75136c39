package mpi;

import dev.yonder.mpi.comm.Context;
import dev.yonder.mpi.topology.Grid;
import java.util.Objects;

/** A communicator whose ranks form a grid. Its own queries are local. */
public class Cartcomm extends Intracomm {
    private final Grid grid;

    Cartcomm(Context context) {
        super(context);
        grid = (Grid) Objects.requireNonNull(context.topology());
    }

    @Override
    public Object clone() throws MPIException {
        return new Cartcomm(duplicate());
    }

    /** Gives the shape, and the caller's coordinates. */
    public CartParms Get() throws MPIException {
        return new CartParms(grid, Rank());
    }

    /** Gives the rank at coordinates, which wrap around on a periodic axis. */
    public int Rank(int[] coords) throws MPIException {
        return Calls.call(() -> grid.rankAt(coords));
    }

    /** Gives a rank's coordinates. */
    public int[] Coords(int rank) throws MPIException {
        return Calls.call(() -> grid.coordinates(rank));
    }

    /** Gives the ranks so many steps before and after the caller on an axis. */
    public ShiftParms Shift(int direction, int disp) throws MPIException {
        return Calls.call(() -> new ShiftParms(
                grid.neighbour(Rank(), direction, -(long) disp), grid.neighbour(Rank(), direction, disp)));
    }

    /** Cuts the grid into grids of the axes that remain. Collective. */
    public Cartcomm Sub(boolean[] remainDims) throws MPIException {
        return Calls.call(() -> new Cartcomm(derive().subGrid(grid, remainDims)));
    }

    /** Gives the rank that the caller would have in a grid, or {@link MPI#UNDEFINED}. */
    public int Map(int[] dims, boolean[] periods) throws MPIException {
        return Numbers.rankOut(Calls.call(() -> derive().placeAmong(new Grid(dims, periods, Size()).size())));
    }

    /** Fills the zero entries so that the grid has so many nodes and is as square as can be. */
    public static void Dims_create(int nnodes, int[] dims) throws MPIException {
        Calls.run(() -> Grid.balance(nnodes, dims));
    }
}

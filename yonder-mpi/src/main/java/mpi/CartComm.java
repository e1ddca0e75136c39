package mpi;

import dev.yonder.mpi.comm.Context;
import dev.yonder.mpi.topology.Grid;
import java.util.Objects;

/** A communicator whose ranks form a grid. Its own queries are local. */
public final class CartComm extends Intracomm {
    private final Grid grid;

    CartComm(Context context) {
        super(context);
        grid = (Grid) Objects.requireNonNull(context.topology());
    }

    @Override
    public CartComm clone() {
        return (CartComm) super.clone();
    }

    @Override
    public CartComm dup() throws MPIException {
        return duplicate(CartComm::new);
    }

    @Override
    public CartComm iDup() throws MPIException {
        return startDuplicate(CartComm::new);
    }

    @Override
    public CartComm dupWithInfo(Info info) throws MPIException {
        CartComm copy = dup();
        copy.replaceHints(info);
        return copy;
    }

    /** Gives the shape, and the caller's coordinates. */
    public CartParms getTopo() throws MPIException {
        return call(() -> new CartParms(
                grid.sizes(), grid.periods(), grid.coordinates(context().team().rank())));
    }

    /** Gives the rank at coordinates, which wrap around on a periodic axis. */
    public int getRank(int[] coords) throws MPIException {
        return call(() -> grid.rankAt(coords));
    }

    /** Gives a rank's coordinates. */
    public int[] getCoords(int rank) throws MPIException {
        return call(() -> grid.coordinates(rank));
    }

    /** Gives the ranks so many steps before and after the caller on an axis, or {@link MPI#PROC_NULL} beyond an edge. */
    public ShiftParms shift(int direction, int disp) throws MPIException {
        int rank = getRank();
        return call(() ->
                new ShiftParms(grid.neighbour(rank, direction, -(long) disp), grid.neighbour(rank, direction, disp)));
    }

    /** Cuts the grid into grids of the axes that remain. Collective. */
    public CartComm sub(boolean[] remainDims) throws MPIException {
        return call(() -> new CartComm(derive().subGrid(grid, remainDims)));
    }

    /** Gives the rank that the caller would have in a grid, or {@link MPI#UNDEFINED}. */
    public int map(int[] dims, boolean[] periods) throws MPIException {
        return call(() -> derive().placeAmong(new Grid(dims, periods, context().peers()).size()));
    }

    /** Fills the zero entries so that the grid has so many nodes and is as square as can be. */
    public static void createDims(int nnodes, int[] dims) throws MPIException {
        Errhandler.run(() -> Grid.balance(nnodes, dims));
    }
}

package mpi;

import java.util.Arrays;
import java.util.stream.IntStream;

/** A Cartesian topology, whose ranks are in row-major order. */
final class Grid implements Topology {
    private final int[] sizes;
    private final boolean[] periodic;
    private final int size;

    Grid(int[] sizes, boolean[] periodic, int ranks) {
        Checks.requireLength(periodic.length, sizes.length, "periods");
        long product = 1;
        for (int axis : sizes) {
            product *= axis;
            if (axis <= 0 || product > ranks) {
                throw new Misuse(
                        axis <= 0 ? MPI.ERR_DIMS : MPI.ERR_ARG,
                        ranks + " ranks cannot make a grid of " + Arrays.toString(sizes));
            }
        }
        this.sizes = sizes.clone();
        this.periodic = periodic.clone();
        size = (int) product;
    }

    int size() {
        return size;
    }

    CartParms describe(int rank) {
        return new CartParms(sizes, periodic, coordinates(rank));
    }

    int[] coordinates(int rank) {
        int rest = Checks.index(rank, size, MPI.ERR_RANK, "rank");
        int[] coordinates = new int[sizes.length];
        for (int axis = sizes.length - 1; axis >= 0; axis--) {
            coordinates[axis] = rest % sizes[axis];
            rest /= sizes[axis];
        }
        return coordinates;
    }

    int rankAt(int[] coordinates) {
        Checks.requireLength(coordinates.length, sizes.length, "coordinates");
        int rank = 0;
        for (int axis = 0; axis < sizes.length; axis++) {
            int place = periodic[axis] ? Math.floorMod(coordinates[axis], sizes[axis]) : coordinates[axis];
            rank = rank * sizes[axis] + Checks.index(place, sizes[axis], MPI.ERR_ARG, "coordinate");
        }
        return rank;
    }

    int neighbour(int rank, int axis, long steps) {
        int[] coordinates = coordinates(rank);
        long place = coordinates[Checks.index(axis, sizes.length, MPI.ERR_DIMS, "dimension")] + steps;
        coordinates[axis] = Math.floorMod(place, sizes[axis]);
        return periodic[axis] || coordinates[axis] == place ? rankAt(coordinates) : MPI.PROC_NULL;
    }

    /** Gives the grid of some of the axes. */
    Grid keeping(boolean[] kept) {
        Checks.requireLength(kept.length, sizes.length, "flags");
        int[] axes = IntStream.range(0, sizes.length).filter(axis -> kept[axis]).toArray();
        boolean[] keptPeriodic = new boolean[axes.length];
        for (int i = 0; i < axes.length; i++) {
            keptPeriodic[i] = periodic[axes[i]];
        }
        return new Grid(IntStream.of(axes).map(axis -> sizes[axis]).toArray(), keptPeriodic, size);
    }

    /** Gives the first rank of the sub-grid that a rank is in. */
    int corner(int rank, boolean[] kept) {
        int[] coordinates = coordinates(rank);
        Arrays.setAll(coordinates, axis -> kept[axis] ? 0 : coordinates[axis]);
        return rankAt(coordinates);
    }

    @Override
    public int kind() {
        return MPI.CART;
    }

    @Override
    public int[] sources(int rank) {
        return IntStream.range(0, 2 * sizes.length)
                .map(side -> neighbour(rank, side / 2, side % 2 == 0 ? -1 : 1))
                .toArray();
    }

    @Override
    public int sendTag(int index) {
        return index;
    }

    /** What is sent downwards arrives from above, also where one rank is the neighbour on both sides. */
    @Override
    public int receiveTag(int index) {
        return index ^ 1;
    }

    /** Fills the zero entries with falling factors, of which the largest is as small as can be, then the next, and so on. */
    static void balance(int nodes, int[] sizes) {
        int rest = nodes;
        for (int fixed : sizes) {
            rest = fixed < 0 || (fixed > 0 && rest % fixed != 0) ? 0 : rest / Math.max(1, fixed);
        }
        int[] factors =
                new int[(int) IntStream.of(sizes).filter(axis -> axis == 0).count()];
        if (rest <= 0 || !factor(rest, rest, factors, 0)) {
            throw new Misuse(MPI.ERR_DIMS, nodes + " nodes cannot make a grid of " + Arrays.toString(sizes));
        }
        for (int axis = 0, next = 0; axis < sizes.length; axis++) {
            sizes[axis] = sizes[axis] == 0 ? factors[next++] : sizes[axis];
        }
    }

    private static boolean factor(int product, int largest, int[] factors, int from) {
        if (from == factors.length) {
            return product == 1;
        }
        int smallest = Math.max(1, (int) Math.pow(product, 1.0 / (factors.length - from)));
        for (long factor = smallest; factor <= Math.min(largest, product); factor++) {
            factors[from] = (int) factor;
            if (product % factor == 0 && factor(product / factors[from], factors[from], factors, from + 1)) {
                return true;
            }
        }
        return false;
    }
}

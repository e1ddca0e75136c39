package dev.yonder.mpi.topology;

import dev.yonder.mpi.error.Checks;
import dev.yonder.mpi.error.ErrorClass;
import dev.yonder.mpi.error.Misuse;
import dev.yonder.mpi.process.Ranks;
import java.util.Arrays;
import java.util.stream.IntStream;

/** A Cartesian topology, whose ranks are in row-major order. */
public final class Grid implements Topology {
    private final int[] sizes;
    private final boolean[] periodic;
    private final int size;

    public Grid(int[] sizes, boolean[] periodic, int ranks) {
        Checks.requireLength(periodic.length, sizes.length, "periods");
        long product = 1;
        for (int axis : sizes) {
            product *= axis;
            if (axis <= 0 || product > ranks) {
                throw new Misuse(
                        axis <= 0 ? ErrorClass.DIMS : ErrorClass.ARG,
                        ranks + " ranks cannot make a grid of " + Arrays.toString(sizes));
            }
        }
        this.sizes = sizes.clone();
        this.periodic = periodic.clone();
        size = (int) product;
    }

    public int size() {
        return size;
    }

    public int[] sizes() {
        return sizes.clone();
    }

    public boolean[] periods() {
        return periodic.clone();
    }

    public int[] coordinates(int rank) {
        int rest = Checks.index(rank, size, ErrorClass.RANK, "rank");
        int[] coordinates = new int[sizes.length];
        for (int axis = sizes.length - 1; axis >= 0; axis--) {
            coordinates[axis] = rest % sizes[axis];
            rest /= sizes[axis];
        }
        return coordinates;
    }

    public int rankAt(int[] coordinates) {
        Checks.requireLength(coordinates.length, sizes.length, "coordinates");
        int rank = 0;
        for (int axis = 0; axis < sizes.length; axis++) {
            int place = periodic[axis] ? Math.floorMod(coordinates[axis], sizes[axis]) : coordinates[axis];
            rank = rank * sizes[axis] + Checks.index(place, sizes[axis], ErrorClass.ARG, "coordinate");
        }
        return rank;
    }

    public int neighbour(int rank, int axis, long steps) {
        int[] coordinates = coordinates(rank);
        long place = coordinates[Checks.index(axis, sizes.length, ErrorClass.DIMS, "dimension")] + steps;
        coordinates[axis] = Math.floorMod(place, sizes[axis]);
        return periodic[axis] || coordinates[axis] == place ? rankAt(coordinates) : Ranks.PROC_NULL;
    }

    /** Gives the grid of some of the axes. */
    public Grid keeping(boolean[] kept) {
        Checks.requireLength(kept.length, sizes.length, "flags");
        int[] axes = IntStream.range(0, sizes.length).filter(axis -> kept[axis]).toArray();
        boolean[] keptPeriodic = new boolean[axes.length];
        for (int i = 0; i < axes.length; i++) {
            keptPeriodic[i] = periodic[axes[i]];
        }
        return new Grid(IntStream.of(axes).map(axis -> sizes[axis]).toArray(), keptPeriodic, size);
    }

    /** Gives the first rank of the sub-grid that a rank is in. */
    public int corner(int rank, boolean[] kept) {
        int[] coordinates = coordinates(rank);
        Arrays.setAll(coordinates, axis -> kept[axis] ? 0 : coordinates[axis]);
        return rankAt(coordinates);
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
    public static void balance(int nodes, int[] sizes) {
        int rest = nodes;
        for (int fixed : sizes) {
            rest = fixed < 0 || (fixed > 0 && rest % fixed != 0) ? 0 : rest / Math.max(1, fixed);
        }
        int[] factors =
                new int[(int) IntStream.of(sizes).filter(axis -> axis == 0).count()];
        if (rest <= 0 || !factor(rest, rest, factors, 0)) {
            throw new Misuse(ErrorClass.DIMS, nodes + " nodes cannot make a grid of " + Arrays.toString(sizes));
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

package mpi;

/** A grid's shape, and the caller's place in it. */
public final class CartParms {
    private final int[] sizes;
    private final boolean[] periodic;
    private final int[] coordinates;

    CartParms(int[] sizes, boolean[] periodic, int[] coordinates) {
        this.sizes = sizes;
        this.periodic = periodic;
        this.coordinates = coordinates;
    }

    public int getDimCount() {
        return sizes.length;
    }

    public int getDim(int axis) {
        return sizes[axis];
    }

    public boolean getPeriod(int axis) {
        return periodic[axis];
    }

    public int getCoord(int axis) {
        return coordinates[axis];
    }
}

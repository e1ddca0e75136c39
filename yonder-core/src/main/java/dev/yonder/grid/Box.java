package dev.yonder.grid;

import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A range of sites in each dimension, in the coordinates of the whole lattice. It may be empty. Immutable. */
public final class Box {
    private final int[] from;
    private final int[] to;

    Box(int[] from, int[] to) {
        this.from = from;
        this.to = to;
    }

    /** {@return the first coordinate in a dimension} */
    public int from(int dimension) {
        return from[dimension];
    }

    /** {@return the coordinate after the last in a dimension} */
    public int to(int dimension) {
        return to[dimension];
    }

    /** {@return the number of sites along a dimension} */
    public int size(int dimension) {
        return to[dimension] - from[dimension];
    }

    /** {@return the number of sites} */
    public long sites() {
        return IntStream.range(0, from.length).mapToLong(this::size).reduce(1, Math::multiplyExact);
    }

    /** {@return whether the site with these coordinates is in the box} */
    public boolean contains(int... coordinates) {
        if (coordinates.length != from.length) {
            throw new IllegalArgumentException(coordinates.length + " coordinates were given for the box " + this);
        }
        for (int dimension = 0; dimension < from.length; dimension++) {
            if (coordinates[dimension] < from[dimension] || coordinates[dimension] >= to[dimension]) {
                return false;
            }
        }
        return true;
    }

    Box with(int dimension, int newFrom, int newTo) {
        Box changed = new Box(from.clone(), to.clone());
        changed.from[dimension] = newFrom;
        changed.to[dimension] = newTo;
        return changed;
    }

    /** Gives the ranges, as in {@code [0, 8) x [4, 8)}. */
    @Override
    public String toString() {
        return IntStream.range(0, from.length)
                .mapToObj(dimension -> "[" + from[dimension] + ", " + to[dimension] + ")")
                .collect(Collectors.joining(" x "));
    }
}

package dev.yonder.grid;

import java.util.Arrays;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A box of points that wraps around in some dimensions: the sites of a field, or the places of a {@link Grid}. Points are
 * numbered with dimension 0 running fastest, as {@code x + X * (y + Y * z)}. Immutable; no method communicates.
 */
public final class Lattice {
    private final int[] sizes;
    private final boolean[] periodic;
    private final long points;

    private Lattice(int[] sizes, boolean[] periodic) {
        this.sizes = sizes;
        this.periodic = periodic;
        if (sizes.length == 0 || Arrays.stream(sizes).anyMatch(size -> size < 1)) {
            throw new IllegalArgumentException(
                    "a lattice needs one or more sizes of at least 1, not " + Arrays.toString(sizes));
        }
        try {
            points = Arrays.stream(sizes).asLongStream().reduce(1, Math::multiplyExact);
        } catch (ArithmeticException e) {
            throw new IllegalArgumentException("a lattice of " + this + " has 2^63 points or more", e);
        }
    }

    /** {@return a lattice with so many points in each dimension, and periodic in none} */
    public static Lattice of(int... sizes) {
        return new Lattice(sizes.clone(), new boolean[sizes.length]);
    }

    /** {@return this lattice, periodic in every dimension} */
    public Lattice periodic() {
        return periodicIn(IntStream.range(0, sizes.length).toArray());
    }

    /** {@return this lattice, periodic in these dimensions and no other} */
    public Lattice periodicIn(int... dimensions) {
        boolean[] chosen = new boolean[sizes.length];
        for (int dimension : dimensions) {
            chosen[Objects.checkIndex(dimension, sizes.length)] = true;
        }
        return new Lattice(sizes, chosen);
    }

    /** {@return the number of dimensions} */
    public int dimensions() {
        return sizes.length;
    }

    /** {@return the number of points along a dimension} */
    public int size(int dimension) {
        return sizes[dimension];
    }

    /** {@return whether the last point of a dimension is next to its first} */
    public boolean isPeriodic(int dimension) {
        return periodic[dimension];
    }

    /** {@return the number of points} */
    public long points() {
        return points;
    }

    /** {@return the coordinates of a point, in a new array} */
    public int[] coordinatesOf(long point) {
        long rest = Objects.checkIndex(point, points);
        int[] coordinates = new int[sizes.length];
        for (int dimension = 0; dimension < sizes.length; dimension++) {
            coordinates[dimension] = (int) (rest % sizes[dimension]);
            rest /= sizes[dimension];
        }
        return coordinates;
    }

    /** {@return the number of a point, or {@link Grid#NONE} beyond an edge that is not periodic} */
    public long pointAt(int... coordinates) {
        requireOneEach("coordinates", coordinates.length);
        long point = 0;
        for (int dimension = sizes.length - 1; dimension >= 0; dimension--) {
            int wrapped = Math.floorMod(coordinates[dimension], sizes[dimension]);
            if (wrapped != coordinates[dimension] && !periodic[dimension]) {
                return Grid.NONE;
            }
            point = point * sizes[dimension] + wrapped;
        }
        return point;
    }

    /**
     * Gives the shape of the grid that divides this lattice into blocks with the least surface between them. Of equal shapes it
     * takes the one that cuts the later dimensions, whose faces are contiguous in memory. It is periodic where this lattice is.
     *
     * @throws IllegalArgumentException if every shape would leave a block empty
     */
    public Lattice cut(int blocks) {
        if (blocks < 1) {
            throw new IllegalArgumentException("a lattice cannot be cut into " + blocks + " blocks");
        }
        return Factors.of(blocks, sizes.length, (dimension, factor) -> factor <= sizes[dimension]).stream()
                .reduce((best, shape) -> surface(shape) < surface(best) ? shape : best)
                .map(this::withSizes)
                .orElseThrow(() -> new IllegalArgumentException(
                        "no grid of " + blocks + " ranks gives each of them a part of " + this + " sites"));
    }

    private double surface(int[] shape) {
        double sites = 0;
        for (int dimension = 0; dimension < sizes.length; dimension++) {
            int cuts = periodic[dimension] && shape[dimension] > 1 ? shape[dimension] : shape[dimension] - 1;
            sites += cuts * crossSection(dimension);
        }
        return sites;
    }

    /** The number of points in a plane across a dimension. */
    double crossSection(int dimension) {
        long plane = points / sizes[dimension];
        return (double) plane;
    }

    Lattice withSizes(int[] others) {
        return new Lattice(others, periodic);
    }

    void requireOneEach(String what, int count) {
        if (count != sizes.length) {
            throw new IllegalArgumentException(
                    count + " " + what + " were given for the " + sizes.length + " dimensions of " + this);
        }
    }

    /** Tells whether another lattice has the same sizes and is periodic in the same dimensions. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Lattice lattice
                && Arrays.equals(sizes, lattice.sizes)
                && Arrays.equals(periodic, lattice.periodic);
    }

    /** Agrees with {@link #equals}. */
    @Override
    public int hashCode() {
        return 31 * Arrays.hashCode(sizes) + Arrays.hashCode(periodic);
    }

    /** Gives the sizes, as in {@code 4x4x8 (periodic in [2])}. */
    @Override
    public String toString() {
        int[] wrapping =
                IntStream.range(0, sizes.length).filter(this::isPeriodic).toArray();
        return Arrays.stream(sizes).mapToObj(Integer::toString).collect(Collectors.joining("x"))
                + (wrapping.length == 0 ? "" : " (periodic in " + Arrays.toString(wrapping) + ")");
    }
}

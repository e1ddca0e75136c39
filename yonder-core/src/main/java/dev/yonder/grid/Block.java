package dev.yonder.grid;

import dev.yonder.Team;
import dev.yonder.data.Layout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * This rank's part of a lattice, with the ghost sites around it, and where each site is in the array that holds a field.
 * Dimension 0 runs fastest. Where a size does not divide evenly, the first blocks are one site larger.
 *
 * <p>Coordinates are those of the whole lattice and do not wrap around: the ghost before site 0 is at -1. Indices count sites,
 * so component {@code c} of {@code n} is at {@code n * index + c}. Immutable; only {@link #of(Team, Lattice, int...)}
 * communicates.
 */
public final class Block {
    private final Grid grid;
    private final Lattice sites;
    private final int[] ghosts;
    private final Box owned;
    private final Box stored;
    private final Box interior;
    private final List<Box> rim;
    private final long[] strides;

    private Block(Grid grid, Lattice sites, int[] ghosts) {
        this.grid = grid;
        this.sites = sites;
        this.ghosts = ghosts;
        int dimensions = sites.dimensions();
        IntStream.range(0, dimensions).forEach(this::requireRoom);
        this.owned = ownedBy(grid.team().rank());
        Box padded = owned;
        Box inner = owned;
        List<Box> slabs = new ArrayList<>();
        for (int dimension = dimensions - 1; dimension >= 0; dimension--) {
            int from = owned.from(dimension);
            int to = owned.to(dimension);
            int innerFrom = from + exchanged(Grid.backward(dimension));
            int innerTo = Math.max(innerFrom, to - exchanged(Grid.forward(dimension)));
            slabs.add(inner.with(dimension, from, innerFrom));
            slabs.add(inner.with(dimension, innerTo, to));
            inner = inner.with(dimension, innerFrom, innerTo);
            padded = padded.with(dimension, from - ghosts[dimension], to + ghosts[dimension]);
        }
        this.stored = padded;
        this.interior = inner;
        this.rim = List.copyOf(slabs.stream().filter(slab -> slab.sites() > 0).toList());
        this.strides = new long[dimensions + 1];
        strides[0] = 1;
        for (int dimension = 0; dimension < dimensions; dimension++) {
            strides[dimension + 1] = Math.multiplyExact(strides[dimension], stored.size(dimension));
        }
    }

    /** Divides a lattice over the grid that {@linkplain Grid#fit fits} it, as the other form does. Collective; waits. */
    public static Block of(Team team, Lattice sites, int... ghosts) {
        return of(Grid.fit(team, sites), sites, ghosts);
    }

    /**
     * Divides a lattice over a grid that is periodic in the same dimensions. Not collective.
     *
     * @param ghosts the number of ghost layers on each side: none for 0, one width for all dimensions, or one for each
     * @throws IllegalArgumentException on all ranks alike, if any block would be empty or narrower than its ghosts
     */
    public static Block of(Grid grid, Lattice sites, int... ghosts) {
        int dimensions = sites.dimensions();
        if (dimensions != grid.shape().dimensions()
                || IntStream.range(0, dimensions)
                        .anyMatch(dimension ->
                                sites.isPeriodic(dimension) != grid.shape().isPeriodic(dimension))) {
            throw new IllegalArgumentException("a grid of " + grid + " cannot divide sites of " + sites
                    + ": they must have the same dimensions, and be periodic in the same ones");
        }
        int[] widths = ghosts.clone();
        if (ghosts.length <= 1) {
            widths = new int[dimensions];
            Arrays.fill(widths, ghosts.length == 0 ? 0 : ghosts[0]);
        }
        sites.requireOneEach("ghost widths", widths.length);
        return new Block(grid, sites, widths);
    }

    /** {@return the grid whose ranks hold the blocks} */
    public Grid grid() {
        return grid;
    }

    /** {@return the whole lattice} */
    public Lattice sites() {
        return sites;
    }

    /** {@return the sites that this rank computes} */
    public Box owned() {
        return owned;
    }

    /** {@return the owned sites that are further than the ghost width from every ghost that an exchange fills} */
    public Box interior() {
        return interior;
    }

    /** {@return the owned sites outside the {@link #interior}, as boxes that do not overlap} */
    public List<Box> rim() {
        return rim;
    }

    /** {@return the sites that a field's array holds: the owned ones and the ghosts} */
    public Box stored() {
        return stored;
    }

    /** {@return the sites that a rank computes} */
    public Box ownedBy(int rank) {
        int[] place = grid.coordinatesOf(rank);
        int[] from = new int[place.length];
        int[] to = new int[place.length];
        Arrays.setAll(from, dimension -> start(dimension, place[dimension]));
        Arrays.setAll(to, dimension -> start(dimension, place[dimension] + 1));
        return new Box(from, to);
    }

    /** {@return the rank that owns a site, whose coordinates wrap around where they may, or {@link Grid#NONE}} */
    public int ownerOf(int... coordinates) {
        long site = sites.pointAt(coordinates);
        if (site == Grid.NONE) {
            return Grid.NONE;
        }
        int[] place = sites.coordinatesOf(site);
        for (int dimension = 0; dimension < place.length; dimension++) {
            int narrow = sites.size(dimension) / grid.shape().size(dimension);
            int wideBlocks = sites.size(dimension) % grid.shape().size(dimension);
            place[dimension] =
                    (int) Math.max(place[dimension] / (narrow + 1L), (place[dimension] - wideBlocks) / narrow);
        }
        return grid.rankAt(place);
    }

    /** {@return the number of {@link #stored} sites, for an array; a larger block needs a segment and {@link Box#sites}} */
    public int length() {
        return narrow(strides[ghosts.length]);
    }

    /** {@return how far the index moves for one step in a dimension} */
    public int stride(int dimension) {
        return narrow(strides[dimension]);
    }

    /** {@return the index of a stored site of a 2-D lattice} */
    public int index(int x, int y) {
        sites.requireOneEach("coordinates", 2);
        return narrow(term(0, x) + term(1, y));
    }

    /** {@return the index of a stored site of a 3-D lattice} */
    public int index(int x, int y, int z) {
        sites.requireOneEach("coordinates", 3);
        return narrow(term(0, x) + term(1, y) + term(2, z));
    }

    /** {@return the index of a stored site} */
    public int index(int... coordinates) {
        return narrow(longIndex(coordinates));
    }

    /** {@return the index of a stored site, in a block of any size} */
    public long longIndex(int... coordinates) {
        sites.requireOneEach("coordinates", coordinates.length);
        long index = 0;
        for (int dimension = 0; dimension < coordinates.length; dimension++) {
            index += term(dimension, coordinates[dimension]);
        }
        return index;
    }

    /** Gives the lattice, the grid and the ghost widths, which are the same on every rank. */
    @Override
    public String toString() {
        return sites + " on a grid of " + grid + " with ghosts of " + Arrays.toString(ghosts);
    }

    int ghost(int dimension) {
        return ghosts[dimension];
    }

    /** Selects a box of stored sites in a field's memory. */
    Layout layout(Box box, Layout site) {
        Layout selected = site;
        long first = 0;
        for (int dimension = 0; dimension < ghosts.length; dimension++) {
            selected = selected.repeat(box.size(dimension), Math.multiplyExact(strides[dimension], site.extent()));
            first += term(dimension, box.from(dimension));
        }
        return selected.shifted(Math.multiplyExact(first, site.extent()));
    }

    private long term(int dimension, int coordinate) {
        if (coordinate < stored.from(dimension) || coordinate >= stored.to(dimension)) {
            throw new IndexOutOfBoundsException("coordinate " + coordinate + " of dimension " + dimension
                    + " is outside the sites that this rank stores, " + stored);
        }
        return strides[dimension] * (coordinate - stored.from(dimension));
    }

    private int narrow(long index) {
        if (index > Integer.MAX_VALUE) {
            throw new ArithmeticException(
                    "a block of " + strides[ghosts.length] + " sites is too large for an array; use longIndex");
        }
        return (int) index;
    }

    private int start(int dimension, int place) {
        int blocks = grid.shape().size(dimension);
        return place * (sites.size(dimension) / blocks) + Math.min(place, sites.size(dimension) % blocks);
    }

    private int exchanged(int direction) {
        return grid.neighbour(direction) == Grid.NONE ? 0 : ghosts[direction / 2];
    }

    private void requireRoom(int dimension) {
        int blocks = grid.shape().size(dimension);
        int narrowest = sites.size(dimension) / blocks;
        String division =
                "dimension " + dimension + " has " + sites.size(dimension) + " sites for " + blocks + " ranks";
        if (narrowest == 0) {
            throw new IllegalArgumentException("a block would be empty: " + division);
        }
        if (ghosts[dimension] < 0 || ghosts[dimension] > narrowest) {
            throw new IllegalArgumentException("the ghost width of " + ghosts[dimension] + " must be from 0 to "
                    + narrowest + ", the width of the narrowest block: " + division);
        }
        if (sites.size(dimension) + 2L * ghosts[dimension] > Integer.MAX_VALUE) {
            throw new IllegalArgumentException("with its ghosts a dimension must have under 2^31 sites: " + division);
        }
    }
}

package dev.yonder.grid;

import dev.yonder.Team;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The ranks of a team as a Cartesian grid. Ranks keep their numbers wherever they are placed. Immutable, and holds nothing that
 * needs closing. Only the methods that make a grid are collective.
 *
 * <p><em>Directions</em> are numbered +x, -x, +y, -y and so on, so {@code direction ^ 1} is the opposite one.
 */
public final class Grid {
    /** Stands for the rank beyond an edge that is not periodic. */
    public static final int NONE = -1;

    private final Team team;
    private final Lattice shape;
    private final int[] ranks;
    private final int[] points;
    private final int[] own;

    private Grid(Team team, Lattice shape, int[] ranks) {
        this.team = team;
        this.shape = shape;
        this.ranks = ranks;
        this.points = new int[ranks.length];
        for (int point = 0; point < ranks.length; point++) {
            points[ranks[point]] = point;
        }
        this.own = coordinatesOf(team.rank());
    }

    /**
     * Arranges a team in a given shape. Collective; waits.
     *
     * @param maps the first that fits places the ranks. By default rank {@code r} is at point {@code r} of the shape; if that is
     *     used because no map fits, rank 0 logs a notice.
     * @throws IllegalArgumentException on all ranks, if the shape does not have one point a rank, a map does not use each rank
     *     once, or the ranks disagree
     */
    public static Grid of(Team team, Lattice shape, RankMap... maps) {
        SetupChecks.requireSame(team, "the shape of the grid", shape);
        requireRanks(shape, team.size());
        int[] ranks = place(team, shape, maps);
        SetupChecks.requireNoProblem(
                team,
                Arrays.equals(Arrays.stream(ranks).sorted().toArray(), inOrder(team))
                        ? null
                        : "a rank map must use each of the " + team.size() + " ranks once, but gave "
                                + Arrays.toString(ranks));
        SetupChecks.requireSame(team, "the rank map", Arrays.toString(ranks));
        return new Grid(team, shape, ranks);
    }

    /**
     * Arranges a team to divide a lattice: in the shape that {@linkplain Lattice#cut cuts the least surface}, and {@linkplain
     * RankMap#byHost by host}. Collective; waits.
     */
    public static Grid fit(Team team, Lattice sites) {
        SetupChecks.requireSame(team, "the sites", sites);
        return of(team, sites.cut(team.size()), RankMap.byHost(sites));
    }

    /** {@return the direction in which the coordinate of a dimension grows} */
    public static int forward(int dimension) {
        return 2 * dimension;
    }

    /** {@return the direction in which the coordinate of a dimension falls} */
    public static int backward(int dimension) {
        return 2 * dimension + 1;
    }

    /** {@return the team whose ranks this grid places} */
    public Team team() {
        return team;
    }

    /** {@return the number of ranks in each dimension, and which are periodic} */
    public Lattice shape() {
        return shape;
    }

    /** {@return this rank's coordinate in a dimension} */
    public int coordinate(int dimension) {
        return own[dimension];
    }

    /** {@return the coordinates of a rank, in a new array} */
    public int[] coordinatesOf(int rank) {
        return shape.coordinatesOf(points[Objects.checkIndex(rank, points.length)]);
    }

    /** {@return the rank at some coordinates, which wrap around where the grid is periodic, or {@link #NONE}} */
    public int rankAt(int... coordinates) {
        int point = (int) shape.pointAt(coordinates);
        return point == NONE ? NONE : ranks[point];
    }

    /** {@return the rank that is so many places from this one in each dimension, or {@link #NONE}} */
    public int rankAtOffset(int... offsets) {
        shape.requireOneEach("offsets", offsets.length);
        int[] coordinates = new int[own.length];
        Arrays.setAll(coordinates, dimension -> Math.addExact(own[dimension], offsets[dimension]));
        return rankAt(coordinates);
    }

    /** {@return the next rank in a direction, which may be this one, or {@link #NONE}} */
    public int neighbour(int direction) {
        return rankAtOffset(Offsets.of(Objects.checkIndex(direction, 2 * own.length), own.length));
    }

    /** {@return the {@linkplain #neighbour neighbour} in each direction, in a new array} */
    public int[] neighbours() {
        return IntStream.range(0, 2 * own.length).map(this::neighbour).toArray();
    }

    /** {@return the other ranks that share a face, an edge or a corner with this one, each once, in ascending order} */
    public int[] surrounding() {
        return Offsets.withCorners(own.length).stream()
                .mapToInt(this::rankAtOffset)
                .filter(rank -> rank != NONE && rank != team.rank())
                .distinct()
                .sorted()
                .toArray();
    }

    /**
     * Gives the line, plane or box through this rank along some dimensions, in the order given. Collective over the whole grid;
     * waits. The result has a new {@link #team}, which the caller closes.
     */
    public Grid subGrid(int... dimensions) {
        SetupChecks.requireSame(team, "the dimensions of a sub-grid", Arrays.toString(dimensions));
        if (dimensions.length == 0
                || Arrays.stream(dimensions).distinct().count() < dimensions.length
                || Arrays.stream(dimensions).anyMatch(dimension -> dimension < 0 || dimension >= own.length)) {
            throw new IllegalArgumentException("a sub-grid of " + shape + " needs distinct dimensions from 0 to "
                    + (own.length - 1) + ", not " + Arrays.toString(dimensions));
        }
        Lattice kept = Lattice.of(Arrays.stream(dimensions).map(shape::size).toArray())
                .periodicIn(IntStream.range(0, dimensions.length)
                        .filter(index -> shape.isPeriodic(dimensions[index]))
                        .toArray());
        int[] origin = own.clone();
        Arrays.stream(dimensions).forEach(dimension -> origin[dimension] = 0);
        long point =
                kept.pointAt(Arrays.stream(dimensions).map(this::coordinate).toArray());
        Team part = team.split(rankAt(origin), (int) point);
        return new Grid(part, kept, inOrder(part));
    }

    /** Gives the shape. */
    @Override
    public String toString() {
        return shape.toString();
    }

    static void requireRanks(Lattice shape, int ranks) {
        if (shape.points() != ranks) {
            throw new IllegalArgumentException(
                    "a grid of " + shape + " needs " + shape.points() + " ranks, but the team has " + ranks);
        }
    }

    private static int[] place(Team team, Lattice shape, RankMap[] maps) {
        for (RankMap map : maps) {
            Optional<int[]> ranks = map.place(
                    shape, IntStream.range(0, team.size()).map(team::hostOf).toArray());
            if (ranks.isPresent()) {
                return ranks.get().clone();
            }
        }
        if (maps.length > 0 && team.rank() == 0) {
            System.getLogger("dev.yonder")
                    .log(
                            System.Logger.Level.INFO,
                            "no rank map fits the grid of " + shape + ", so the default order is used");
        }
        return inOrder(team);
    }

    private static int[] inOrder(Team team) {
        return IntStream.range(0, team.size()).toArray();
    }
}

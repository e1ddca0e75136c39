package dev.yonder.grid;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Places the ranks of each host close together. It tries each tile shape that covers the grid, fills the tiles host by
 * host, and keeps the placement with the least surface between hosts.
 */
final class HostTiles {
    private final Lattice sites;
    private final Lattice shape;
    private final int[] hosts;
    private final int[] ranksByHost;

    HostTiles(Lattice sites, Lattice shape, int[] hosts) {
        shape.requireOneEach("sizes of sites", sites.dimensions());
        Grid.requireRanks(shape, hosts.length);
        this.sites = sites;
        this.shape = shape;
        this.hosts = hosts;
        this.ranksByHost = IntStream.range(0, hosts.length)
                .boxed()
                .sorted(Comparator.comparingInt(rank -> hosts[rank]))
                .mapToInt(Integer::intValue)
                .toArray();
    }

    int[] best() {
        int[] best = IntStream.range(0, hosts.length).toArray();
        double least = surfaceBetweenHosts(best);
        for (int volume : volumes()) {
            for (int[] tile : tiles(volume)) {
                int[] ranks = fill(tile);
                double surface = surfaceBetweenHosts(ranks);
                if (surface < least) {
                    least = surface;
                    best = ranks;
                }
            }
        }
        return best;
    }

    /**
     * The tile volumes to try: for each host, the greatest common divisor of its size and the job's; and that of all
     * hosts' sizes.
     */
    private SortedSet<Integer> volumes() {
        SortedSet<Integer> volumes = new TreeSet<>();
        int common = 0;
        for (long ranks : Arrays.stream(hosts)
                .boxed()
                .collect(Collectors.groupingBy(host -> host, Collectors.counting()))
                .values()) {
            volumes.add(commonDivisor((int) ranks, hosts.length));
            common = commonDivisor(common, (int) ranks);
        }
        volumes.add(common);
        return volumes;
    }

    private List<int[]> tiles(int volume) {
        return Factors.of(volume, shape.dimensions(), (dimension, factor) -> shape.size(dimension) % factor == 0);
    }

    private int[] fill(int[] sizes) {
        Lattice tile = Lattice.of(sizes).periodic();
        int[] counts = new int[sizes.length];
        Arrays.setAll(counts, dimension -> shape.size(dimension) / sizes[dimension]);
        Lattice tiles = Lattice.of(counts);
        int[] ranks = new int[hosts.length];
        for (int point = 0; point < ranks.length; point++) {
            int[] coordinates = shape.coordinatesOf(point);
            long within = tile.pointAt(coordinates);
            Arrays.setAll(coordinates, dimension -> coordinates[dimension] / sizes[dimension]);
            ranks[point] = ranksByHost[(int) (tiles.pointAt(coordinates) * tile.points() + within)];
        }
        return ranks;
    }

    private double surfaceBetweenHosts(int[] ranks) {
        double surface = 0;
        for (int dimension = 0; dimension < shape.dimensions(); dimension++) {
            long faces = 0;
            for (int point = 0; point < ranks.length; point++) {
                int[] coordinates = shape.coordinatesOf(point);
                coordinates[dimension]++;
                int next = (int) shape.pointAt(coordinates);
                if (next != Grid.NONE && hosts[ranks[next]] != hosts[ranks[point]]) {
                    faces++;
                }
            }
            surface += (double) faces * sites.crossSection(dimension) / shape.crossSection(dimension);
        }
        return surface;
    }

    private static int commonDivisor(int one, int other) {
        return other == 0 ? one : commonDivisor(other, one % other);
    }
}

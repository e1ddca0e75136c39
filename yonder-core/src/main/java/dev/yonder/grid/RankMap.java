package dev.yonder.grid;

import java.util.Optional;

/** Says which rank sits at each place of a grid. Every rank calls it in {@link Grid#of}, and all must get one answer. */
@FunctionalInterface
public interface RankMap {
    /**
     * Places the ranks.
     *
     * @param shape the grid, which has as many points as there are ranks
     * @param hosts the number of each rank's host
     * @return the rank at each {@linkplain Lattice#pointAt point} of the shape, or nothing if this map does not fit
     */
    Optional<int[]> place(Lattice shape, int[] hosts);

    /**
     * Gives a map that makes each host's ranks a compact tile, so that most of the surface stays within hosts. It always fits,
     * and never leaves more surface between hosts than the default order does.
     *
     * @param sites what the grid will divide; a face counts by its number of sites
     */
    static RankMap byHost(Lattice sites) {
        return (shape, hosts) -> Optional.of(new HostTiles(sites, shape, hosts).best());
    }
}

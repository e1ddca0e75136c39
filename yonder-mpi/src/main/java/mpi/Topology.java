package mpi;

import java.util.Arrays;
import java.util.stream.IntStream;

/** Who a rank's neighbours are. */
sealed interface Topology permits Grid, Topology.Graph, Topology.Distributed {
    /** Gives {@link MPI#CART}, {@link MPI#GRAPH} or {@link MPI#DIST_GRAPH}. */
    int kind();

    int[] sources(int rank);

    default int[] destinations(int rank) {
        return sources(rank);
    }

    /** Gives the tag of the block for the destination at an index. Blocks of one tag are matched in order. */
    default int sendTag(int index) {
        return 0;
    }

    default int receiveTag(int index) {
        return 0;
    }

    /** A graph that every rank knows whole. */
    final class Graph implements Topology {
        private final int[] ends;
        private final int[] edges;

        Graph(int[] ends, int[] edges, int ranks) {
            Checks.require(
                    ends.length <= ranks,
                    MPI.ERR_ARG,
                    "the communicator is too small for a graph of size",
                    ends.length);
            int end = 0;
            for (int next : ends) {
                Checks.require(next >= end, MPI.ERR_ARG, "a graph's index must not fall, as it does to", next);
                end = next;
            }
            Checks.requireLength(edges.length, end, "edges");
            this.ends = ends.clone();
            this.edges = IntStream.of(edges)
                    .limit(end)
                    .map(edge -> Checks.index(edge, ends.length, MPI.ERR_RANK, "node"))
                    .toArray();
        }

        int size() {
            return ends.length;
        }

        GraphParms describe() {
            return new GraphParms(ends, edges);
        }

        @Override
        public int kind() {
            return MPI.GRAPH;
        }

        @Override
        public int[] sources(int rank) {
            Checks.index(rank, ends.length, MPI.ERR_RANK, "rank");
            return Arrays.copyOfRange(edges, rank == 0 ? 0 : ends[rank - 1], ends[rank]);
        }
    }

    /** A graph of which each rank knows its own edges. */
    record Distributed(DistGraphNeighbors edges) implements Topology {
        @Override
        public int kind() {
            return MPI.DIST_GRAPH;
        }

        @Override
        public int[] sources(int rank) {
            return IntStream.range(0, edges.getInDegree()).map(edges::getSource).toArray();
        }

        @Override
        public int[] destinations(int rank) {
            return IntStream.range(0, edges.getOutDegree())
                    .map(edges::getDestination)
                    .toArray();
        }
    }
}

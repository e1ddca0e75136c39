package dev.yonder.mpi.topology;

import dev.yonder.mpi.error.Checks;
import dev.yonder.mpi.error.ErrorClass;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Who a rank's neighbours are. */
public sealed interface Topology permits Grid, Topology.Graph, Topology.Distributed {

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

        public Graph(int[] ends, int[] edges, int ranks) {
            Checks.require(
                    ends.length <= ranks,
                    ErrorClass.ARG,
                    "the communicator is too small for a graph of size",
                    ends.length);
            int end = 0;
            for (int next : ends) {
                Checks.require(next >= end, ErrorClass.ARG, "a graph's index must not fall, as it does to", next);
                end = next;
            }
            Checks.requireLength(edges.length, end, "edges");
            this.ends = ends.clone();
            this.edges = IntStream.of(edges)
                    .limit(end)
                    .map(edge -> Checks.index(edge, ends.length, ErrorClass.RANK, "node"))
                    .toArray();
        }

        public int size() {
            return ends.length;
        }

        /** Gives the index at which each rank's edges end. */
        public int[] ends() {
            return ends.clone();
        }

        public int[] edges() {
            return edges.clone();
        }

        @Override
        public int[] sources(int rank) {
            Checks.index(rank, ends.length, ErrorClass.RANK, "rank");
            return Arrays.copyOfRange(edges, rank == 0 ? 0 : ends[rank - 1], ends[rank]);
        }
    }

    /** A graph of which each rank knows its own edges. With no weights, each weighs 1. Nobody changes the arrays. */
    @SuppressWarnings("ArrayRecordComponent")
    record Distributed(
            int[] sources, int[] sourceWeights, int[] destinations, int[] destinationWeights, boolean weighted)
            implements Topology {
        @Override
        public int[] sources(int rank) {
            return sources;
        }

        @Override
        public int[] destinations(int rank) {
            return destinations;
        }
    }
}

package mpi;

import dev.yonder.mpi.topology.Topology;

/** The caller's edges in a distributed graph. With no weights, each weighs 1. */
public final class DistGraphNeighbors {
    private final Topology.Distributed edges;

    DistGraphNeighbors(Topology.Distributed edges) {
        this.edges = edges;
    }

    public int getInDegree() {
        return edges.sources().length;
    }

    public int getOutDegree() {
        return edges.destinations().length;
    }

    public boolean isWeighted() {
        return edges.weighted();
    }

    public int getSource(int index) {
        return edges.sources()[index];
    }

    public int getSourceWeight(int index) {
        return edges.sourceWeights()[index];
    }

    public int getDestination(int index) {
        return edges.destinations()[index];
    }

    public int getDestinationWeight(int index) {
        return edges.destinationWeights()[index];
    }
}

package mpi;

/** The caller's edges in a distributed graph. With no weights, each weighs 1. */
public final class DistGraphNeighbors {
    private final int[] sources;
    private final int[] sourceWeights;
    private final int[] destinations;
    private final int[] destinationWeights;
    private final boolean weighted;

    DistGraphNeighbors(
            int[] sources, int[] sourceWeights, int[] destinations, int[] destinationWeights, boolean weighted) {
        this.sources = sources;
        this.sourceWeights = sourceWeights;
        this.destinations = destinations;
        this.destinationWeights = destinationWeights;
        this.weighted = weighted;
    }

    public int getInDegree() {
        return sources.length;
    }

    public int getOutDegree() {
        return destinations.length;
    }

    public boolean isWeighted() {
        return weighted;
    }

    public int getSource(int index) {
        return sources[index];
    }

    public int getSourceWeight(int index) {
        return sourceWeights[index];
    }

    public int getDestination(int index) {
        return destinations[index];
    }

    public int getDestinationWeight(int index) {
        return destinationWeights[index];
    }
}

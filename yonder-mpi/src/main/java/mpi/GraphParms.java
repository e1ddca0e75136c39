package mpi;

/** A graph: all edges in a row, and the index at which each rank's edges end. */
public final class GraphParms {
    private final int[] ends;
    private final int[] edges;

    GraphParms(int[] ends, int[] edges) {
        this.ends = ends;
        this.edges = edges;
    }

    public int getIndexCount() {
        return ends.length;
    }

    public int getIndex(int rank) {
        return ends[rank];
    }

    public int getEdgeCount() {
        return edges.length;
    }

    public int getEdge(int index) {
        return edges[index];
    }
}

package mpi;

/** A graph: all edges in a row, and the index at which each rank's edges end. */
public class GraphParms {
    public int[] index = {};
    public int[] edges = {};

    /** Makes an empty graph. */
    public GraphParms() {}
}

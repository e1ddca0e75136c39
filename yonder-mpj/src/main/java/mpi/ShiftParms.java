package mpi;

/** The two partners of a shift along an axis of a grid, each {@link MPI#PROC_NULL} beyond an edge. */
public class ShiftParms {
    public int rank_source;
    public int rank_dest;

    ShiftParms(int source, int destination) {
        rank_source = Numbers.rankOut(source);
        rank_dest = Numbers.rankOut(destination);
    }
}

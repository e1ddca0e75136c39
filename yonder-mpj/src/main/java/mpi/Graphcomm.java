package mpi;

import dev.yonder.mpi.comm.Context;
import dev.yonder.mpi.topology.Topology;
import java.util.Objects;

/** A communicator whose ranks form a graph. Its own queries are local. */
public class Graphcomm extends Intracomm {
    private final Topology.Graph graph;

    Graphcomm(Context context) {
        super(context);
        graph = (Topology.Graph) Objects.requireNonNull(context.topology());
    }

    @Override
    public Object clone() throws MPIException {
        return new Graphcomm(duplicate());
    }

    /** Gives the graph. */
    public GraphParms Get() throws MPIException {
        GraphParms parms = new GraphParms();
        parms.index = graph.ends();
        parms.edges = graph.edges();
        return parms;
    }

    /** Gives a rank's neighbours. */
    public int[] Neighbours(int rank) throws MPIException {
        return Calls.call(() -> graph.sources(rank));
    }

    /** Gives the rank that the caller would have in a graph, or {@link MPI#UNDEFINED}. */
    public int Map(int[] index, int[] edges) throws MPIException {
        return Numbers.rankOut(Calls.call(() -> derive().placeAmong(new Topology.Graph(index, edges, Size()).size())));
    }
}

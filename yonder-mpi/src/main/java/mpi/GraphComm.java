package mpi;

import dev.yonder.mpi.comm.Context;
import dev.yonder.mpi.error.Misuse;
import dev.yonder.mpi.topology.Topology;

/** A communicator whose ranks form a graph, known whole or distributed. Its own queries are local. */
public final class GraphComm extends Intracomm {
    GraphComm(Context context) {
        super(context);
    }

    @Override
    public GraphComm clone() {
        return (GraphComm) super.clone();
    }

    @Override
    public GraphComm dup() throws MPIException {
        return duplicate(GraphComm::new);
    }

    @Override
    public GraphComm iDup() throws MPIException {
        return startDuplicate(GraphComm::new);
    }

    @Override
    public GraphComm dupWithInfo(Info info) throws MPIException {
        GraphComm copy = dup();
        copy.replaceHints(info);
        return copy;
    }

    private Topology.Graph whole() {
        if (context().topology() instanceof Topology.Graph graph) {
            return graph;
        }
        throw new Misuse(MPI.ERR_TOPOLOGY, "the graph is distributed; use getDistGraphNeighbors");
    }

    /** Gives a graph that is not distributed. */
    public GraphParms getDims() throws MPIException {
        return call(() -> new GraphParms(whole().ends(), whole().edges()));
    }

    /** Gives a rank's neighbours in a graph that is not distributed. */
    public int[] getNeighbors(int rank) throws MPIException {
        return call(() -> whole().sources(rank));
    }

    /** Gives the caller's edges in a distributed graph. */
    public DistGraphNeighbors getDistGraphNeighbors() throws MPIException {
        if (context().topology() instanceof Topology.Distributed graph) {
            return new DistGraphNeighbors(graph);
        }
        throw Errhandler.raise(
                context(), new Misuse(MPI.ERR_TOPOLOGY, "the graph is not distributed; use getNeighbors"));
    }

    /** Gives the rank that the caller would have in a graph, or {@link MPI#UNDEFINED}. */
    public int map(int[] index, int[] edges) throws MPIException {
        return call(() ->
                derive().placeAmong(new Topology.Graph(index, edges, context().peers()).size()));
    }
}

package mpi;

import dev.yonder.Team;
import dev.yonder.mpi.comm.Context;
import dev.yonder.mpi.error.Checks;
import dev.yonder.mpi.topology.Edges;
import dev.yonder.mpi.topology.Topology;
import java.nio.Buffer;
import java.util.function.Function;

/**
 * A communicator within one group. The methods that make another are collective, and give a null communicator to a rank
 * that is not in it. None reorders ranks.
 */
@SuppressWarnings("DoNotCallSuggester")
public class Intracomm extends Comm {
    Intracomm(Context context) {
        super(context);
    }

    @Override
    public Intracomm clone() {
        return (Intracomm) super.clone();
    }

    @Override
    public Intracomm dup() throws MPIException {
        return duplicate(Intracomm::new);
    }

    @Override
    public Intracomm iDup() throws MPIException {
        return startDuplicate(Intracomm::new);
    }

    @Override
    public Intracomm dupWithInfo(Info info) throws MPIException {
        Intracomm copy = dup();
        copy.replaceHints(info);
        return copy;
    }

    /** Makes a communicator for each colour but {@link MPI#UNDEFINED}, ordered by key and then by rank. */
    public final Intracomm split(int colour, int key) throws MPIException {
        return call(() -> new Intracomm(derive().split(colour, key)));
    }

    /** Makes a communicator for each host, of the ranks that pass {@link #TYPE_SHARED} and not {@link MPI#UNDEFINED}. */
    public final Intracomm splitType(int splitType, int key, Info info) throws MPIException {
        return call(() -> {
            Checks.require(
                    splitType == TYPE_SHARED || splitType == MPI.UNDEFINED,
                    MPI.ERR_ARG,
                    "there is no split type",
                    splitType);
            Team team = context().team();
            return new Intracomm(
                    derive().split(splitType == TYPE_SHARED ? team.hostOf(team.rank()) : MPI.UNDEFINED, key));
        });
    }

    /** Makes a communicator of a group. Ranks may pass different groups if those share no member. */
    public final Intracomm create(Group group) throws MPIException {
        return call(() -> new Intracomm(derive().of(group.core())));
    }

    /** Like {@link #create}, but collective over the group only. The tag tells calls of different threads apart. */
    public final Intracomm createGroup(Group group, int tag) throws MPIException {
        return call(() -> new Intracomm(derive().of(group.core(), tag)));
    }

    /** Arranges the first ranks in a grid, in row-major order. */
    public final CartComm createCart(int[] dims, boolean[] periods, boolean reorder) throws MPIException {
        return call(() -> new CartComm(derive().grid(dims, periods)));
    }

    /** Arranges the first ranks in a graph, in which the edges of rank i end at {@code index[i]}. */
    public final GraphComm createGraph(int[] index, int[] edges, boolean reorder) throws MPIException {
        return call(() -> new GraphComm(derive().graph(index, edges)));
    }

    private GraphComm distributed(Function<Edges, Topology> edges) throws MPIException {
        return call(() -> new GraphComm(derive().distributedGraph(edges)));
    }

    /** Makes a graph of the edges that any ranks name: each source has its degree of the destinations. */
    public final GraphComm createDistGraph(
            int[] sources, int[] degrees, int[] destinations, int[] weights, Info info, boolean reorder)
            throws MPIException {
        return distributed(edges -> edges.scattered(sources, degrees, destinations, weights));
    }

    /** Makes such a graph with no weights. */
    public final GraphComm createDistGraph(int[] sources, int[] degrees, int[] destinations, Info info, boolean reorder)
            throws MPIException {
        return distributed(edges -> edges.scattered(sources, degrees, destinations, null));
    }

    /** Makes a graph in which each rank names all of its own edges. */
    public final GraphComm createDistGraphAdjacent(
            int[] sources, int[] sourceWeights, int[] destinations, int[] destWeights, Info info, boolean reorder)
            throws MPIException {
        return distributed(edges -> edges.adjacent(sources, sourceWeights, destinations, destWeights));
    }

    /** Makes such a graph with no weights. */
    public final GraphComm createDistGraphAdjacent(int[] sources, int[] destinations, Info info, boolean reorder)
            throws MPIException {
        return distributed(edges -> edges.adjacent(sources, null, destinations, null));
    }

    /** Combines the items of the ranks up to the caller. */
    public final void scan(Object sendbuf, Object recvbuf, int count, Datatype type, Op op) throws MPIException {
        run(() -> reductions(WAITS, type, op).scan(data(sendbuf, count, type), data(recvbuf, count, type)));
    }

    /** Starts {@link #scan(Object, Object, int, Datatype, Op)}. */
    public final Request iScan(Buffer sendbuf, Buffer recvbuf, int count, Datatype type, Op op) throws MPIException {
        return start(() -> reductions(STARTS, type, op).scan(data(sendbuf, count, type), data(recvbuf, count, type)));
    }

    /** Combines the items of the ranks up to the caller, in place. */
    public final void scan(Object buf, int count, Datatype type, Op op) throws MPIException {
        run(() -> reductions(WAITS, type, op).scan(data(buf, count, type), data(buf, count, type)));
    }

    /** Starts {@link #scan(Object, int, Datatype, Op)}. */
    public final Request iScan(Buffer buf, int count, Datatype type, Op op) throws MPIException {
        return start(() -> reductions(STARTS, type, op).scan(data(buf, count, type), data(buf, count, type)));
    }

    /** Combines the items of the ranks below the caller. */
    public final void exScan(Object sendbuf, Object recvbuf, int count, Datatype type, Op op) throws MPIException {
        run(() -> reductions(WAITS, type, op).exclusiveScan(data(sendbuf, count, type), data(recvbuf, count, type)));
    }

    /** Starts {@link #exScan(Object, Object, int, Datatype, Op)}. */
    public final Request iExScan(Buffer sendbuf, Buffer recvbuf, int count, Datatype type, Op op) throws MPIException {
        return start(() ->
                reductions(STARTS, type, op).exclusiveScan(data(sendbuf, count, type), data(recvbuf, count, type)));
    }

    /** Combines the items of the ranks below the caller, in place. */
    public final void exScan(Object buf, int count, Datatype type, Op op) throws MPIException {
        run(() -> reductions(WAITS, type, op).exclusiveScan(data(buf, count, type), data(buf, count, type)));
    }

    /** Starts {@link #exScan(Object, int, Datatype, Op)}. */
    public final Request iExScan(Buffer buf, int count, Datatype type, Op op) throws MPIException {
        return start(() -> reductions(STARTS, type, op).exclusiveScan(data(buf, count, type), data(buf, count, type)));
    }

    /** Is not supported. */
    public static String openPort() throws MPIException {
        throw MPIException.unsupported("dynamic processes");
    }

    /** Is not supported. */
    public static String openPort(Info info) throws MPIException {
        throw MPIException.unsupported("dynamic processes");
    }

    /** Is not supported. */
    public static void closePort(String name) throws MPIException {
        throw MPIException.unsupported("dynamic processes");
    }

    /** Is not supported. */
    public final Intercomm accept(String port, int root) throws MPIException {
        throw MPIException.unsupported("dynamic processes");
    }

    /** Is not supported. */
    public final Intercomm accept(String port, Info info, int root) throws MPIException {
        throw MPIException.unsupported("dynamic processes");
    }

    /** Is not supported. */
    public final Intercomm connect(String port, int root) throws MPIException {
        throw MPIException.unsupported("dynamic processes");
    }

    /** Is not supported. */
    public final Intercomm connect(String port, Info info, int root) throws MPIException {
        throw MPIException.unsupported("dynamic processes");
    }

    /** Is not supported. */
    public static void publishName(String service, String port) throws MPIException {
        throw MPIException.unsupported("dynamic processes");
    }

    /** Is not supported. */
    public static void publishName(String service, Info info, String port) throws MPIException {
        throw MPIException.unsupported("dynamic processes");
    }

    /** Is not supported. */
    public static void unpublishName(String service, String port) throws MPIException {
        throw MPIException.unsupported("dynamic processes");
    }

    /** Is not supported. */
    public static void unpublishName(String service, Info info, String port) throws MPIException {
        throw MPIException.unsupported("dynamic processes");
    }

    /** Is not supported. */
    public static String lookupName(String service) throws MPIException {
        throw MPIException.unsupported("dynamic processes");
    }

    /** Is not supported. */
    public static String lookupName(String service, Info info) throws MPIException {
        throw MPIException.unsupported("dynamic processes");
    }

    /** Is not supported. */
    public final Intercomm spawn(String command, String[] argv, int maxprocs, Info info, int root, int[] errcodes)
            throws MPIException {
        throw MPIException.unsupported("dynamic processes");
    }

    /** Is not supported. */
    public final Intercomm spawnMultiple(
            String[] commands, String[][] argv, int[] maxprocs, Info[] info, int root, int[] errcodes)
            throws MPIException {
        throw MPIException.unsupported("dynamic processes");
    }
}

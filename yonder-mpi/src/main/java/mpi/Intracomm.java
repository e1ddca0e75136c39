package mpi;

import dev.yonder.Team;
import java.nio.Buffer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A communicator within one group. The methods that make another are collective, and give a null communicator to a rank
 * that is not in it. None reorders ranks.
 */
@SuppressWarnings("DoNotCallSuggester")
public class Intracomm extends Comm {
    Intracomm(@Nullable Topology topology) {
        super(topology);
    }

    @Override
    public Intracomm clone() {
        return (Intracomm) super.clone();
    }

    @Override
    public Intracomm dup() throws MPIException {
        return duplicate(new Intracomm(null));
    }

    @Override
    public Intracomm iDup() throws MPIException {
        return startDuplicate(new Intracomm(null));
    }

    @Override
    public Intracomm dupWithInfo(Info info) throws MPIException {
        Intracomm copy = dup();
        copy.replaceHints(info);
        return copy;
    }

    /** Takes part in a split, in which a negative colour stands for no team. */
    final @Nullable Team part(int colour, int key) {
        if (colour < 0) {
            team().abstainFromSplit();
            return null;
        }
        return team().split(colour, key);
    }

    private @Nullable Team firstRanks(int count) {
        return part(team().rank() < count ? 0 : MPI.UNDEFINED, 0);
    }

    /** Gives the caller's rank in a topology of so many nodes. */
    final int placeAmong(int nodes) {
        return team().rank() < nodes ? team().rank() : MPI.UNDEFINED;
    }

    /** Makes a communicator for each colour but {@link MPI#UNDEFINED}, ordered by key and then by rank. */
    public final Intracomm split(int colour, int key) throws MPIException {
        return call(() -> {
            Checks.require(colour >= 0 || colour == MPI.UNDEFINED, MPI.ERR_ARG, "a colour cannot be", colour);
            return child(new Intracomm(null), part(colour, key));
        });
    }

    /** Makes a communicator for each host, of the ranks that pass {@link #TYPE_SHARED} and not {@link MPI#UNDEFINED}. */
    public final Intracomm splitType(int splitType, int key, Info info) throws MPIException {
        return call(() -> {
            Checks.require(
                    splitType == TYPE_SHARED || splitType == MPI.UNDEFINED,
                    MPI.ERR_ARG,
                    "there is no split type",
                    splitType);
            return child(
                    new Intracomm(null),
                    part(splitType == TYPE_SHARED ? team().hostOf(team().rank()) : MPI.UNDEFINED, key));
        });
    }

    /** Makes a communicator of a group. Ranks may pass different groups if those share no member. */
    public final Intracomm create(Group group) throws MPIException {
        return call(() -> {
            int[] ranks = group.ranksIn(Group.of(team()));
            int own = group.ownRank();
            return child(new Intracomm(null), part(own == MPI.UNDEFINED ? MPI.UNDEFINED : ranks[0], own));
        });
    }

    /** Like {@link #create}, but collective over the group only. The tag tells calls of different threads apart. */
    public final Intracomm createGroup(Group group, int tag) throws MPIException {
        return call(() -> {
            Checks.require(tag >= 0, MPI.ERR_TAG, "a tag cannot be", tag);
            int[] ranks = group.ranksIn(Group.of(team()));
            return child(new Intracomm(null), group.ownRank() == MPI.UNDEFINED ? null : team().subTeam(tag, ranks));
        });
    }

    /** Arranges the first ranks in a grid, in row-major order. */
    public final CartComm createCart(int[] dims, boolean[] periods, boolean reorder) throws MPIException {
        return call(() -> {
            Grid grid = new Grid(dims, periods, team().size());
            return child(new CartComm(grid), firstRanks(grid.size()));
        });
    }

    /** Arranges the first ranks in a graph, in which the edges of rank i end at {@code index[i]}. */
    public final GraphComm createGraph(int[] index, int[] edges, boolean reorder) throws MPIException {
        return call(
                () -> child(new GraphComm(new Topology.Graph(index, edges, team().size())), firstRanks(index.length)));
    }

    private GraphComm distributed(Function<Edges, Topology> edges) throws MPIException {
        return call(() -> child(new GraphComm(edges.apply(new Edges(team()))), team().duplicate()));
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
        run(() -> reductions(type, op).scan(sendbuf, recvbuf, count));
    }

    /** Starts {@link #scan(Object, Object, int, Datatype, Op)}. */
    public final Request iScan(Buffer sendbuf, Buffer recvbuf, int count, Datatype type, Op op) throws MPIException {
        return start(() -> reductions(type, op).scan(sendbuf, recvbuf, count));
    }

    /** Combines the items of the ranks up to the caller, in place. */
    public final void scan(Object buf, int count, Datatype type, Op op) throws MPIException {
        run(() -> reductions(type, op).scan(buf, buf, count));
    }

    /** Starts {@link #scan(Object, int, Datatype, Op)}. */
    public final Request iScan(Buffer buf, int count, Datatype type, Op op) throws MPIException {
        return start(() -> reductions(type, op).scan(buf, buf, count));
    }

    /** Combines the items of the ranks below the caller. */
    public final void exScan(Object sendbuf, Object recvbuf, int count, Datatype type, Op op) throws MPIException {
        run(() -> reductions(type, op).exclusiveScan(sendbuf, recvbuf, count));
    }

    /** Starts {@link #exScan(Object, Object, int, Datatype, Op)}. */
    public final Request iExScan(Buffer sendbuf, Buffer recvbuf, int count, Datatype type, Op op) throws MPIException {
        return start(() -> reductions(type, op).exclusiveScan(sendbuf, recvbuf, count));
    }

    /** Combines the items of the ranks below the caller, in place. */
    public final void exScan(Object buf, int count, Datatype type, Op op) throws MPIException {
        run(() -> reductions(type, op).exclusiveScan(buf, buf, count));
    }

    /** Starts {@link #exScan(Object, int, Datatype, Op)}. */
    public final Request iExScan(Buffer buf, int count, Datatype type, Op op) throws MPIException {
        return start(() -> reductions(type, op).exclusiveScan(buf, buf, count));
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

package mpi;

import dev.yonder.Team;
import dev.yonder.mpi.comm.Context;
import dev.yonder.mpi.dynamic.Names;
import dev.yonder.mpi.dynamic.Ports;
import dev.yonder.mpi.dynamic.Program;
import dev.yonder.mpi.dynamic.Spawning;
import dev.yonder.mpi.error.Checks;
import dev.yonder.mpi.topology.Edges;
import dev.yonder.mpi.topology.Topology;
import java.nio.Buffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A communicator within one group. The methods that make another are collective, and give a null communicator to a rank
 * that is not in it. None reorders ranks.
 */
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

    /** Listens for other jobs, and gives the port's name. It holds a secret: whoever has the name can connect. Local. */
    public static String openPort() throws MPIException {
        return openPort(MPI.INFO_NULL);
    }

    /** Does the same. A job on one machine listens on loopback only, unless the hint {@code host} names that machine. */
    public static String openPort(Info info) throws MPIException {
        return Errhandler.call(() -> Ports.open(Info.hintsOf(info)));
    }

    /** Stops listening at a port of this process. Local. */
    public static void closePort(String name) throws MPIException {
        Errhandler.run(() -> Ports.close(name));
    }

    /** Waits, for any time, until a group connects to a port that the root has opened. */
    public final Intercomm accept(String port, int root) throws MPIException {
        return call(() -> new Intercomm(Ports.accept(context(), port, root)));
    }

    /** Does the same. The hints have no effect. */
    public final Intercomm accept(String port, Info info, int root) throws MPIException {
        return accept(port, root);
    }

    /** Waits until a group accepts at the port that the root names, for {@code yonder.start.timeout} at most. */
    public final Intercomm connect(String port, int root) throws MPIException {
        return call(() -> new Intercomm(Ports.connect(context(), port, root)));
    }

    /** Does the same. The hints have no effect. */
    public final Intercomm connect(String port, Info info, int root) throws MPIException {
        return connect(port, root);
    }

    /** Lets this job, its parents and its children look up a port by name, until this process finalizes. Local. */
    public static void publishName(String service, String port) throws MPIException {
        publishName(service, MPI.INFO_NULL, port);
    }

    /** Does the same, and for all of the user's jobs if the hint {@code ompi_global_scope} is true. */
    public static void publishName(String service, Info info, String port) throws MPIException {
        Errhandler.run(() -> Names.publish(service, Info.hintsOf(info), port));
    }

    /** Takes back a name that this process has published. Local. */
    public static void unpublishName(String service, String port) throws MPIException {
        Errhandler.run(() -> Names.unpublish(service));
    }

    /** Does the same. The hints have no effect. */
    public static void unpublishName(String service, Info info, String port) throws MPIException {
        unpublishName(service, port);
    }

    /** Gives the port that is published under a name now. Local. */
    public static String lookupName(String service) throws MPIException {
        return Errhandler.call(() -> Names.lookUp(service));
    }

    /** Does the same. The hints have no effect. */
    public static String lookupName(String service, Info info) throws MPIException {
        return lookupName(service);
    }

    /**
     * Starts a job of so many processes on the root's machine, and waits until they have initialized MPI. The command {@code
     * java} gets this library and the root's class path. The hint {@code wdir} names their working folder. The root's {@link
     * MPI#Finalize} waits for their end.
     */
    public final Intercomm spawn(String command, String[] argv, int maxprocs, Info info, int root, int[] errcodes)
            throws MPIException {
        return spawnMultiple(
                new String[] {command}, new String[][] {argv}, new int[] {maxprocs}, new Info[] {info}, root, errcodes);
    }

    /** Does the same with several commands, whose processes make one job. */
    public final Intercomm spawnMultiple(
            String[] commands, String[][] argv, int[] maxprocs, Info[] info, int root, int[] errcodes)
            throws MPIException {
        Supplier<List<Program>> programs = () -> IntStream.range(0, commands.length)
                .mapToObj(i -> new Program(
                        commands[i],
                        argv == null || argv[i] == null ? List.of() : List.of(argv[i]),
                        maxprocs[i],
                        Info.hintsOf(info == null ? null : info[i])))
                .toList();
        return call(() -> {
            try {
                Context children = Spawning.spawn(context(), root, programs, MPI.class);
                report(errcodes, children.peers(), MPI.SUCCESS);
                return new Intercomm(children);
            } catch (RuntimeException e) {
                report(errcodes, maxprocs == null ? 0 : IntStream.of(maxprocs).sum(), MPI.ERR_SPAWN);
                throw e;
            }
        });
    }

    private static void report(int @Nullable [] errcodes, int processes, int code) {
        if (errcodes != null) {
            Arrays.fill(errcodes, 0, Math.clamp(processes, 0, errcodes.length), code);
        }
    }
}

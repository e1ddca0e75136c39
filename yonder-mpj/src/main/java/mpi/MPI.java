package mpi;

import dev.yonder.Job;
import dev.yonder.mpi.comm.Context;
import dev.yonder.mpi.data.ItemType;
import dev.yonder.mpi.error.Checks;
import dev.yonder.mpi.error.ErrorClass;
import dev.yonder.mpi.message.SendBuffer;
import dev.yonder.mpi.process.Host;
import dev.yonder.mpi.process.Processes;
import dev.yonder.mpi.process.Session;
import dev.yonder.mpi.request.Handle;
import dev.yonder.mpj.Starter;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** MPI's constants and environment. The numbers are those of MPJ Express. */
@SuppressWarnings("PrivateConstructorForUtilityClass")
public class MPI {
    public static final int NUM_OF_PROCESSORS = Runtime.getRuntime().availableProcessors();

    // Thread levels. Every call is thread-safe at each of them.
    public static final int THREAD_SINGLE = 1;
    public static final int THREAD_FUNNELED = 2;
    public static final int THREAD_SERIALIZED = 3;
    public static final int THREAD_MULTIPLE = 4;

    // Special ranks, tags and results.
    public static final int UNDEFINED = -1;
    public static final int ANY_SOURCE = -2;
    public static final int ANY_TAG = -2;
    public static final int PROC_NULL = -3;

    // Results of comparing groups and communicators.
    public static final int IDENT = 0;
    public static final int SIMILAR = 1;
    public static final int UNEQUAL = 2;
    public static final int CONGRUENT = 3;

    // Kinds of topology.
    public static final int GRAPH = 1;
    public static final int CART = 2;

    // Keys of the predefined attributes.
    public static final int TAG_UB = 0;
    public static final int HOST = 1;
    public static final int IO = 2;

    // What a message takes in a buffer beside its data.
    public static final int BSEND_OVERHEAD = SendBuffer.OVERHEAD_BYTES;
    public static final int SEND_OVERHEAD = 0;
    public static final int RECV_OVERHEAD = 0;

    public static final Datatype NULL = new Datatype(Base.NULL, ItemType.NULL);
    public static final Datatype BYTE = Base.BYTE.datatype();
    public static final Datatype CHAR = Base.CHAR.datatype();
    public static final Datatype SHORT = Base.SHORT.datatype();
    public static final Datatype BOOLEAN = Base.BOOLEAN.datatype();
    public static final Datatype INT = Base.INT.datatype();
    public static final Datatype LONG = Base.LONG.datatype();
    public static final Datatype FLOAT = Base.FLOAT.datatype();
    public static final Datatype DOUBLE = Base.DOUBLE.datatype();
    public static final Datatype PACKED = Base.PACKED.datatype();
    /** Any serializable objects, which travel by Java serialization and are read under the JVM's serial filter. */
    public static final Datatype OBJECT = Base.OBJECT.datatype();

    // Markers of the bounds of a struct.
    public static final Datatype LB = Datatype.Contiguous(0, Base.LB.datatype());
    public static final Datatype UB = Datatype.Contiguous(0, Base.UB.datatype());

    // A value and its location, which are neighbours in one array.
    public static final Datatype SHORT2 = Datatype.Contiguous(2, SHORT);
    public static final Datatype INT2 = Datatype.Contiguous(2, INT);
    public static final Datatype LONG2 = Datatype.Contiguous(2, LONG);
    public static final Datatype FLOAT2 = Datatype.Contiguous(2, FLOAT);
    public static final Datatype DOUBLE2 = Datatype.Contiguous(2, DOUBLE);

    public static final Op MAX = new Op(dev.yonder.data.Op.MAX);
    public static final Op MIN = new Op(dev.yonder.data.Op.MIN);
    public static final Op SUM = new Op(dev.yonder.data.Op.SUM);
    public static final Op PROD = new Op(dev.yonder.data.Op.PRODUCT);
    public static final Op LAND = new Op(dev.yonder.data.Op.LOGICAL_AND);
    public static final Op BAND = new Op(dev.yonder.data.Op.AND);
    public static final Op LOR = new Op(dev.yonder.data.Op.LOGICAL_OR);
    public static final Op BOR = new Op(dev.yonder.data.Op.OR);
    public static final Op LXOR = new Op(dev.yonder.data.Op.LOGICAL_XOR);
    public static final Op BXOR = new Op(dev.yonder.data.Op.XOR);
    public static final Op MAXLOC = new Op(new Locations(true), true);
    public static final Op MINLOC = new Op(new Locations(false), true);

    public static final Errhandler ERRORS_ARE_FATAL = new Errhandler();
    public static final Errhandler ERRORS_RETURN = new Errhandler();
    public static final Status EMPTY_STATUS = new Status();
    public static final Request REQUEST_NULL = new Request(Handle.NULL, null);
    public static final Group GROUP_EMPTY = new Group(Processes.NONE);
    public static final Group GROUP_NULL = new Group(null);
    public static final Intracomm COMM_WORLD = new Intracomm(new Context());
    public static final Comm COMM_SELF = new Intracomm(new Context());
    public static final Comm COMM_NULL = new Comm(Context.ofNull());

    private static final double SECONDS_PER_NANO = 1e-9;

    private static volatile @Nullable Messages messages;
    private static volatile Errhandler errhandler = ERRORS_RETURN;

    /** Makes an object that has no use; MPJ Express has this constructor. */
    public MPI() {}

    static Messages messages() {
        return Checks.present(messages, ErrorClass.OTHER, "MPI is not initialized: call MPI.Init first");
    }

    /**
     * Joins the job, and gives the program's own arguments, without the three that the launcher puts first. Collective. From
     * now on an uncaught exception ends the job. A second call only gives the arguments.
     */
    public static synchronized String[] Init(String @Nullable [] argv) throws MPIException {
        if (messages == null) {
            Calls.run(() -> {
                Session session = Starter.session();
                Job job = session.job();
                COMM_WORLD.openPredefined(session.world(), job);
                COMM_SELF.openPredefined(session.world(), job.split(job.rank(), 0));
                messages = new Messages(job);
            });
        }
        return argv == null ? new String[0] : Starter.ownArguments(argv);
    }

    /** Like {@link #Init}, which always grants {@link #THREAD_MULTIPLE}. */
    public static String[] initThread(int required, int provided, String[] argv) {
        return Init(argv);
    }

    /** Tells whether this thread joined the job. */
    public static boolean isMainThread() {
        return Calls.call(() -> Session.current().mainThread().equals(Thread.currentThread()));
    }

    /** Gives {@link #THREAD_MULTIPLE}. */
    public static int queryThread() {
        return THREAD_MULTIPLE;
    }

    /** Leaves the job, and waits until every rank has. Collective. A second call does nothing. */
    public static synchronized void Finalize() throws MPIException {
        if (!Session.hasEnded()) {
            Calls.run(Session::end);
        }
    }

    /** Tells whether {@link #Init} has been called, and {@link #Finalize} not yet. */
    public static boolean Initialized() throws MPIException {
        return messages != null && !Session.hasEnded();
    }

    /** Gives this host's name. */
    public static String Get_processor_name() throws MPIException {
        return Calls.call(Host::name);
    }

    /** Gives the seconds since 1970, on a clock that never jumps after its first reading. */
    public static double Wtime() throws MPIException {
        return Clock.START_SECONDS + (double) (System.nanoTime() - Clock.START_NANOS) * SECONDS_PER_NANO;
    }

    private static final class Clock {
        static final double START_SECONDS = System.currentTimeMillis() / 1e3;
        static final long START_NANOS = System.nanoTime();
    }

    /** Gives the unit of {@link #Wtime}, in seconds. */
    public static double Wtick() throws MPIException {
        return Math.ulp(Wtime());
    }

    /** Allows buffered sends of as many bytes as the buffer has, counting {@link #BSEND_OVERHEAD} for each. It replaces an earlier one. */
    public static void Buffer_attach(ByteBuffer buffer) throws MPIException {
        Calls.run(() -> SendBuffer.OF_PROCESS.replace(buffer, buffer.capacity()));
    }

    /** Does the same in the form of mpiJava 1.2. */
    public static void Buffer_attach(byte[] buffer) throws MPIException {
        Buffer_attach(ByteBuffer.wrap(buffer));
    }

    /** Does the same in the form of early versions of MPJ Express. */
    public static void Buffer_attach(mpjbuf.Buffer buffer) throws MPIException {
        Buffer_attach(buffer.array());
    }

    /** Waits until the buffered sends are over, and takes the buffer away. */
    public static void Buffer_detach() throws MPIException {
        Calls.run(SendBuffer.OF_PROCESS::detach);
    }

    /** Keeps a handler, which has no effect. */
    public static void Errorhandler_set(Errhandler handler) throws MPIException {
        errhandler = handler;
    }

    /** Gives the handler that was set. */
    public static Errhandler Errorhandler_get() throws MPIException {
        return errhandler;
    }
}

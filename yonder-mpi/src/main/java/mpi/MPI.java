package mpi;

import dev.yonder.Job;
import dev.yonder.Team;
import dev.yonder.mpi.internal.Session;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** MPI's constants and environment, and makers of buffers. */
@SuppressWarnings("PrivateConstructorForUtilityClass")
public final class MPI {
    // Thread levels. Every call is thread-safe at each of them.
    public static final int THREAD_SINGLE = 0;
    public static final int THREAD_FUNNELED = 1;
    public static final int THREAD_SERIALIZED = 2;
    public static final int THREAD_MULTIPLE = 3;

    // Kinds of topology.
    public static final int CART = 1;
    public static final int GRAPH = 2;
    public static final int DIST_GRAPH = 3;

    // Special ranks, tags and results.
    public static final int ANY_SOURCE = Team.ANY_SOURCE;
    public static final int ANY_TAG = Team.ANY_TAG;
    public static final int PROC_NULL = -2;
    public static final int ROOT = -4;
    public static final int UNDEFINED = -32766;

    // Results of comparing groups and communicators.
    public static final int IDENT = 0;
    public static final int CONGRUENT = 1;
    public static final int SIMILAR = 2;
    public static final int UNEQUAL = 3;

    // Keys of the predefined attributes.
    public static final int KEYVAL_INVALID = -1;
    public static final int TAG_UB = 0;
    public static final int HOST = 1;
    public static final int IO = 2;
    public static final int WTIME_IS_GLOBAL = 3;
    public static final int APPNUM = 4;
    public static final int LASTUSEDCODE = 5;
    public static final int UNIVERSE_SIZE = 6;
    public static final int WIN_BASE = 7;
    public static final int WIN_SIZE = 8;
    public static final int WIN_DISP_UNIT = 9;

    // The standard's version, and limits.
    public static final int VERSION = 3;
    public static final int SUBVERSION = 1;
    public static final int BSEND_OVERHEAD = 128;
    public static final int MAX_OBJECT_NAME = 64;
    public static final int MAX_PORT_NAME = 1024;
    public static final int MAX_DATAREP_STRING = 128;
    public static final int MAX_INFO_KEY = 36;
    public static final int MAX_INFO_VAL = 256;

    // Array orders and distributions, which no call of these bindings takes.
    public static final int ORDER_C = 0;
    public static final int ORDER_FORTRAN = 1;
    public static final int DISTRIBUTE_BLOCK = 0;
    public static final int DISTRIBUTE_CYCLIC = 1;
    public static final int DISTRIBUTE_NONE = 2;
    public static final int DISTRIBUTE_DFLT_DARG = -1;

    // Arguments of the unsupported file calls.
    public static final int MODE_CREATE = 1;
    public static final int MODE_RDONLY = 2;
    public static final int MODE_WRONLY = 4;
    public static final int MODE_RDWR = 8;
    public static final int MODE_DELETE_ON_CLOSE = 16;
    public static final int MODE_UNIQUE_OPEN = 32;
    public static final int MODE_EXCL = 64;
    public static final int MODE_APPEND = 128;
    public static final int MODE_SEQUENTIAL = 256;
    public static final int DISPLACEMENT_CURRENT = -54278278;
    public static final int SEEK_SET = 600;
    public static final int SEEK_CUR = 602;
    public static final int SEEK_END = 604;

    // A window's assertions and locks.
    public static final int MODE_NOCHECK = 1;
    public static final int MODE_NOPRECEDE = 2;
    public static final int MODE_NOPUT = 4;
    public static final int MODE_NOSTORE = 8;
    public static final int MODE_NOSUCCEED = 16;
    public static final int LOCK_EXCLUSIVE = 1;
    public static final int LOCK_SHARED = 2;

    // Error classes.
    public static final int SUCCESS = 0;
    public static final int ERR_BUFFER = 1;
    public static final int ERR_COUNT = 2;
    public static final int ERR_TYPE = 3;
    public static final int ERR_TAG = 4;
    public static final int ERR_COMM = 5;
    public static final int ERR_RANK = 6;
    public static final int ERR_REQUEST = 7;
    public static final int ERR_ROOT = 8;
    public static final int ERR_GROUP = 9;
    public static final int ERR_OP = 10;
    public static final int ERR_TOPOLOGY = 11;
    public static final int ERR_DIMS = 12;
    public static final int ERR_ARG = 13;
    public static final int ERR_UNKNOWN = 14;
    public static final int ERR_TRUNCATE = 15;
    public static final int ERR_OTHER = 16;
    public static final int ERR_INTERN = 17;
    public static final int ERR_IN_STATUS = 18;
    public static final int ERR_PENDING = 19;
    public static final int ERR_ACCESS = 20;
    public static final int ERR_AMODE = 21;
    public static final int ERR_ASSERT = 22;
    public static final int ERR_BAD_FILE = 23;
    public static final int ERR_BASE = 24;
    public static final int ERR_CONVERSION = 25;
    public static final int ERR_DISP = 26;
    public static final int ERR_DUP_DATAREP = 27;
    public static final int ERR_FILE_EXISTS = 28;
    public static final int ERR_FILE_IN_USE = 29;
    public static final int ERR_FILE = 30;
    public static final int ERR_INFO_KEY = 31;
    public static final int ERR_INFO_NOKEY = 32;
    public static final int ERR_INFO_VALUE = 33;
    public static final int ERR_INFO = 34;
    public static final int ERR_IO = 35;
    public static final int ERR_KEYVAL = 36;
    public static final int ERR_LOCKTYPE = 37;
    public static final int ERR_NAME = 38;
    public static final int ERR_NO_MEM = 39;
    public static final int ERR_NOT_SAME = 40;
    public static final int ERR_NO_SPACE = 41;
    public static final int ERR_NO_SUCH_FILE = 42;
    public static final int ERR_PORT = 43;
    public static final int ERR_QUOTA = 44;
    public static final int ERR_READ_ONLY = 45;
    public static final int ERR_RMA_CONFLICT = 46;
    public static final int ERR_RMA_SYNC = 47;
    public static final int ERR_SERVICE = 48;
    public static final int ERR_SIZE = 49;
    public static final int ERR_SPAWN = 50;
    public static final int ERR_UNSUPPORTED_DATAREP = 51;
    public static final int ERR_UNSUPPORTED_OPERATION = 52;
    public static final int ERR_WIN = 53;
    public static final int ERR_PROC_ABORTED = 74;
    public static final int ERR_LASTCODE = 92;
    public static final int ERR_SYSRESOURCE = -2;

    // Both fatal handlers end the whole job.
    public static final Errhandler ERRORS_ARE_FATAL = new Errhandler(true);
    public static final Errhandler ERRORS_ABORT = new Errhandler(true);
    public static final Errhandler ERRORS_RETURN = new Errhandler(false);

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
    public static final Op REPLACE = new Op(dev.yonder.data.Op.REPLACE);
    public static final Op NO_OP = new Op(dev.yonder.data.Op.NO_OP);
    public static final Op MINLOC = new Op(dev.yonder.data.Op.MIN_LOCATION);
    public static final Op MAXLOC = new Op(dev.yonder.data.Op.MAX_LOCATION);

    public static final Datatype DATATYPE_NULL = new Datatype();
    public static final Datatype BYTE = new Datatype(Predefined.BYTE);
    public static final Datatype CHAR = new Datatype(Predefined.CHAR);
    public static final Datatype SHORT = new Datatype(Predefined.SHORT);
    public static final Datatype BOOLEAN = new Datatype(Predefined.BOOLEAN);
    public static final Datatype INT = new Datatype(Predefined.INT);
    public static final Datatype LONG = new Datatype(Predefined.LONG);
    public static final Datatype FLOAT = new Datatype(Predefined.FLOAT);
    public static final Datatype DOUBLE = new Datatype(Predefined.DOUBLE);
    public static final Datatype PACKED = new Datatype(Predefined.PACKED);
    public static final Datatype FLOAT_COMPLEX = new Datatype(Predefined.FLOAT_COMPLEX);
    public static final Datatype DOUBLE_COMPLEX = new Datatype(Predefined.DOUBLE_COMPLEX);
    public static final Datatype INT2 = new Datatype(Predefined.INT2);
    public static final Datatype SHORT_INT = new Datatype(Predefined.SHORT_INT);
    public static final Datatype LONG_INT = new Datatype(Predefined.LONG_INT);
    public static final Datatype FLOAT_INT = new Datatype(Predefined.FLOAT_INT);
    public static final Datatype DOUBLE_INT = new Datatype(Predefined.DOUBLE_INT);

    // Accessors for buffers of the pair types.
    public static final Int2 int2 = new Int2();
    public static final ShortInt shortInt = new ShortInt();
    public static final LongInt longInt = new LongInt();
    public static final FloatInt floatInt = new FloatInt();
    public static final DoubleInt doubleInt = new DoubleInt();

    public static final Request REQUEST_NULL = new Request();
    public static final Group GROUP_EMPTY = new Group(new int[0]);
    public static final Info INFO_ENV = new Info(Map.of());
    public static final Info INFO_NULL = new Info(null);
    public static final Intracomm COMM_WORLD = new Intracomm(null);
    public static final Intracomm COMM_SELF = new Intracomm(null);

    private static final double SECONDS_PER_NANO = 1e-9;

    /** Makes an object that has no use; the bindings have this constructor. */
    public MPI() {}

    /** Joins the job, and gives the arguments back. Collective. From now on an uncaught exception ends the job. */
    public static String[] Init(String[] args) throws MPIException {
        InitThread(args, THREAD_SINGLE);
        return args;
    }

    /** Like {@link #Init}, and grants the thread level that is asked for. */
    public static int InitThread(String[] args, int required) throws MPIException {
        try {
            Checks.require(
                    required >= THREAD_SINGLE && required <= THREAD_MULTIPLE,
                    ERR_ARG,
                    "there is no thread level",
                    required);
            Job job = Session.start(required);
            COMM_WORLD.openPredefined(job, "MPI_COMM_WORLD");
            COMM_SELF.openPredefined(job.split(job.rank(), 0), "MPI_COMM_SELF");
            INFO_ENV.set("maxprocs", Integer.toString(job.size()));
            return required;
        } catch (RuntimeException e) {
            throw ERRORS_RETURN.raise(e);
        }
    }

    /** Leaves the job, and waits until every rank has. Collective. */
    public static void Finalize() throws MPIException {
        Errhandler.run(Session::end);
    }

    /** Tells whether {@link #Init} was called, also after {@link #Finalize}. */
    public static boolean isInitialized() throws MPIException {
        return Session.hasStarted();
    }

    /** Tells whether {@link #Finalize} was called. */
    public static boolean isFinalized() throws MPIException {
        return Session.hasEnded();
    }

    /** Gives the thread level that was granted. */
    public static int queryThread() throws MPIException {
        return Errhandler.call(() -> Session.current().threadLevel());
    }

    /** Tells whether this thread initialized MPI. */
    public static boolean isThreadMain() throws MPIException {
        return Errhandler.call(() -> Session.current().mainThread().equals(Thread.currentThread()));
    }

    /** Gives seconds on this process's monotonic clock. */
    public static double wtime() throws MPIException {
        return (double) System.nanoTime() * SECONDS_PER_NANO;
    }

    /** Gives the unit of {@link #wtime}, in seconds. */
    public static double wtick() throws MPIException {
        return SECONDS_PER_NANO;
    }

    /** Gives the version of the standard. */
    public static Version getVersion() {
        return new Version(VERSION, SUBVERSION);
    }

    /** Names this library. */
    public static String getLibVersion() {
        return "Yonder, with the Java API of Open MPI 5.0";
    }

    /** Gives this host's name. */
    public static String getProcessorName() throws MPIException {
        try {
            return InetAddress.getLocalHost().getHostName();
        } catch (UnknownHostException e) {
            throw Errhandler.raiseUnowned(
                    new Misuse(ERR_OTHER, "this host's name does not resolve: " + e.getMessage()));
        }
    }

    /** Allows buffered sends of as many bytes as the array has, counting {@link #BSEND_OVERHEAD} for each. */
    public static void attachBuffer(byte[] buffer) throws MPIException {
        Errhandler.run(() -> SendBuffer.OF_PROCESS.attach(buffer));
    }

    /** Waits until the buffered sends are over, and gives the attached array, or null if there is none. */
    public static byte @Nullable [] detachBuffer() throws MPIException {
        return Errhandler.<byte @Nullable []>call(SendBuffer.OF_PROCESS::detach);
    }

    /** Does nothing, as the standard says of a library with no profiler. */
    public static void pControl(int level, Object obj) {}

    /** Makes a zeroed direct buffer in the machine's byte order. */
    public static ByteBuffer newByteBuffer(int capacity) {
        return ByteBuffer.allocateDirect(capacity).order(ByteOrder.nativeOrder());
    }

    /** Makes a zeroed direct buffer of so many chars. */
    public static CharBuffer newCharBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Character.BYTES)).asCharBuffer();
    }

    /** Makes a zeroed direct buffer of so many shorts. */
    public static ShortBuffer newShortBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Short.BYTES)).asShortBuffer();
    }

    /** Makes a zeroed direct buffer of so many ints. */
    public static IntBuffer newIntBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Integer.BYTES)).asIntBuffer();
    }

    /** Makes a zeroed direct buffer of so many longs. */
    public static LongBuffer newLongBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Long.BYTES)).asLongBuffer();
    }

    /** Makes a zeroed direct buffer of so many floats. */
    public static FloatBuffer newFloatBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Float.BYTES)).asFloatBuffer();
    }

    /** Makes a zeroed direct buffer of so many doubles. */
    public static DoubleBuffer newDoubleBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Double.BYTES)).asDoubleBuffer();
    }

    /** Gives a view of a buffer from an index to its capacity. */
    public static ByteBuffer slice(ByteBuffer buf, int offset) {
        return buf.duplicate().clear().position(offset).slice().order(ByteOrder.nativeOrder());
    }

    /** Gives a view of a buffer from an index to its capacity. */
    public static CharBuffer slice(CharBuffer buf, int offset) {
        return buf.duplicate().clear().position(offset).slice();
    }

    /** Gives a view of a buffer from an index to its capacity. */
    public static ShortBuffer slice(ShortBuffer buf, int offset) {
        return buf.duplicate().clear().position(offset).slice();
    }

    /** Gives a view of a buffer from an index to its capacity. */
    public static IntBuffer slice(IntBuffer buf, int offset) {
        return buf.duplicate().clear().position(offset).slice();
    }

    /** Gives a view of a buffer from an index to its capacity. */
    public static LongBuffer slice(LongBuffer buf, int offset) {
        return buf.duplicate().clear().position(offset).slice();
    }

    /** Gives a view of a buffer from an index to its capacity. */
    public static FloatBuffer slice(FloatBuffer buf, int offset) {
        return buf.duplicate().clear().position(offset).slice();
    }

    /** Gives a view of a buffer from an index to its capacity. */
    public static DoubleBuffer slice(DoubleBuffer buf, int offset) {
        return buf.duplicate().clear().position(offset).slice();
    }

    /** Gives a view of an array from an index to its end. */
    public static ByteBuffer slice(byte[] buf, int offset) {
        return slice(ByteBuffer.wrap(buf), offset);
    }

    /** Gives a view of an array from an index to its end. */
    public static CharBuffer slice(char[] buf, int offset) {
        return slice(CharBuffer.wrap(buf), offset);
    }

    /** Gives a view of an array from an index to its end. */
    public static ShortBuffer slice(short[] buf, int offset) {
        return slice(ShortBuffer.wrap(buf), offset);
    }

    /** Gives a view of an array from an index to its end. */
    public static IntBuffer slice(int[] buf, int offset) {
        return slice(IntBuffer.wrap(buf), offset);
    }

    /** Gives a view of an array from an index to its end. */
    public static LongBuffer slice(long[] buf, int offset) {
        return slice(LongBuffer.wrap(buf), offset);
    }

    /** Gives a view of an array from an index to its end. */
    public static FloatBuffer slice(float[] buf, int offset) {
        return slice(FloatBuffer.wrap(buf), offset);
    }

    /** Gives a view of an array from an index to its end. */
    public static DoubleBuffer slice(double[] buf, int offset) {
        return slice(DoubleBuffer.wrap(buf), offset);
    }
}

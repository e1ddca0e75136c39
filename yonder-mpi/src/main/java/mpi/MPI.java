package mpi;

import dev.yonder.Job;
import dev.yonder.mpi.comm.Context;
import dev.yonder.mpi.data.Allocations;
import dev.yonder.mpi.data.ItemType;
import dev.yonder.mpi.data.Predefined;
import dev.yonder.mpi.error.Checks;
import dev.yonder.mpi.error.ErrorClass;
import dev.yonder.mpi.error.ErrorMode;
import dev.yonder.mpi.file.Mode;
import dev.yonder.mpi.file.ParallelFile;
import dev.yonder.mpi.message.SendBuffer;
import dev.yonder.mpi.process.Host;
import dev.yonder.mpi.process.Processes;
import dev.yonder.mpi.process.Ranks;
import dev.yonder.mpi.process.Session;
import dev.yonder.mpi.request.Handle;
import dev.yonder.mpi.window.Epochs;
import java.nio.Buffer;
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
    public static final int ANY_SOURCE = Ranks.ANY_SOURCE;
    public static final int ANY_TAG = Ranks.ANY_TAG;
    public static final int PROC_NULL = Ranks.PROC_NULL;
    public static final int ROOT = Ranks.ROOT;
    public static final int UNDEFINED = Ranks.UNDEFINED;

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
    public static final int BSEND_OVERHEAD = SendBuffer.OVERHEAD_BYTES;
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

    // A file's modes, and the origins of its views and seeks.
    public static final int MODE_CREATE = Mode.CREATE;
    public static final int MODE_RDONLY = Mode.READ_ONLY;
    public static final int MODE_WRONLY = Mode.WRITE_ONLY;
    public static final int MODE_RDWR = Mode.READ_WRITE;
    public static final int MODE_DELETE_ON_CLOSE = Mode.DELETE_ON_CLOSE;
    public static final int MODE_UNIQUE_OPEN = Mode.UNIQUE_OPEN;
    public static final int MODE_EXCL = Mode.EXCLUSIVE;
    public static final int MODE_APPEND = Mode.APPEND;
    public static final int MODE_SEQUENTIAL = Mode.SEQUENTIAL;
    public static final int DISPLACEMENT_CURRENT = ParallelFile.DISPLACEMENT_CURRENT;
    public static final int SEEK_SET = ParallelFile.SEEK_SET;
    public static final int SEEK_CUR = ParallelFile.SEEK_CURRENT;
    public static final int SEEK_END = ParallelFile.SEEK_END;

    // A window's assertions and locks.
    public static final int MODE_NOCHECK = Epochs.MODE_NOCHECK;
    public static final int MODE_NOPRECEDE = Epochs.MODE_NOPRECEDE;
    public static final int MODE_NOPUT = Epochs.MODE_NOPUT;
    public static final int MODE_NOSTORE = Epochs.MODE_NOSTORE;
    public static final int MODE_NOSUCCEED = Epochs.MODE_NOSUCCEED;
    public static final int LOCK_EXCLUSIVE = Epochs.LOCK_EXCLUSIVE;
    public static final int LOCK_SHARED = Epochs.LOCK_SHARED;

    // Error classes.
    public static final int SUCCESS = 0;
    public static final int ERR_BUFFER = ErrorClass.BUFFER;
    public static final int ERR_COUNT = ErrorClass.COUNT;
    public static final int ERR_TYPE = ErrorClass.TYPE;
    public static final int ERR_TAG = ErrorClass.TAG;
    public static final int ERR_COMM = ErrorClass.COMM;
    public static final int ERR_RANK = ErrorClass.RANK;
    public static final int ERR_REQUEST = ErrorClass.REQUEST;
    public static final int ERR_ROOT = ErrorClass.ROOT;
    public static final int ERR_GROUP = ErrorClass.GROUP;
    public static final int ERR_OP = ErrorClass.OP;
    public static final int ERR_TOPOLOGY = ErrorClass.TOPOLOGY;
    public static final int ERR_DIMS = ErrorClass.DIMS;
    public static final int ERR_ARG = ErrorClass.ARG;
    public static final int ERR_UNKNOWN = ErrorClass.UNKNOWN;
    public static final int ERR_TRUNCATE = ErrorClass.TRUNCATE;
    public static final int ERR_OTHER = ErrorClass.OTHER;
    public static final int ERR_INTERN = ErrorClass.INTERN;
    public static final int ERR_IN_STATUS = ErrorClass.IN_STATUS;
    public static final int ERR_PENDING = ErrorClass.PENDING;
    public static final int ERR_ACCESS = ErrorClass.ACCESS;
    public static final int ERR_AMODE = ErrorClass.AMODE;
    public static final int ERR_ASSERT = ErrorClass.ASSERT;
    public static final int ERR_BAD_FILE = ErrorClass.BAD_FILE;
    public static final int ERR_BASE = ErrorClass.BASE;
    public static final int ERR_CONVERSION = ErrorClass.CONVERSION;
    public static final int ERR_DISP = ErrorClass.DISP;
    public static final int ERR_DUP_DATAREP = ErrorClass.DUP_DATAREP;
    public static final int ERR_FILE_EXISTS = ErrorClass.FILE_EXISTS;
    public static final int ERR_FILE_IN_USE = ErrorClass.FILE_IN_USE;
    public static final int ERR_FILE = ErrorClass.FILE;
    public static final int ERR_INFO_KEY = ErrorClass.INFO_KEY;
    public static final int ERR_INFO_NOKEY = ErrorClass.INFO_NOKEY;
    public static final int ERR_INFO_VALUE = ErrorClass.INFO_VALUE;
    public static final int ERR_INFO = ErrorClass.INFO;
    public static final int ERR_IO = ErrorClass.IO;
    public static final int ERR_KEYVAL = ErrorClass.KEYVAL;
    public static final int ERR_LOCKTYPE = ErrorClass.LOCKTYPE;
    public static final int ERR_NAME = ErrorClass.NAME;
    public static final int ERR_NO_MEM = ErrorClass.NO_MEM;
    public static final int ERR_NOT_SAME = ErrorClass.NOT_SAME;
    public static final int ERR_NO_SPACE = ErrorClass.NO_SPACE;
    public static final int ERR_NO_SUCH_FILE = ErrorClass.NO_SUCH_FILE;
    public static final int ERR_PORT = ErrorClass.PORT;
    public static final int ERR_QUOTA = ErrorClass.QUOTA;
    public static final int ERR_READ_ONLY = ErrorClass.READ_ONLY;
    public static final int ERR_RMA_CONFLICT = ErrorClass.RMA_CONFLICT;
    public static final int ERR_RMA_SYNC = ErrorClass.RMA_SYNC;
    public static final int ERR_SERVICE = ErrorClass.SERVICE;
    public static final int ERR_SIZE = ErrorClass.SIZE;
    public static final int ERR_SPAWN = ErrorClass.SPAWN;
    public static final int ERR_UNSUPPORTED_DATAREP = ErrorClass.UNSUPPORTED_DATAREP;
    public static final int ERR_UNSUPPORTED_OPERATION = ErrorClass.UNSUPPORTED_OPERATION;
    public static final int ERR_WIN = ErrorClass.WIN;
    public static final int ERR_PROC_ABORTED = ErrorClass.PROC_ABORTED;
    public static final int ERR_LASTCODE = ErrorClass.LASTCODE;
    public static final int ERR_SYSRESOURCE = ErrorClass.SYSRESOURCE;

    // Both fatal handlers end the whole job.
    public static final Errhandler ERRORS_ARE_FATAL = new Errhandler(ErrorMode.FATAL);
    public static final Errhandler ERRORS_ABORT = new Errhandler(ErrorMode.ABORT);
    public static final Errhandler ERRORS_RETURN = new Errhandler(ErrorMode.RETURN);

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

    public static final Datatype DATATYPE_NULL = new Datatype(ItemType.NULL);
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

    public static final Request REQUEST_NULL = new Request(Handle.NULL);
    public static final Group GROUP_EMPTY = new Group(Processes.NONE);
    public static final Info INFO_ENV = new Info(Map.of());
    public static final Info INFO_NULL = new Info(null);
    public static final Intracomm COMM_WORLD = new Intracomm(new Context());
    public static final Intracomm COMM_SELF = new Intracomm(new Context());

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
            Session session = Session.start(required);
            Job job = session.job();
            COMM_WORLD.openPredefined(session.world(), job, "MPI_COMM_WORLD");
            COMM_SELF.openPredefined(session.world(), job.split(job.rank(), 0), "MPI_COMM_SELF");
            INFO_ENV.addAll(Environment.describe(args, job.size(), required));
            Intercomm.joinParents(COMM_WORLD.context());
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
        return Errhandler.call(Host::name);
    }

    /** Allows buffered sends of as many bytes as the array has, counting {@link #BSEND_OVERHEAD} for each. */
    public static void attachBuffer(byte[] buffer) throws MPIException {
        Errhandler.run(() ->
                SendBuffer.OF_PROCESS.attach(buffer, Checks.present(buffer, ERR_BUFFER, "the buffer is null").length));
    }

    /** Waits until the buffered sends are over, and gives the attached array, or null if there is none. */
    public static byte @Nullable [] detachBuffer() throws MPIException {
        return (byte[]) Errhandler.<@Nullable Object>call(SendBuffer.OF_PROCESS::detach);
    }

    /** Does nothing, as the standard says of a library with no profiler. */
    public static void pControl(int level, Object obj) {}

    /** Makes a zeroed direct buffer in the machine's byte order. */
    public static ByteBuffer newByteBuffer(int capacity) {
        return Allocations.allocate(capacity);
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

    /** Gives a buffer whose limit is its capacity, for a slice to be cut from. */
    @SuppressWarnings("unchecked") // A duplicate has the class of its original.
    private static <B extends Buffer> B whole(B buffer) {
        return Allocations.noted(buffer).limit() == buffer.capacity()
                ? buffer
                : (B) buffer.duplicate().clear();
    }

    /** Gives a view of a buffer from an index to its capacity. */
    public static ByteBuffer slice(ByteBuffer buf, int offset) {
        return whole(buf).slice(offset, buf.capacity() - offset).order(ByteOrder.nativeOrder());
    }

    /** Gives a view of a buffer from an index to its capacity. */
    public static CharBuffer slice(CharBuffer buf, int offset) {
        return whole(buf).slice(offset, buf.capacity() - offset);
    }

    /** Gives a view of a buffer from an index to its capacity. */
    public static ShortBuffer slice(ShortBuffer buf, int offset) {
        return whole(buf).slice(offset, buf.capacity() - offset);
    }

    /** Gives a view of a buffer from an index to its capacity. */
    public static IntBuffer slice(IntBuffer buf, int offset) {
        return whole(buf).slice(offset, buf.capacity() - offset);
    }

    /** Gives a view of a buffer from an index to its capacity. */
    public static LongBuffer slice(LongBuffer buf, int offset) {
        return whole(buf).slice(offset, buf.capacity() - offset);
    }

    /** Gives a view of a buffer from an index to its capacity. */
    public static FloatBuffer slice(FloatBuffer buf, int offset) {
        return whole(buf).slice(offset, buf.capacity() - offset);
    }

    /** Gives a view of a buffer from an index to its capacity. */
    public static DoubleBuffer slice(DoubleBuffer buf, int offset) {
        return whole(buf).slice(offset, buf.capacity() - offset);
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

package mpi;

import dev.yonder.Team;
import dev.yonder.Window;
import dev.yonder.WindowOptions;
import dev.yonder.error.PeerFailedException;
import dev.yonder.mpi.comm.Context;
import dev.yonder.mpi.data.Allocations;
import dev.yonder.mpi.data.Buffers;
import dev.yonder.mpi.error.Checks;
import dev.yonder.mpi.error.ErrorClass;
import dev.yonder.mpi.error.Misuse;
import dev.yonder.mpi.process.Processes;
import dev.yonder.mpi.process.Realm;
import dev.yonder.mpi.process.Session;
import dev.yonder.mpi.request.Handle;
import dev.yonder.mpi.request.Outcome;
import dev.yonder.mpi.request.Transfer;
import dev.yonder.mpi.window.Accesses;
import dev.yonder.mpi.window.Attachments;
import dev.yonder.mpi.window.Epochs;
import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Memory that other ranks access. A size and a displacement unit count elements of the base buffer. Each access needs an
 * epoch, is local, and is complete at its target after the epoch's end or a flush. The constructors, {@link #fence} and
 * {@link #free} are collective and wait for all ranks.
 */
public final class Win implements Freeable {
    public static final int WIN_NULL = 0;
    public static final int FLAVOR_PRIVATE = 0;
    public static final int FLAVOR_SHARED = 1;

    private final Context context = new Context();
    private final Attributes attributes = new Attributes(Attributes.Kind.WINDOW);
    private final Map<String, String> hints = Collections.synchronizedMap(new LinkedHashMap<>());
    private final Processes group;
    private final Realm realm;
    private final Window window;
    private final Epochs epochs;
    /** Open MPI lets a program finalize, or free the window, with locks held. */
    private final Runnable unlocking;

    private final Accesses accesses;
    /** Each rank's displacement unit, in bytes. */
    private final long[] units;

    private final @Nullable Attachments attachments;
    /** The size that the program named, which its buffer may fall short of. */
    private long namedBytes = -1;

    private boolean noLocks;
    private boolean freed;

    /** Makes a window of the start of a direct buffer. On a host, one from {@link MPI#newByteBuffer} or its like is the faster. */
    public Win(Buffer base, int size, int dispUnit, Info info, Comm comm) throws MPIException {
        this(
                comm,
                info,
                false,
                () -> unitBytes(base, dispUnit),
                team -> Allocations.SHAREABLE.window(team, startOf(base, size)));
        namedBytes = sizeBytes(base, size);
    }

    /**
     * Makes a window of new zeroed memory. The buffer gives only the size of an
     * element; a rank reaches its own part with {@link #put} and {@link #get}.
     */
    public Win(int size, int dispUnit, Info info, Comm comm, Buffer base, int flavor) throws MPIException {
        this(
                comm,
                info,
                false,
                () -> unitBytes(base, dispUnit),
                team -> Window.allocate(team, sizeBytes(base, size), optionsOf(flavor, info)));
    }

    /** Makes a dynamic window, in which a displacement is the low 32 bits of an address at the target. */
    public Win(Info info, Comm comm) throws MPIException {
        this(comm, info, true, () -> 1, Window::dynamic);
    }

    private Win(Comm comm, Info info, boolean dynamic, LongSupplier unit, Function<Team, Window> maker)
            throws MPIException {
        // With a team of its own, one thread can fence while another is in a collective of the communicator.
        try (Team team = comm.intraTeam().duplicate()) {
            units = new long[team.size()];
            team.allGather(MemorySegment.ofArray(new long[] {unit.getAsLong()}), MemorySegment.ofArray(units));
            window = maker.apply(team);
            attachments = dynamic ? new Attachments(team, window) : null;
            group = comm.context().group();
            realm = comm.context().realm();
            realm.retain();
        } catch (RuntimeException e) {
            throw Errhandler.raise(comm.context(), e);
        }
        epochs = new Epochs(window);
        unlocking = epochs::unlockEverything;
        Session.current().firstAtEnd(unlocking);
        accesses = new Accesses(window);
        setInfo(info);
    }

    private static long unitBytes(Buffer base, int unit) {
        Checks.require(unit > 0, MPI.ERR_DISP, "a displacement unit cannot be", unit);
        return (long) unit * Buffers.elementBytes(base);
    }

    private static long sizeBytes(Buffer base, int size) {
        Checks.require(size >= 0, MPI.ERR_SIZE, "a size cannot be", size);
        return (long) size * Buffers.elementBytes(base);
    }

    private static MemorySegment startOf(Buffer base, int size) {
        Checks.require(base.isDirect(), MPI.ERR_BASE, "a window's buffer must be direct; see MPI.newByteBuffer");
        // Programs give every rank the same size, also those that nobody accesses and whose buffers are shorter.
        return Buffers.first(Buffers.memoryOf(base), sizeBytes(base, Math.min(size, base.capacity())));
    }

    private static WindowOptions optionsOf(int flavor, Info info) {
        Checks.require(
                flavor == FLAVOR_PRIVATE || flavor == FLAVOR_SHARED,
                ErrorClass.RMA_FLAVOR,
                "there is no flavor",
                flavor);
        // The standard's hint that one guard may cover many bytes of an accumulate.
        boolean bulk = !Info.hintsOf(info)
                .getOrDefault("mpi_accumulate_granularity", "0")
                .equals("0");
        WindowOptions options = bulk ? WindowOptions.defaults().withBulkAtomics() : WindowOptions.defaults();
        return flavor == FLAVOR_SHARED ? options.withContiguousParts() : options;
    }

    private MPIException raise(RuntimeException failure) {
        return Errhandler.raise(
                context,
                failure instanceof IndexOutOfBoundsException
                        ? new Misuse(ErrorClass.RMA_RANGE, failure.getMessage(), failure)
                        : failure);
    }

    private Epochs epochs() {
        Checks.require(!freed, MPI.ERR_WIN, "the window was freed");
        return epochs;
    }

    private Epochs lockableEpochs() {
        Checks.require(!noLocks, MPI.ERR_RMA_SYNC, "the window's info says no_locks");
        return epochs();
    }

    private Attachments attachments() {
        epochs();
        return Checks.present(attachments, ErrorClass.RMA_FLAVOR, "the window is not dynamic");
    }

    private long offset(int rank, int displacement, int count, Datatype type) {
        if (attachments != null) {
            return attachments.addressOf(rank, displacement, count, type.core());
        }
        Checks.require(displacement >= 0, MPI.ERR_DISP, "a displacement cannot be", displacement);
        return Math.multiplyExact(units[rank], displacement);
    }

    private Request requestOf(dev.yonder.@Nullable Request<?> pending) {
        return new Request(
                Handle.of(context, pending == null ? Transfer.over(Outcome.EMPTY) : Transfer.ofSend(pending)));
    }

    /** Adds the start of a direct buffer to a dynamic window. Local. */
    public void attach(Buffer base, int size) throws MPIException {
        try {
            attachments().attach(startOf(base, size));
        } catch (RuntimeException e) {
            throw raise(e);
        }
    }

    /** Takes a buffer out of a dynamic window. Local. */
    public void detach(Buffer base) throws MPIException {
        try {
            attachments().detach(startOf(base, 0).address());
        } catch (RuntimeException e) {
            throw raise(e);
        }
    }

    /** Gives the window's ranks. */
    public Group getGroup() throws MPIException {
        return new Group(group);
    }

    /** Copies items to the target. */
    public void put(
            Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType)
            throws MPIException {
        try {
            if (epochs().admit(targetRank)) {
                accesses.put(
                        origin,
                        orgCount,
                        orgType.core(),
                        targetRank,
                        offset(targetRank, targetDisp, targetCount, targetType),
                        targetCount,
                        targetType.core());
            }
        } catch (RuntimeException e) {
            throw raise(e);
        }
    }

    /** Copies items from the target. They are there after the epoch or a flush. */
    public void get(
            Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType)
            throws MPIException {
        try {
            dev.yonder.Request<?> pending = epochs().admit(targetRank)
                    ? accesses.get(
                            origin,
                            orgCount,
                            orgType.core(),
                            targetRank,
                            offset(targetRank, targetDisp, targetCount, targetType),
                            targetCount,
                            targetType.core())
                    : null;
            if (pending != null) {
                accesses.track(pending);
            }
        } catch (RuntimeException e) {
            throw raise(e);
        }
    }

    /** Combines items with the target's, atomically for each element. */
    public void accumulate(
            Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        try {
            if (epochs().admit(targetRank)) {
                accesses.accumulate(
                        origin,
                        orgCount,
                        orgType.core(),
                        targetRank,
                        offset(targetRank, targetDisp, targetCount, targetType),
                        targetCount,
                        targetType.core(),
                        op.forWindow());
            }
        } catch (RuntimeException e) {
            throw raise(e);
        }
    }

    /** Like {@link #accumulate}, and fetches what was there. */
    public void getAccumulate(
            Buffer origin,
            int orgCount,
            Datatype orgType,
            Buffer resultAddr,
            int resultCount,
            Datatype resultType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        try {
            if (epochs().admit(targetRank)) {
                accesses.getAccumulate(
                        origin,
                        orgCount,
                        orgType.core(),
                        resultAddr,
                        resultCount,
                        resultType.core(),
                        targetRank,
                        offset(targetRank, targetDisp, targetCount, targetType),
                        targetCount,
                        targetType.core(),
                        op.forWindow());
            }
        } catch (RuntimeException e) {
            throw raise(e);
        }
    }

    /** Like {@link #getAccumulate}, for one element. */
    public void fetchAndOp(Buffer origin, Buffer resultAddr, Datatype dataType, int targetRank, int targetDisp, Op op)
            throws MPIException {
        try {
            if (epochs().admit(targetRank)) {
                accesses.fetchAndOp(
                        origin,
                        resultAddr,
                        dataType.core(),
                        targetRank,
                        offset(targetRank, targetDisp, 1, dataType),
                        op.forWindow());
            }
        } catch (RuntimeException e) {
            throw raise(e);
        }
    }

    /** Replaces one integer if it equals another, atomically, and fetches what was there. */
    public void compareAndSwap(
            Buffer origin, Buffer compareAddr, Buffer resultAddr, Datatype targetType, int targetRank, int targetDisp)
            throws MPIException {
        try {
            if (epochs().admit(targetRank)) {
                accesses.compareAndSwap(
                        origin,
                        compareAddr,
                        resultAddr,
                        targetType.core(),
                        targetRank,
                        offset(targetRank, targetDisp, 1, targetType));
            }
        } catch (RuntimeException e) {
            throw raise(e);
        }
    }

    /** Like {@link #put}. The request is complete when the local buffers are free. */
    public final Request rPut(
            Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType)
            throws MPIException {
        try {
            if (epochs().admit(targetRank)) {
                accesses.put(
                        origin,
                        orgCount,
                        orgType.core(),
                        targetRank,
                        offset(targetRank, targetDisp, targetCount, targetType),
                        targetCount,
                        targetType.core());
            }
            return requestOf(null);
        } catch (RuntimeException e) {
            throw raise(e);
        }
    }

    /** Like {@link #get}. The request is complete when the items are there. */
    public final Request rGet(
            Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType)
            throws MPIException {
        try {
            return requestOf(
                    epochs().admit(targetRank)
                            ? accesses.get(
                                    origin,
                                    orgCount,
                                    orgType.core(),
                                    targetRank,
                                    offset(targetRank, targetDisp, targetCount, targetType),
                                    targetCount,
                                    targetType.core())
                            : null);
        } catch (RuntimeException e) {
            throw raise(e);
        }
    }

    /** Like {@link #accumulate}. The request is complete when the local buffers are free. */
    public Request rAccumulate(
            Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        try {
            if (epochs().admit(targetRank)) {
                accesses.accumulate(
                        origin,
                        orgCount,
                        orgType.core(),
                        targetRank,
                        offset(targetRank, targetDisp, targetCount, targetType),
                        targetCount,
                        targetType.core(),
                        op.forWindow());
            }
            return requestOf(null);
        } catch (RuntimeException e) {
            throw raise(e);
        }
    }

    /** Like {@link #getAccumulate}. The request is complete when the local buffers are free. */
    public Request rGetAccumulate(
            Buffer origin,
            int orgCount,
            Datatype orgType,
            Buffer resultAddr,
            int resultCount,
            Datatype resultType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        try {
            if (epochs().admit(targetRank)) {
                accesses.getAccumulate(
                        origin,
                        orgCount,
                        orgType.core(),
                        resultAddr,
                        resultCount,
                        resultType.core(),
                        targetRank,
                        offset(targetRank, targetDisp, targetCount, targetType),
                        targetCount,
                        targetType.core(),
                        op.forWindow());
            }
            return requestOf(null);
        } catch (RuntimeException e) {
            throw raise(e);
        }
    }

    /** Completes every rank's accesses, and opens an epoch for all ranks. */
    public void fence(int assertion) throws MPIException {
        try {
            epochs().fence(assertion);
            accesses.awaitGets();
        } catch (RuntimeException e) {
            throw raise(e);
        }
    }

    /** Opens an epoch for a group of targets, and waits for their posts. */
    public void start(Group targets, int assertion) throws MPIException {
        try {
            epochs().start(targets.core().ranksIn(group), assertion);
        } catch (RuntimeException e) {
            throw raise(e);
        }
    }

    /** Ends the epoch of {@link #start}. */
    public void complete() throws MPIException {
        try {
            epochs().complete();
            accesses.awaitGets();
        } catch (RuntimeException e) {
            throw raise(e);
        }
    }

    /** Opens this rank's memory to a group of origins, with no wait. */
    public void post(Group origins, int assertion) throws MPIException {
        try {
            epochs().post(origins.core().ranksIn(group), assertion);
        } catch (RuntimeException e) {
            throw raise(e);
        }
    }

    /** Waits until the origins of {@link #post} have completed. */
    public void waitFor() throws MPIException {
        try {
            epochs().endExposure(true);
        } catch (RuntimeException e) {
            throw raise(e);
        }
    }

    /** Like {@link #waitFor}, but gives false in place of waiting. */
    public boolean test() throws MPIException {
        try {
            return epochs().endExposure(false);
        } catch (RuntimeException e) {
            throw raise(e);
        }
    }

    /** Waits for a lock on a rank's memory, and opens an epoch for it. */
    public void lock(int lockType, int rank, int assertion) throws MPIException {
        try {
            lockableEpochs().lock(lockType, rank, assertion);
        } catch (RuntimeException e) {
            throw raise(e);
        }
    }

    /** Completes the accesses to a rank, and releases its lock. */
    public void unlock(int rank) throws MPIException {
        try {
            epochs().unlock(rank);
            accesses.awaitGets();
        } catch (RuntimeException e) {
            throw raise(e);
        }
    }

    /** Waits for a shared lock on every rank. Not collective. */
    public void lockAll(int assertion) throws MPIException {
        try {
            lockableEpochs().lockAll(assertion);
        } catch (RuntimeException e) {
            throw raise(e);
        }
    }

    /** Completes all accesses, and ends the epoch of {@link #lockAll}. */
    public void unlockAll() throws MPIException {
        try {
            epochs().unlockAll();
            accesses.awaitGets();
        } catch (RuntimeException e) {
            throw raise(e);
        }
    }

    /** Completes the accesses to a locked rank, at both ends. */
    public void flush(int targetRank) throws MPIException {
        try {
            if (epochs().admitPassive(targetRank)) {
                window.flush(targetRank);
                accesses.awaitGets();
            }
        } catch (RuntimeException e) {
            throw raise(e);
        }
    }

    /** Completes the accesses to all locked ranks, at both ends. */
    public void flushAll() throws MPIException {
        try {
            epochs().requirePassive();
            window.flushAll();
            accesses.awaitGets();
        } catch (RuntimeException e) {
            throw raise(e);
        }
    }

    /** Completes the accesses to a locked rank, at this end. */
    public void flushLocal(int targetRank) throws MPIException {
        try {
            if (epochs().admitPassive(targetRank)) {
                window.flushLocal(targetRank);
                accesses.awaitGets();
            }
        } catch (RuntimeException e) {
            throw raise(e);
        }
    }

    /** Completes the accesses to all locked ranks, at this end. */
    public void flushLocalAll() throws MPIException {
        try {
            epochs().requirePassive();
            window.flushLocalAll();
            accesses.awaitGets();
        } catch (RuntimeException e) {
            throw raise(e);
        }
    }

    /** Orders this rank's loads and stores before and after it. A loop of these calls offers its core to other threads. */
    public void sync() throws MPIException {
        Errhandler.run(context, this::epochs);
        epochs.sync();
    }

    /** Waits for all ranks, and ends the window. It releases the caller's locks; its other epochs must have ended. */
    @Override
    public void free() throws MPIException {
        try {
            epochs();
            try {
                epochs.unlockEverything();
                epochs.requireNone();
                window.fence();
                accesses.awaitGets();
            } catch (PeerFailedException lost) {
                // No later attempt could succeed.
                release();
                throw lost;
            }
            release();
        } catch (RuntimeException e) {
            throw raise(e);
        }
    }

    private void release() {
        freed = true;
        Session.current().forget(unlocking);
        try (var _ = attachments) {
            window.close();
        } finally {
            realm.release();
        }
    }

    /** Chooses what this window's errors do. */
    public void setErrhandler(Errhandler errhandler) throws MPIException {
        Errhandler.run(context, () -> context.setErrorMode(Errhandler.modeOf(errhandler)));
    }

    /** Gives the error handler. */
    public Errhandler getErrhandler() throws MPIException {
        return Errhandler.of(context);
    }

    /** Ends the job if the error handler is fatal. */
    public void callErrhandler(int errorCode) throws MPIException {
        Errhandler.of(context).invoke(errorCode);
    }

    /** Makes a key for attributes of windows. */
    public static int createKeyval() throws MPIException {
        return Attributes.Kind.WINDOW.createKey();
    }

    /** Ends the use of a key. */
    public static void freeKeyval(int keyval) throws MPIException {
        Errhandler.run(() -> Attributes.Kind.WINDOW.freeKey(keyval));
    }

    /** Keeps a reference to a value. */
    public void setAttr(int keyval, Object value) throws MPIException {
        Errhandler.run(context, () -> attributes.set(keyval, value));
    }

    /** Gives an attribute, or null. The base is a {@code Long}; the size and the unit are {@code Integer}s, in bytes. */
    public @Nullable Object getAttr(int keyval) throws MPIException {
        return Errhandler.<@Nullable Object>call(context, () -> switch (keyval) {
            case MPI.WIN_BASE -> (Object) (attachments == null ? window.local().address() : 0L);
            case MPI.WIN_SIZE -> Math.toIntExact(Math.max(namedBytes, window.bytes(window.rank())));
            case MPI.WIN_DISP_UNIT -> Math.toIntExact(units[window.rank()]);
            default -> attributes.get(keyval);
        });
    }

    /** Removes an attribute. */
    public void deleteAttr(int keyval) throws MPIException {
        Errhandler.run(context, () -> attributes.delete(keyval));
    }

    /** Gives a copy of the hints. */
    public Info getInfo() throws MPIException {
        return new Info(hints);
    }

    /** Adds hints. Only {@code no_locks} has an effect here. */
    public void setInfo(Info info) throws MPIException {
        hints.putAll(Info.hintsOf(info));
        noLocks = Boolean.parseBoolean(hints.get("no_locks"));
    }

    /** Gives the name, or an empty text. */
    public String getName() throws MPIException {
        return attributes.name();
    }

    /** Names the window on this rank. */
    public void setName(String name) throws MPIException {
        Errhandler.run(context, () -> attributes.rename(name));
    }
}

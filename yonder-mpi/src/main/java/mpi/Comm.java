package mpi;

import dev.yonder.Team;
import dev.yonder.mpi.collective.Movements;
import dev.yonder.mpi.collective.Neighbourhood;
import dev.yonder.mpi.collective.Reductions;
import dev.yonder.mpi.comm.Context;
import dev.yonder.mpi.comm.Derivations;
import dev.yonder.mpi.comm.Intercommunicators;
import dev.yonder.mpi.data.Data;
import dev.yonder.mpi.data.Parts;
import dev.yonder.mpi.dynamic.Spawning;
import dev.yonder.mpi.error.Checks;
import dev.yonder.mpi.message.PointToPoint;
import dev.yonder.mpi.message.SendMode;
import dev.yonder.mpi.process.Realm;
import dev.yonder.mpi.process.Session;
import dev.yonder.mpi.request.Handle;
import dev.yonder.mpi.request.Operation;
import dev.yonder.mpi.request.Outcome;
import dev.yonder.mpi.request.Transfer;
import dev.yonder.mpi.topology.Grid;
import dev.yonder.mpi.topology.Topology;
import java.nio.Buffer;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A group of ranks with traffic of its own. Every method from {@link #barrier} on is collective, except {@link
 * #reduceLocal}. Those that return a {@link Request} never wait; the others have finished with their buffers on return.
 */
public class Comm implements Freeable, Cloneable {
    /** Splits a communicator by host. */
    public static final int TYPE_SHARED = 0;

    // Whether a collective waits for its end.
    static final boolean WAITS = true;
    static final boolean STARTS = false;

    private final Context context;
    private final Attributes attributes = new Attributes(Attributes.Kind.COMMUNICATOR);
    private final Map<String, String> hints = Collections.synchronizedMap(new LinkedHashMap<>());
    private @Nullable Request request;

    Comm(Context context) {
        this.context = context;
    }

    final void openPredefined(Realm world, Team team, String name) {
        context.openForGood(world, team);
        attributes.rename(name);
    }

    final Derivations derive() {
        return new Derivations(context);
    }

    final <C extends Comm> C duplicate(Function<Context, C> maker) throws MPIException {
        return call(() -> bequeath(maker.apply(derive().duplicate())));
    }

    final <C extends Comm> C startDuplicate(Function<Context, C> maker) throws MPIException {
        return call(() -> {
            Derivations.Duplicate started = derive().startDuplicate();
            C fresh = bequeath(maker.apply(started.context()));
            Comm copy = fresh;
            copy.request = new Request(Handle.of(context, Transfer.of(started.requests(), started.open())));
            return fresh;
        });
    }

    private <C extends Comm> C bequeath(C fresh) {
        Comm copy = fresh;
        copy.attributes.inherit(attributes);
        copy.hints.putAll(hints);
        return fresh;
    }

    final void replaceHints(Info info) {
        hints.clear();
        hints.putAll(Info.hintsOf(info));
    }

    /** Gives the team of a communicator that a window or a file is made on. */
    final Team intraTeam() {
        Checks.require(!context.isInter(), MPI.ERR_COMM, "this call does not take an intercommunicator");
        return context.team();
    }

    final Context context() {
        return context;
    }

    private MPIException raise(RuntimeException failure) {
        return Errhandler.raise(context, failure);
    }

    final <T extends @Nullable Object> T call(Supplier<T> work) throws MPIException {
        return Errhandler.call(context, work);
    }

    final void run(Runnable work) throws MPIException {
        Errhandler.run(context, work);
    }

    final Request start(Supplier<Operation> operation) throws MPIException {
        return call(() -> new Request(Handle.of(context, operation.get())));
    }

    static Data data(@Nullable Object buffer, int count, @Nullable Datatype type) {
        return new Data(buffer, 0, count, Datatype.coreOf(type));
    }

    private static Parts varying(Object buffer, int[] counts, int[] displacements, Datatype type) {
        return Parts.varying(data(buffer, 0, type), counts, displacements);
    }

    private static Parts mixed(Object buffer, int[] counts, int[] displacements, Datatype[] types) {
        return Parts.mixed(buffer, counts, displacements, index -> Datatype.coreOf(types[index]));
    }

    /** Like {@link #dup}, but a failure is an {@link IllegalStateException}. */
    @Override
    public Comm clone() {
        try {
            return dup();
        } catch (MPIException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
    }

    /** Makes a communicator with the same ranks, topology, hints and attributes, and traffic of its own. Collective. */
    public Comm dup() throws MPIException {
        return duplicate(Comm::new);
    }

    /** Starts {@link #dup}. The result can be used once its {@link #getRequest} is complete. */
    public Comm iDup() throws MPIException {
        return startDuplicate(Comm::new);
    }

    /** Like {@link #dup}, with other hints. */
    public Comm dupWithInfo(Info info) throws MPIException {
        Comm copy = dup();
        copy.replaceHints(info);
        return copy;
    }

    /** Gives the request of a communicator that {@link #iDup} made, or else null. */
    public final @Nullable Request getRequest() {
        return request;
    }

    /** Gives the number of ranks, in an intercommunicator those of the caller's group. */
    public final int getSize() throws MPIException {
        return call(context::ownGroup).size();
    }

    /** Gives the caller's rank. */
    public final int getRank() throws MPIException {
        return call(context::ownGroup).rank();
    }

    /** Gives the ranks as a group. */
    public final Group getGroup() throws MPIException {
        return new Group(call(context::group));
    }

    /** Gives {@link MPI#IDENT}, {@link MPI#CONGRUENT} for the same group, {@link MPI#SIMILAR} or {@link MPI#UNEQUAL}. */
    public static int compare(Comm comm1, Comm comm2) throws MPIException {
        return Group.numberOf(comm1.call(() -> comm1.context.compare(comm2.context)));
    }

    /** Makes the communicator null, with no wait. Calls that are under way on it go on. */
    @Override
    public final void free() throws MPIException {
        run(context::free);
    }

    /**
     * Waits for the other ranks, and frees the communicator, also if one of them has died. Jobs that share nothing else then end
     * apart. Collective.
     */
    public final void disconnect() throws MPIException {
        try {
            barrier();
        } finally {
            free();
        }
    }

    /** Tells whether the communicator was freed, or was made without the caller. */
    public final boolean isNull() {
        return context.isNull();
    }

    /** Adds hints, which are kept and have no effect. */
    public final void setInfo(Info info) throws MPIException {
        hints.putAll(Info.hintsOf(info));
    }

    /** Gives a copy of the hints. */
    public final Info getInfo() throws MPIException {
        return new Info(hints);
    }

    /** Tells whether this is an intercommunicator. */
    public final boolean isInter() throws MPIException {
        run(context::team);
        return context.isInter();
    }

    /**
     * Makes an intercommunicator of two groups that share no process. Collective over both. Their leaders meet on this
     * communicator, which is used by them alone.
     */
    public final Intercomm createIntercomm(Comm localComm, int localLeader, int remoteLeader, int tag)
            throws MPIException {
        return localComm.call(() ->
                new Intercomm(Intercommunicators.create(localComm.context, localLeader, context, remoteLeader, tag)));
    }

    /** Names the communicator on this rank. */
    public final void setName(String name) throws MPIException {
        run(() -> attributes.rename(name));
    }

    /** Gives the name, or an empty text. */
    public final String getName() throws MPIException {
        return attributes.name();
    }

    /** Makes a key for attributes of communicators. */
    public static int createKeyval() throws MPIException {
        return Attributes.Kind.COMMUNICATOR.createKey();
    }

    /** Ends the use of a key. */
    public static void freeKeyval(int keyval) throws MPIException {
        Errhandler.run(() -> Attributes.Kind.COMMUNICATOR.freeKey(keyval));
    }

    /** Keeps a reference to a value. */
    public final void setAttr(int keyval, Object value) throws MPIException {
        run(() -> attributes.set(keyval, value));
    }

    /** Gives an attribute, or null. */
    public final @Nullable Object getAttr(int keyval) throws MPIException {
        return this.<@Nullable Object>call(() -> switch (keyval) {
            case MPI.TAG_UB -> Integer.MAX_VALUE;
            case MPI.HOST -> MPI.PROC_NULL;
            case MPI.IO -> MPI.ANY_SOURCE;
            case MPI.WTIME_IS_GLOBAL -> false;
            case MPI.APPNUM -> Spawning.programIndex().orElse(0);
            case MPI.LASTUSEDCODE -> MPI.ERR_LASTCODE;
            case MPI.UNIVERSE_SIZE -> Session.current().job().size();
            default -> attributes.get(keyval);
        });
    }

    /** Removes an attribute. */
    public final void deleteAttr(int keyval) throws MPIException {
        run(() -> attributes.delete(keyval));
    }

    /** Gives {@link MPI#CART}, {@link MPI#GRAPH}, {@link MPI#DIST_GRAPH} or {@link MPI#UNDEFINED}. */
    public final int getTopology() throws MPIException {
        return switch (context.topology()) {
            case null -> MPI.UNDEFINED;
            case Grid _ -> MPI.CART;
            case Topology.Graph _ -> MPI.GRAPH;
            case Topology.Distributed _ -> MPI.DIST_GRAPH;
        };
    }

    /** Ends the whole job, with the code as its exit status, or 255 if no status can hold it. */
    public final void abort(int errorcode) throws MPIException {
        run(() -> Session.current().abort(errorcode, "MPI abort with code " + errorcode));
    }

    /** Chooses what errors do, here and on communicators that are made from this one later. */
    public final void setErrhandler(Errhandler errhandler) throws MPIException {
        run(() -> context.setErrorMode(Errhandler.modeOf(errhandler)));
    }

    /** Gives the error handler. */
    public final Errhandler getErrhandler() throws MPIException {
        return Errhandler.of(context);
    }

    /** Ends the job if the error handler is fatal. */
    public void callErrhandler(int errorCode) throws MPIException {
        Errhandler.of(context).invoke(errorCode);
    }

    private void send(SendMode mode, Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        try {
            PointToPoint.send(context, mode, data(buf, count, type), dest, tag);
        } catch (RuntimeException e) {
            throw raise(e);
        }
    }

    private Request startSend(SendMode mode, Buffer buf, int count, Datatype type, int dest, int tag)
            throws MPIException {
        try {
            return new Request(Handle.of(
                    context, PointToPoint.startSend(context.checked(), mode, data(buf, count, type), dest, tag)));
        } catch (RuntimeException e) {
            throw raise(e);
        }
    }

    private Prequest prepareSend(SendMode mode, Buffer buf, int count, Datatype type, int dest, int tag)
            throws MPIException {
        return call(() -> new Prequest(PointToPoint.prepareSend(context, mode, data(buf, count, type), dest, tag)));
    }

    /** Sends. A message above {@code yonder.message.eager} may wait for its receive. */
    public final void send(Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        send(SendMode.STANDARD, buf, count, type, dest, tag);
    }

    /** Starts {@link #send}. */
    public final Request iSend(Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return startSend(SendMode.STANDARD, buf, count, type, dest, tag);
    }

    /** Makes a persistent request for {@link #send}. */
    public final Prequest sendInit(Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return prepareSend(SendMode.STANDARD, buf, count, type, dest, tag);
    }

    /** Sends a copy with no wait, within the room that {@link MPI#attachBuffer} gave. */
    public final void bSend(Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        send(SendMode.BUFFERED, buf, count, type, dest, tag);
    }

    /** Starts {@link #bSend}. */
    public final Request ibSend(Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return startSend(SendMode.BUFFERED, buf, count, type, dest, tag);
    }

    /** Makes a persistent request for {@link #bSend}. */
    public final Prequest bSendInit(Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return prepareSend(SendMode.BUFFERED, buf, count, type, dest, tag);
    }

    /** Sends, and waits until a receive has taken the message. */
    public final void sSend(Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        send(SendMode.SYNCHRONOUS, buf, count, type, dest, tag);
    }

    /** Starts {@link #sSend}. */
    public final Request isSend(Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return startSend(SendMode.SYNCHRONOUS, buf, count, type, dest, tag);
    }

    /** Makes a persistent request for {@link #sSend}. */
    public final Prequest sSendInit(Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return prepareSend(SendMode.SYNCHRONOUS, buf, count, type, dest, tag);
    }

    /** Sends to a receive that is known to be posted. It works as a standard send. */
    public final void rSend(Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        send(SendMode.STANDARD, buf, count, type, dest, tag);
    }

    /** Starts {@link #rSend}. */
    public final Request irSend(Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return startSend(SendMode.STANDARD, buf, count, type, dest, tag);
    }

    /** Makes a persistent request for {@link #rSend}. */
    public final Prequest rSendInit(Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return prepareSend(SendMode.STANDARD, buf, count, type, dest, tag);
    }

    /** Waits for a message of at most so many items. A longer one is consumed, and is an {@link MPI#ERR_TRUNCATE}. */
    public final Status recv(Object buf, int count, Datatype type, int source, int tag) throws MPIException {
        try {
            return new Status(PointToPoint.receive(context, data(buf, count, type), source, tag));
        } catch (RuntimeException e) {
            throw raise(e);
        }
    }

    /** Starts {@link #recv}. */
    public final Request iRecv(Buffer buf, int count, Datatype type, int source, int tag) throws MPIException {
        try {
            return new Request(Handle.of(
                    context, PointToPoint.startReceive(context.checked(), data(buf, count, type), source, tag)));
        } catch (RuntimeException e) {
            throw raise(e);
        }
    }

    /** Makes a persistent request for {@link #recv}. */
    public final Prequest recvInit(Buffer buf, int count, Datatype type, int source, int tag) throws MPIException {
        return call(() -> new Prequest(PointToPoint.prepareReceive(context, data(buf, count, type), source, tag)));
    }

    /** Sends and receives at once, so that a ring of such calls cannot deadlock. */
    public final Status sendRecv(
            Object sendbuf,
            int sendcount,
            Datatype sendtype,
            int dest,
            int sendtag,
            Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int source,
            int recvtag)
            throws MPIException {
        Data sent = data(sendbuf, sendcount, sendtype);
        Data into = data(recvbuf, recvcount, recvtype);
        try {
            return new Status(PointToPoint.sendAndReceive(context, sent, dest, sendtag, into, source, recvtag));
        } catch (RuntimeException e) {
            throw raise(e);
        }
    }

    /** Like {@link #sendRecv}, with one buffer. */
    public final Status sendRecvReplace(
            Object buf, int count, Datatype type, int dest, int sendtag, int source, int recvtag) throws MPIException {
        return sendRecv(buf, count, type, dest, sendtag, buf, count, type, source, recvtag);
    }

    /** Waits for a message that a receive would match, and leaves it there. */
    public final Status probe(int source, int tag) throws MPIException {
        return new Status(call(() -> PointToPoint.probe(context, source, tag)));
    }

    /** Like {@link #probe}, but gives null in place of waiting. */
    public final @Nullable Status iProbe(int source, int tag) throws MPIException {
        return Status.of(this.<@Nullable Outcome>call(() -> PointToPoint.tryProbe(context, source, tag)));
    }

    /** Writes items into an array with no gaps, from a position on, and gives the position after them. */
    public final int pack(Object inbuf, int incount, Datatype type, byte[] outbuf, int position) throws MPIException {
        return call(() -> data(inbuf, incount, type).pack(outbuf, position));
    }

    /** Reads what {@link #pack} wrote, and gives the position after it. */
    public final int unpack(byte[] inbuf, int position, Object outbuf, int outcount, Datatype type)
            throws MPIException {
        return call(() -> data(outbuf, outcount, type).unpack(inbuf, position));
    }

    /** Gives the bytes that {@link #pack} writes for so many items. */
    public final int packSize(int incount, Datatype type) throws MPIException {
        return call(() -> data(null, incount, type).packedBytes());
    }

    private Movements movements(boolean waits) {
        return new Movements(context, waits);
    }

    final Reductions reductions(boolean waits, Datatype type, Op op) {
        return new Reductions(context, waits, op.on(type));
    }

    /** Waits until every rank has called it. */
    public final void barrier() throws MPIException {
        run(() -> movements(WAITS).barrier());
    }

    /** Starts {@link #barrier()}. */
    public final Request iBarrier() throws MPIException {
        return start(() -> movements(STARTS).barrier());
    }

    /** Copies the root's items to every rank. */
    public final void bcast(Object buf, int count, Datatype type, int root) throws MPIException {
        run(() -> movements(WAITS).broadcast(data(buf, count, type), root));
    }

    /** Starts {@link #bcast(Object, int, Datatype, int)}. */
    public final Request iBcast(Buffer buf, int count, Datatype type, int root) throws MPIException {
        return start(() -> movements(STARTS).broadcast(data(buf, count, type), root));
    }

    /** Puts each rank's items in the root's buffer, in rank order. */
    public final void gather(
            Object sendbuf,
            int sendcount,
            Datatype sendtype,
            Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        run(() ->
                movements(WAITS).gather(data(sendbuf, sendcount, sendtype), data(recvbuf, recvcount, recvtype), root));
    }

    /** Starts {@link #gather(Object, int, Datatype, Object, int, Datatype, int)}. */
    public final Request iGather(
            Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            Buffer recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        return start(() ->
                movements(STARTS).gather(data(sendbuf, sendcount, sendtype), data(recvbuf, recvcount, recvtype), root));
    }

    /** Gathers in place: the root's own block is already in its buffer. */
    public final void gather(Object buf, int count, Datatype type, int root) throws MPIException {
        run(() -> movements(WAITS).gatherInPlace(data(buf, count, type), root));
    }

    /** Starts {@link #gather(Object, int, Datatype, int)}. */
    public final Request iGather(Buffer buf, int count, Datatype type, int root) throws MPIException {
        return start(() -> movements(STARTS).gatherInPlace(data(buf, count, type), root));
    }

    /** Gathers blocks of any counts, at displacements in extents. */
    public final void gatherv(
            Object sendbuf,
            int sendcount,
            Datatype sendtype,
            Object recvbuf,
            int[] recvcounts,
            int[] recvdispls,
            Datatype recvtype,
            int root)
            throws MPIException {
        run(() -> movements(WAITS)
                .gatherVarying(
                        data(sendbuf, sendcount, sendtype), varying(recvbuf, recvcounts, recvdispls, recvtype), root));
    }

    /** Starts {@link #gatherv(Object, int, Datatype, Object, int[], int[], Datatype, int)}. */
    public final Request iGatherv(
            Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            Buffer recvbuf,
            int[] recvcounts,
            int[] recvdispls,
            Datatype recvtype,
            int root)
            throws MPIException {
        return start(() -> movements(STARTS)
                .gatherVarying(
                        data(sendbuf, sendcount, sendtype), varying(recvbuf, recvcounts, recvdispls, recvtype), root));
    }

    /** The root's side of a gather in place. */
    public final void gatherv(Object recvbuf, int[] recvcounts, int[] recvdispls, Datatype recvtype, int root)
            throws MPIException {
        run(() -> movements(WAITS).gatherVarying(null, varying(recvbuf, recvcounts, recvdispls, recvtype), root));
    }

    /** Starts {@link #gatherv(Object, int[], int[], Datatype, int)}. */
    public final Request iGatherv(Buffer recvbuf, int[] recvcounts, int[] recvdispls, Datatype recvtype, int root)
            throws MPIException {
        return start(
                () -> movements(STARTS).gatherVarying(null, varying(recvbuf, recvcounts, recvdispls, recvtype), root));
    }

    /** The other ranks' side of a gather. */
    public final void gatherv(Object sendbuf, int sendcount, Datatype sendtype, int root) throws MPIException {
        run(() -> movements(WAITS).contribute(data(sendbuf, sendcount, sendtype), root));
    }

    /** Starts {@link #gatherv(Object, int, Datatype, int)}. */
    public final Request iGatherv(Buffer sendbuf, int sendcount, Datatype sendtype, int root) throws MPIException {
        return start(() -> movements(STARTS).contribute(data(sendbuf, sendcount, sendtype), root));
    }

    /** Gives each rank its block of the root's buffer. */
    public final void scatter(
            Object sendbuf,
            int sendcount,
            Datatype sendtype,
            Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        run(() ->
                movements(WAITS).scatter(data(sendbuf, sendcount, sendtype), data(recvbuf, recvcount, recvtype), root));
    }

    /** Starts {@link #scatter(Object, int, Datatype, Object, int, Datatype, int)}. */
    public final Request iScatter(
            Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            Buffer recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        return start(() -> movements(STARTS)
                .scatter(data(sendbuf, sendcount, sendtype), data(recvbuf, recvcount, recvtype), root));
    }

    /** Scatters in place: the root's own block stays where it is. */
    public final void scatter(Object buf, int count, Datatype type, int root) throws MPIException {
        run(() -> movements(WAITS).scatterInPlace(data(buf, count, type), root));
    }

    /** Starts {@link #scatter(Object, int, Datatype, int)}. */
    public final Request iScatter(Buffer buf, int count, Datatype type, int root) throws MPIException {
        return start(() -> movements(STARTS).scatterInPlace(data(buf, count, type), root));
    }

    /** Scatters blocks of any counts, from displacements in extents. */
    public final void scatterv(
            Object sendbuf,
            int[] sendcounts,
            int[] senddispls,
            Datatype sendtype,
            Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        run(() -> movements(WAITS)
                .scatterVarying(
                        varying(sendbuf, sendcounts, senddispls, sendtype), data(recvbuf, recvcount, recvtype), root));
    }

    /** Starts {@link #scatterv(Object, int[], int[], Datatype, Object, int, Datatype, int)}. */
    public final Request iScatterv(
            Buffer sendbuf,
            int[] sendcounts,
            int[] senddispls,
            Datatype sendtype,
            Buffer recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        return start(() -> movements(STARTS)
                .scatterVarying(
                        varying(sendbuf, sendcounts, senddispls, sendtype), data(recvbuf, recvcount, recvtype), root));
    }

    /** The root's side of a scatter in place. */
    public final void scatterv(Object sendbuf, int[] sendcounts, int[] senddispls, Datatype sendtype, int root)
            throws MPIException {
        run(() -> movements(WAITS).scatterVarying(varying(sendbuf, sendcounts, senddispls, sendtype), null, root));
    }

    /** Starts {@link #scatterv(Object, int[], int[], Datatype, int)}. */
    public final Request iScatterv(Buffer sendbuf, int[] sendcounts, int[] senddispls, Datatype sendtype, int root)
            throws MPIException {
        return start(
                () -> movements(STARTS).scatterVarying(varying(sendbuf, sendcounts, senddispls, sendtype), null, root));
    }

    /** The other ranks' side of a scatter. */
    public final void scatterv(Object recvbuf, int recvcount, Datatype recvtype, int root) throws MPIException {
        run(() -> movements(WAITS).takeShare(data(recvbuf, recvcount, recvtype), root));
    }

    /** Starts {@link #scatterv(Object, int, Datatype, int)}. */
    public final Request iScatterv(Buffer recvbuf, int recvcount, Datatype recvtype, int root) throws MPIException {
        return start(() -> movements(STARTS).takeShare(data(recvbuf, recvcount, recvtype), root));
    }

    /** Puts each rank's items in every buffer, in rank order. */
    public final void allGather(
            Object sendbuf, int sendcount, Datatype sendtype, Object recvbuf, int recvcount, Datatype recvtype)
            throws MPIException {
        run(() -> movements(WAITS).allGather(data(sendbuf, sendcount, sendtype), data(recvbuf, recvcount, recvtype)));
    }

    /** Starts {@link #allGather(Object, int, Datatype, Object, int, Datatype)}. */
    public final Request iAllGather(
            Buffer sendbuf, int sendcount, Datatype sendtype, Buffer recvbuf, int recvcount, Datatype recvtype)
            throws MPIException {
        return start(() ->
                movements(STARTS).allGather(data(sendbuf, sendcount, sendtype), data(recvbuf, recvcount, recvtype)));
    }

    /** Gathers to all in place: each rank's own block is already in its buffer. */
    public final void allGather(Object buf, int count, Datatype type) throws MPIException {
        run(() -> movements(WAITS).allGatherInPlace(data(buf, count, type)));
    }

    /** Starts {@link #allGather(Object, int, Datatype)}. */
    public final Request iAllGather(Buffer buf, int count, Datatype type) throws MPIException {
        return start(() -> movements(STARTS).allGatherInPlace(data(buf, count, type)));
    }

    /** Gathers blocks of any counts to all. */
    public final void allGatherv(
            Object sendbuf,
            int sendcount,
            Datatype sendtype,
            Object recvbuf,
            int[] recvcounts,
            int[] recvdispls,
            Datatype recvtype)
            throws MPIException {
        run(() -> movements(WAITS)
                .allGatherVarying(
                        data(sendbuf, sendcount, sendtype), varying(recvbuf, recvcounts, recvdispls, recvtype)));
    }

    /** Starts {@link #allGatherv(Object, int, Datatype, Object, int[], int[], Datatype)}. */
    public final Request iAllGatherv(
            Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            Buffer recvbuf,
            int[] recvcounts,
            int[] recvdispls,
            Datatype recvtype)
            throws MPIException {
        return start(() -> movements(STARTS)
                .allGatherVarying(
                        data(sendbuf, sendcount, sendtype), varying(recvbuf, recvcounts, recvdispls, recvtype)));
    }

    /** Gathers blocks of any counts to all, in place. */
    public final void allGatherv(Object recvbuf, int[] recvcounts, int[] recvdispls, Datatype recvtype)
            throws MPIException {
        run(() -> movements(WAITS).allGatherVaryingInPlace(varying(recvbuf, recvcounts, recvdispls, recvtype)));
    }

    /** Starts {@link #allGatherv(Object, int[], int[], Datatype)}. */
    public final Request iAllGatherv(Buffer recvbuf, int[] recvcounts, int[] recvdispls, Datatype recvtype)
            throws MPIException {
        return start(
                () -> movements(STARTS).allGatherVaryingInPlace(varying(recvbuf, recvcounts, recvdispls, recvtype)));
    }

    /** Copies block j of rank i to block i of rank j. */
    public final void allToAll(
            Object sendbuf, int sendcount, Datatype sendtype, Object recvbuf, int recvcount, Datatype recvtype)
            throws MPIException {
        run(() -> movements(WAITS).allToAll(data(sendbuf, sendcount, sendtype), data(recvbuf, recvcount, recvtype)));
    }

    /** Starts {@link #allToAll(Object, int, Datatype, Object, int, Datatype)}. */
    public final Request iAllToAll(
            Buffer sendbuf, int sendcount, Datatype sendtype, Buffer recvbuf, int recvcount, Datatype recvtype)
            throws MPIException {
        return start(() ->
                movements(STARTS).allToAll(data(sendbuf, sendcount, sendtype), data(recvbuf, recvcount, recvtype)));
    }

    /** Exchanges blocks of any counts, at displacements in extents. */
    public final void allToAllv(
            Object sendbuf,
            int[] sendcounts,
            int[] senddispls,
            Datatype sendtype,
            Object recvbuf,
            int[] recvcounts,
            int[] recvdispls,
            Datatype recvtype)
            throws MPIException {
        run(() -> movements(WAITS)
                .allToAllVarying(
                        varying(sendbuf, sendcounts, senddispls, sendtype),
                        varying(recvbuf, recvcounts, recvdispls, recvtype)));
    }

    /** Starts {@link #allToAllv(Object, int[], int[], Datatype, Object, int[], int[], Datatype)}. */
    public final Request iAllToAllv(
            Buffer sendbuf,
            int[] sendcounts,
            int[] senddispls,
            Datatype sendtype,
            Buffer recvbuf,
            int[] recvcounts,
            int[] recvdispls,
            Datatype recvtype)
            throws MPIException {
        return start(() -> movements(STARTS)
                .allToAllVarying(
                        varying(sendbuf, sendcounts, senddispls, sendtype),
                        varying(recvbuf, recvcounts, recvdispls, recvtype)));
    }

    /** Exchanges blocks of any counts and types, at displacements in bytes. */
    public final void allToAllw(
            Object sendbuf,
            int[] sendcounts,
            int[] senddispls,
            Datatype[] sendtypes,
            Object recvbuf,
            int[] recvcounts,
            int[] recvdispls,
            Datatype[] recvtypes)
            throws MPIException {
        run(() -> movements(WAITS)
                .allToAllVarying(
                        mixed(sendbuf, sendcounts, senddispls, sendtypes),
                        mixed(recvbuf, recvcounts, recvdispls, recvtypes)));
    }

    /** Starts {@link #allToAllw(Object, int[], int[], Datatype[], Object, int[], int[], Datatype[])}. */
    public final Request iAllToAllw(
            Buffer sendbuf,
            int[] sendcounts,
            int[] senddispls,
            Datatype[] sendtypes,
            Buffer recvbuf,
            int[] recvcounts,
            int[] recvdispls,
            Datatype[] recvtypes)
            throws MPIException {
        return start(() -> movements(STARTS)
                .allToAllVarying(
                        mixed(sendbuf, sendcounts, senddispls, sendtypes),
                        mixed(recvbuf, recvcounts, recvdispls, recvtypes)));
    }

    /** Sends the same items to each destination, and receives a block from each source. */
    public final void neighborAllGather(
            Object sendbuf, int sendcount, Datatype sendtype, Object recvbuf, int recvcount, Datatype recvtype)
            throws MPIException {
        run(() -> new Neighbourhood(context, WAITS)
                .allGather(data(sendbuf, sendcount, sendtype), data(recvbuf, recvcount, recvtype)));
    }

    /** Starts {@link #neighborAllGather(Object, int, Datatype, Object, int, Datatype)}. */
    public final Request iNeighborAllGather(
            Buffer sendbuf, int sendcount, Datatype sendtype, Buffer recvbuf, int recvcount, Datatype recvtype)
            throws MPIException {
        return start(() -> new Neighbourhood(context, STARTS)
                .allGather(data(sendbuf, sendcount, sendtype), data(recvbuf, recvcount, recvtype)));
    }

    /** Gathers blocks of any counts from the sources. */
    public final void neighborAllGatherv(
            Object sendbuf,
            int sendcount,
            Datatype sendtype,
            Object recvbuf,
            int[] recvcounts,
            int[] recvdispls,
            Datatype recvtype)
            throws MPIException {
        run(() -> new Neighbourhood(context, WAITS)
                .allGather(data(sendbuf, sendcount, sendtype), varying(recvbuf, recvcounts, recvdispls, recvtype)));
    }

    /** Starts {@link #neighborAllGatherv(Object, int, Datatype, Object, int[], int[], Datatype)}. */
    public final Request iNeighborAllGatherv(
            Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            Buffer recvbuf,
            int[] recvcounts,
            int[] recvdispls,
            Datatype recvtype)
            throws MPIException {
        return start(() -> new Neighbourhood(context, STARTS)
                .allGather(data(sendbuf, sendcount, sendtype), varying(recvbuf, recvcounts, recvdispls, recvtype)));
    }

    /** Sends a block to each destination, and receives one from each source. */
    public final void neighborAllToAll(
            Object sendbuf, int sendcount, Datatype sendtype, Object recvbuf, int recvcount, Datatype recvtype)
            throws MPIException {
        run(() -> new Neighbourhood(context, WAITS)
                .allToAll(data(sendbuf, sendcount, sendtype), data(recvbuf, recvcount, recvtype)));
    }

    /** Starts {@link #neighborAllToAll(Object, int, Datatype, Object, int, Datatype)}. */
    public final Request iNeighborAllToAll(
            Buffer sendbuf, int sendcount, Datatype sendtype, Buffer recvbuf, int recvcount, Datatype recvtype)
            throws MPIException {
        return start(() -> new Neighbourhood(context, STARTS)
                .allToAll(data(sendbuf, sendcount, sendtype), data(recvbuf, recvcount, recvtype)));
    }

    /** Exchanges blocks of any counts with the neighbours. */
    public final void neighborAllToAllv(
            Object sendbuf,
            int[] sendcounts,
            int[] senddispls,
            Datatype sendtype,
            Object recvbuf,
            int[] recvcounts,
            int[] recvdispls,
            Datatype recvtype)
            throws MPIException {
        run(() -> new Neighbourhood(context, WAITS)
                .allToAll(
                        varying(sendbuf, sendcounts, senddispls, sendtype),
                        varying(recvbuf, recvcounts, recvdispls, recvtype)));
    }

    /** Starts {@link #neighborAllToAllv(Object, int[], int[], Datatype, Object, int[], int[], Datatype)}. */
    public final Request iNeighborAllToAllv(
            Buffer sendbuf,
            int[] sendcounts,
            int[] senddispls,
            Datatype sendtype,
            Buffer recvbuf,
            int[] recvcounts,
            int[] recvdispls,
            Datatype recvtype)
            throws MPIException {
        return start(() -> new Neighbourhood(context, STARTS)
                .allToAll(
                        varying(sendbuf, sendcounts, senddispls, sendtype),
                        varying(recvbuf, recvcounts, recvdispls, recvtype)));
    }

    /** Combines the ranks' items at the root. */
    public final void reduce(Object sendbuf, Object recvbuf, int count, Datatype type, Op op, int root)
            throws MPIException {
        run(() -> reductions(WAITS, type, op).reduce(data(sendbuf, count, type), data(recvbuf, count, type), root));
    }

    /** Starts {@link #reduce(Object, Object, int, Datatype, Op, int)}. */
    public final Request iReduce(Buffer sendbuf, Buffer recvbuf, int count, Datatype type, Op op, int root)
            throws MPIException {
        return start(() ->
                reductions(STARTS, type, op).reduce(data(sendbuf, count, type), data(recvbuf, count, type), root));
    }

    /** Combines the ranks' items at the root, in place. */
    public final void reduce(Object buf, int count, Datatype type, Op op, int root) throws MPIException {
        run(() -> reductions(WAITS, type, op).reduce(data(buf, count, type), data(buf, count, type), root));
    }

    /** Starts {@link #reduce(Object, int, Datatype, Op, int)}. */
    public final Request iReduce(Buffer buf, int count, Datatype type, Op op, int root) throws MPIException {
        return start(() -> reductions(STARTS, type, op).reduce(data(buf, count, type), data(buf, count, type), root));
    }

    /** Combines the ranks' items, and gives all the same result. */
    public final void allReduce(Object sendbuf, Object recvbuf, int count, Datatype type, Op op) throws MPIException {
        run(() -> reductions(WAITS, type, op).allReduce(data(sendbuf, count, type), data(recvbuf, count, type)));
    }

    /** Starts {@link #allReduce(Object, Object, int, Datatype, Op)}. */
    public final Request iAllReduce(Buffer sendbuf, Buffer recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        return start(
                () -> reductions(STARTS, type, op).allReduce(data(sendbuf, count, type), data(recvbuf, count, type)));
    }

    /** Combines the ranks' items, and gives all the same result, in place. */
    public final void allReduce(Object buf, int count, Datatype type, Op op) throws MPIException {
        run(() -> reductions(WAITS, type, op).allReduce(data(buf, count, type), data(buf, count, type)));
    }

    /** Starts {@link #allReduce(Object, int, Datatype, Op)}. */
    public final Request iAllReduce(Buffer buf, int count, Datatype type, Op op) throws MPIException {
        return start(() -> reductions(STARTS, type, op).allReduce(data(buf, count, type), data(buf, count, type)));
    }

    /** Combines the ranks' items, and gives each rank its count of them. */
    public final void reduceScatter(Object sendbuf, Object recvbuf, int[] counts, Datatype type, Op op)
            throws MPIException {
        run(() -> reductions(WAITS, type, op).reduceScatter(data(sendbuf, 0, type), data(recvbuf, 0, type), counts));
    }

    /** Starts {@link #reduceScatter(Object, Object, int[], Datatype, Op)}. */
    public final Request iReduceScatter(Buffer sendbuf, Buffer recvbuf, int[] counts, Datatype type, Op op)
            throws MPIException {
        return start(() ->
                reductions(STARTS, type, op).reduceScatter(data(sendbuf, 0, type), data(recvbuf, 0, type), counts));
    }

    /** Combines the ranks' items, and gives each rank its count of them, in place. */
    public final void reduceScatter(Object buf, int[] counts, Datatype type, Op op) throws MPIException {
        run(() -> reductions(WAITS, type, op).reduceScatter(data(buf, 0, type), data(buf, 0, type), counts));
    }

    /** Starts {@link #reduceScatter(Object, int[], Datatype, Op)}. */
    public final Request iReduceScatter(Buffer buf, int[] counts, Datatype type, Op op) throws MPIException {
        return start(() -> reductions(STARTS, type, op).reduceScatter(data(buf, 0, type), data(buf, 0, type), counts));
    }

    /** Combines the ranks' items, and gives each rank an equal block. */
    public final void reduceScatterBlock(Object sendbuf, Object recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        run(() -> reductions(WAITS, type, op).reduceScatter(data(sendbuf, count, type), data(recvbuf, count, type)));
    }

    /** Starts {@link #reduceScatterBlock(Object, Object, int, Datatype, Op)}. */
    public final Request iReduceScatterBlock(Buffer sendbuf, Buffer recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        return start(() ->
                reductions(STARTS, type, op).reduceScatter(data(sendbuf, count, type), data(recvbuf, count, type)));
    }

    /** Combines the ranks' items, and gives each rank an equal block, in place. */
    public final void reduceScatterBlock(Object buf, int count, Datatype type, Op op) throws MPIException {
        run(() -> reductions(WAITS, type, op).reduceScatter(data(buf, count, type), data(buf, count, type)));
    }

    /** Starts {@link #reduceScatterBlock(Object, int, Datatype, Op)}. */
    public final Request iReduceScatterBlock(Buffer buf, int count, Datatype type, Op op) throws MPIException {
        return start(() -> reductions(STARTS, type, op).reduceScatter(data(buf, count, type), data(buf, count, type)));
    }

    /** Combines two buffers of this rank into the second. Local. */
    public static void reduceLocal(Object inBuf, Object inOutBuf, int count, Datatype type, Op op) throws MPIException {
        Errhandler.run(() -> Reductions.local(op.on(type), data(inBuf, count, type), data(inOutBuf, count, type)));
    }
}

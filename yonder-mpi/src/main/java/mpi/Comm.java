package mpi;

import dev.yonder.Team;
import dev.yonder.mpi.internal.Session;
import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A group of ranks with traffic of its own. Every method from {@link #barrier} on is collective, except {@link
 * #reduceLocal}. Those that return a {@link Request} never wait; the others have finished with their buffers on return.
 */
public class Comm implements Freeable, Cloneable {
    /** Splits a communicator by host. */
    public static final int TYPE_SHARED = 0;

    private final Context context = new Context();
    private final Attributes attributes = new Attributes(Attributes.Kind.COMMUNICATOR);
    private final Map<String, String> hints = Collections.synchronizedMap(new LinkedHashMap<>());
    private final @Nullable Topology topology;
    private @Nullable Request request;
    private boolean isNull;

    Comm(@Nullable Topology topology) {
        this.topology = topology;
    }

    final void openPredefined(Team team, String name) {
        context.openForGood(team);
        attributes.rename(name);
    }

    /** Gives a new communicator its team, or makes it null. Collective over that team. */
    final <C extends Comm> C child(C fresh, @Nullable Team team) {
        Comm child = fresh;
        child.context.setErrhandler(errhandler());
        child.isNull = team == null;
        if (team != null) {
            child.context.open(team, child.topology == null ? null : team.duplicate());
        }
        return fresh;
    }

    final <C extends Comm> C duplicate(C fresh) throws MPIException {
        return call(() -> child(bequeath(fresh), team().duplicate()));
    }

    final <C extends Comm> C startDuplicate(C fresh) throws MPIException {
        Comm copy = bequeath(fresh);
        context.run(() -> {
            List<dev.yonder.Request<Team>> teams = Stream.generate(team()::duplicateAsync)
                    .limit(topology == null ? 1 : 2)
                    .toList();
            Runnable open = () -> copy.context.open(
                    teams.getFirst().await(),
                    topology == null ? null : teams.getLast().await());
            copy.request = new Request(context, Transfer.of(teams, open));
        });
        return fresh;
    }

    private <C extends Comm> C bequeath(C fresh) {
        Comm copy = fresh;
        copy.context.setErrhandler(errhandler());
        copy.attributes.inherit(attributes);
        copy.hints.putAll(hints);
        return fresh;
    }

    final void replaceHints(Info info) {
        hints.clear();
        hints.putAll(Info.hintsOf(info));
    }

    final Team team() {
        Checks.require(!isNull, MPI.ERR_COMM, "the communicator is null or was freed");
        return context.team();
    }

    final Context context() {
        return context;
    }

    final Errhandler errhandler() {
        return context.errhandler();
    }

    final @Nullable Topology topology() {
        return topology;
    }

    final <T extends @Nullable Object> T call(Supplier<T> work) throws MPIException {
        return context.call(work);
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
        return duplicate(new Comm(topology));
    }

    /** Starts {@link #dup}. The result can be used once its {@link #getRequest} is complete. */
    public Comm iDup() throws MPIException {
        return startDuplicate(new Comm(topology));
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

    /** Gives the number of ranks. */
    public final int getSize() throws MPIException {
        return call(this::team).size();
    }

    /** Gives the caller's rank. */
    public final int getRank() throws MPIException {
        return call(this::team).rank();
    }

    /** Gives the ranks as a group. */
    public final Group getGroup() throws MPIException {
        return Group.of(call(this::team));
    }

    /** Gives {@link MPI#IDENT}, {@link MPI#CONGRUENT} for the same group, {@link MPI#SIMILAR} or {@link MPI#UNEQUAL}. */
    public static int compare(Comm comm1, Comm comm2) throws MPIException {
        int groups = Group.compare(comm1.getGroup(), comm2.getGroup());
        return groups == MPI.IDENT && !comm1.equals(comm2) ? MPI.CONGRUENT : groups;
    }

    /** Makes the communicator null, with no wait. Calls that are under way on it go on. */
    @Override
    public final void free() throws MPIException {
        context.run(() -> {
            team();
            Checks.require(!context.isPermanent(), MPI.ERR_COMM, "a predefined communicator cannot be freed");
            isNull = true;
            context.release();
        });
    }

    /** Waits for the other ranks, and frees the communicator. Collective. */
    public final void disconnect() throws MPIException {
        barrier();
        free();
    }

    /** Tells whether the communicator was freed, or was made without the caller. */
    public final boolean isNull() {
        return isNull;
    }

    /** Adds hints, which are kept and have no effect. */
    public final void setInfo(Info info) throws MPIException {
        hints.putAll(Info.hintsOf(info));
    }

    /** Gives a copy of the hints. */
    public final Info getInfo() throws MPIException {
        return new Info(hints);
    }

    /** Gives false, since there are no intercommunicators. */
    public final boolean isInter() throws MPIException {
        return false;
    }

    /** Is not supported. */
    @SuppressWarnings("DoNotCallSuggester")
    public final Intercomm createIntercomm(Comm localComm, int localLeader, int remoteLeader, int tag)
            throws MPIException {
        throw Intercomm.unsupported();
    }

    /** Names the communicator on this rank. */
    public final void setName(String name) throws MPIException {
        context.run(() -> attributes.rename(name));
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
        context.run(() -> attributes.set(keyval, value));
    }

    /** Gives an attribute, or null. */
    public final @Nullable Object getAttr(int keyval) throws MPIException {
        return this.<@Nullable Object>call(() -> switch (keyval) {
            case MPI.TAG_UB -> Integer.MAX_VALUE;
            case MPI.HOST -> MPI.PROC_NULL;
            case MPI.IO -> MPI.ANY_SOURCE;
            case MPI.WTIME_IS_GLOBAL -> false;
            case MPI.APPNUM -> 0;
            case MPI.LASTUSEDCODE -> MPI.ERR_LASTCODE;
            case MPI.UNIVERSE_SIZE -> Session.current().job().size();
            default -> attributes.get(keyval);
        });
    }

    /** Removes an attribute. */
    public final void deleteAttr(int keyval) throws MPIException {
        context.run(() -> attributes.delete(keyval));
    }

    /** Gives {@link MPI#CART}, {@link MPI#GRAPH}, {@link MPI#DIST_GRAPH} or {@link MPI#UNDEFINED}. */
    public final int getTopology() throws MPIException {
        return topology == null ? MPI.UNDEFINED : topology.kind();
    }

    /** Ends the whole job, with the code as its exit status, or 255 if no status can hold it. */
    public final void abort(int errorcode) throws MPIException {
        context.run(() ->
                Session.current().job().abort(Errhandler.exitStatus(errorcode), "MPI abort with code " + errorcode));
    }

    /** Chooses what errors do, here and on communicators that are made from this one later. */
    public final void setErrhandler(Errhandler errhandler) throws MPIException {
        context.run(() -> context.setErrhandler(errhandler));
    }

    /** Gives the error handler. */
    public final Errhandler getErrhandler() throws MPIException {
        return errhandler();
    }

    /** Ends the job if the error handler is fatal. */
    public void callErrhandler(int errorCode) throws MPIException {
        errhandler().invoke(errorCode);
    }

    private void send(PointToPoint.Mode mode, Object buf, int count, Datatype type, int dest, int tag)
            throws MPIException {
        try {
            Team team = team();
            long bytes = mode == PointToPoint.Mode.STANDARD ? plainBytes(count, type, dest) : -1;
            if (bytes > 0 && buf instanceof Buffer buffer && PointToPoint.sends(team, dest, tag)) {
                team.send(dest, tag, context.sent().first(buffer, bytes));
            } else {
                PointToPoint.send(team, mode, items(buf, count, type, dest), dest, tag);
            }
        } catch (RuntimeException e) {
            throw context.raise(e);
        }
    }

    private Request startSend(PointToPoint.Mode mode, Buffer buf, int count, Datatype type, int dest, int tag)
            throws MPIException {
        try {
            return new Request(context, PointToPoint.startSend(team(), mode, items(buf, count, type, dest), dest, tag));
        } catch (RuntimeException e) {
            throw context.raise(e);
        }
    }

    private Prequest prepareSend(PointToPoint.Mode mode, Buffer buf, int count, Datatype type, int dest, int tag)
            throws MPIException {
        return call(() -> {
            Team team = team();
            Items data = items(buf, count, type, dest);
            PointToPoint.sends(team, dest, tag);
            return new Prequest(context, () -> PointToPoint.startSend(team, mode, data, dest, tag));
        });
    }

    /** At the edge of a domain, programs pass a buffer that has no room for the neighbour that is not there. */
    private static Items items(Object buf, int count, Datatype type, int partner) {
        return partner == MPI.PROC_NULL ? Items.NONE : Items.of(buf, count, type);
    }

    /** The size of items that lie in a buffer as they travel; else not positive. */
    private static long plainBytes(int count, Datatype type, int partner) {
        return partner != MPI.PROC_NULL && count > 0 && type.denseBytes() <= Integer.MAX_VALUE
                ? count * type.denseBytes()
                : -1;
    }

    /** Sends. A message above {@code yonder.message.eager} waits for its receive. */
    public final void send(Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        send(PointToPoint.Mode.STANDARD, buf, count, type, dest, tag);
    }

    /** Starts {@link #send}. */
    public final Request iSend(Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return startSend(PointToPoint.Mode.STANDARD, buf, count, type, dest, tag);
    }

    /** Makes a persistent request for {@link #send}. */
    public final Prequest sendInit(Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return prepareSend(PointToPoint.Mode.STANDARD, buf, count, type, dest, tag);
    }

    /** Sends a copy with no wait, within the room that {@link MPI#attachBuffer} gave. */
    public final void bSend(Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        send(PointToPoint.Mode.BUFFERED, buf, count, type, dest, tag);
    }

    /** Starts {@link #bSend}. */
    public final Request ibSend(Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return startSend(PointToPoint.Mode.BUFFERED, buf, count, type, dest, tag);
    }

    /** Makes a persistent request for {@link #bSend}. */
    public final Prequest bSendInit(Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return prepareSend(PointToPoint.Mode.BUFFERED, buf, count, type, dest, tag);
    }

    /** Sends, and waits until a receive has taken the message. */
    public final void sSend(Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        send(PointToPoint.Mode.SYNCHRONOUS, buf, count, type, dest, tag);
    }

    /** Starts {@link #sSend}. */
    public final Request isSend(Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return startSend(PointToPoint.Mode.SYNCHRONOUS, buf, count, type, dest, tag);
    }

    /** Makes a persistent request for {@link #sSend}. */
    public final Prequest sSendInit(Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return prepareSend(PointToPoint.Mode.SYNCHRONOUS, buf, count, type, dest, tag);
    }

    /** Sends to a receive that is known to be posted. It works as a standard send. */
    public final void rSend(Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        send(PointToPoint.Mode.STANDARD, buf, count, type, dest, tag);
    }

    /** Starts {@link #rSend}. */
    public final Request irSend(Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return startSend(PointToPoint.Mode.STANDARD, buf, count, type, dest, tag);
    }

    /** Makes a persistent request for {@link #rSend}. */
    public final Prequest rSendInit(Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return prepareSend(PointToPoint.Mode.STANDARD, buf, count, type, dest, tag);
    }

    /** Waits for a message of at most so many items. A longer one is consumed, and is an {@link MPI#ERR_TRUNCATE}. */
    public final Status recv(Object buf, int count, Datatype type, int source, int tag) throws MPIException {
        try {
            Team team = team();
            long bytes = plainBytes(count, type, source);
            if (bytes > 0 && buf instanceof Buffer buffer && PointToPoint.receives(team, source, tag)) {
                return Status.of(team.receive(source, tag, context.received().first(buffer, bytes)));
            }
            return PointToPoint.receive(team, items(buf, count, type, source), source, tag);
        } catch (RuntimeException e) {
            throw context.raise(e);
        }
    }

    /** Starts {@link #recv}. */
    public final Request iRecv(Buffer buf, int count, Datatype type, int source, int tag) throws MPIException {
        try {
            return new Request(
                    context, PointToPoint.startReceive(team(), items(buf, count, type, source), source, tag));
        } catch (RuntimeException e) {
            throw context.raise(e);
        }
    }

    /** Makes a persistent request for {@link #recv}. */
    public final Prequest recvInit(Buffer buf, int count, Datatype type, int source, int tag) throws MPIException {
        return call(() -> {
            Team team = team();
            Items into = items(buf, count, type, source);
            PointToPoint.receives(team, source, tag);
            return new Prequest(context, () -> PointToPoint.startReceive(team, into, source, tag));
        });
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
        return call(() -> PointToPoint.sendAndReceive(
                team(),
                items(sendbuf, sendcount, sendtype, dest).source(),
                dest,
                sendtag,
                items(recvbuf, recvcount, recvtype, source),
                source,
                recvtag));
    }

    /** Like {@link #sendRecv}, with one buffer. */
    public final Status sendRecvReplace(
            Object buf, int count, Datatype type, int dest, int sendtag, int source, int recvtag) throws MPIException {
        return call(() -> PointToPoint.sendAndReceive(
                team(),
                items(buf, count, type, dest).copy(),
                dest,
                sendtag,
                items(buf, count, type, source),
                source,
                recvtag));
    }

    /** Waits for a message that a receive would match, and leaves it there. */
    public final Status probe(int source, int tag) throws MPIException {
        return call(() -> PointToPoint.probe(team(), source, tag));
    }

    /** Like {@link #probe}, but gives null in place of waiting. */
    public final @Nullable Status iProbe(int source, int tag) throws MPIException {
        return this.<@Nullable Status>call(() -> PointToPoint.tryProbe(team(), source, tag));
    }

    /** Writes items into an array with no gaps, from a position on, and gives the position after them. */
    public final int pack(Object inbuf, int incount, Datatype type, byte[] outbuf, int position) throws MPIException {
        return call(() -> {
            Items items = Items.of(inbuf, incount, type);
            int end = packedEnd(outbuf, position, items);
            items.pack(MemorySegment.ofArray(outbuf), position);
            return end;
        });
    }

    /** Reads what {@link #pack} wrote, and gives the position after it. */
    public final int unpack(byte[] inbuf, int position, Object outbuf, int outcount, Datatype type)
            throws MPIException {
        return call(() -> {
            Items items = Items.of(outbuf, outcount, type);
            int end = packedEnd(inbuf, position, items);
            items.unpack(MemorySegment.ofArray(inbuf), position, items.bytes());
            return end;
        });
    }

    private static int packedEnd(byte[] packed, int position, Items items) {
        if (position < 0 || items.bytes() > packed.length - position) {
            throw new Misuse(
                    position < 0 ? MPI.ERR_ARG : MPI.ERR_TRUNCATE,
                    items.bytes() + " packed bytes at position " + position + " do not fit an array of "
                            + packed.length);
        }
        return position + (int) items.bytes();
    }

    /** Gives the bytes that {@link #pack} writes for so many items. */
    public final int packSize(int incount, Datatype type) throws MPIException {
        return call(() -> Math.toIntExact(
                type.map().layout().repeat(Items.checkedCount(incount)).bytes()));
    }

    final void run(Supplier<Plan> plan) throws MPIException {
        context.run(() -> plan.get().run());
    }

    final Request start(Supplier<Plan> plan) throws MPIException {
        return call(() -> new Request(context, plan.get().start()));
    }

    private Movements movements() {
        return new Movements(team());
    }

    final Reductions reductions(Datatype type, Op op) {
        return new Reductions(team(), type, op);
    }

    private Neighbourhood neighbourhood() {
        team();
        return new Neighbourhood(context.neighbourTeam(), Objects.requireNonNull(topology));
    }

    /** Waits until every rank has called it. */
    public final void barrier() throws MPIException {
        try {
            team().barrier();
        } catch (RuntimeException e) {
            throw context.raise(e);
        }
    }

    /** Starts {@link #barrier()}. */
    public final Request iBarrier() throws MPIException {
        return start(() -> movements().barrier());
    }

    /** Copies the root's items to every rank. */
    public final void bcast(Object buf, int count, Datatype type, int root) throws MPIException {
        run(() -> movements().broadcast(buf, count, type, root));
    }

    /** Starts {@link #bcast(Object, int, Datatype, int)}. */
    public final Request iBcast(Buffer buf, int count, Datatype type, int root) throws MPIException {
        return start(() -> movements().broadcast(buf, count, type, root));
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
        run(() -> movements().gather(Items.of(sendbuf, sendcount, sendtype), recvbuf, recvcount, recvtype, root));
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
        return start(
                () -> movements().gather(Items.of(sendbuf, sendcount, sendtype), recvbuf, recvcount, recvtype, root));
    }

    /** Gathers in place: the root's own block is already in its buffer. */
    public final void gather(Object buf, int count, Datatype type, int root) throws MPIException {
        run(() -> movements().gatherInPlace(buf, count, type, root));
    }

    /** Starts {@link #gather(Object, int, Datatype, int)}. */
    public final Request iGather(Buffer buf, int count, Datatype type, int root) throws MPIException {
        return start(() -> movements().gatherInPlace(buf, count, type, root));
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
        run(() -> movements()
                .gather(Items.of(sendbuf, sendcount, sendtype), recvbuf, recvcounts, recvdispls, recvtype, root));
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
        return start(() -> movements()
                .gather(Items.of(sendbuf, sendcount, sendtype), recvbuf, recvcounts, recvdispls, recvtype, root));
    }

    /** The root's side of a gather in place. */
    public final void gatherv(Object recvbuf, int[] recvcounts, int[] recvdispls, Datatype recvtype, int root)
            throws MPIException {
        run(() -> movements().gatherInPlace(recvbuf, recvcounts, recvdispls, recvtype, root));
    }

    /** Starts {@link #gatherv(Object, int[], int[], Datatype, int)}. */
    public final Request iGatherv(Buffer recvbuf, int[] recvcounts, int[] recvdispls, Datatype recvtype, int root)
            throws MPIException {
        return start(() -> movements().gatherInPlace(recvbuf, recvcounts, recvdispls, recvtype, root));
    }

    /** The other ranks' side of a gather. */
    public final void gatherv(Object sendbuf, int sendcount, Datatype sendtype, int root) throws MPIException {
        run(() -> movements().contribute(Items.of(sendbuf, sendcount, sendtype), root));
    }

    /** Starts {@link #gatherv(Object, int, Datatype, int)}. */
    public final Request iGatherv(Buffer sendbuf, int sendcount, Datatype sendtype, int root) throws MPIException {
        return start(() -> movements().contribute(Items.of(sendbuf, sendcount, sendtype), root));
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
        run(() -> movements().scatter(sendbuf, sendcount, sendtype, Items.of(recvbuf, recvcount, recvtype), root));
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
        return start(
                () -> movements().scatter(sendbuf, sendcount, sendtype, Items.of(recvbuf, recvcount, recvtype), root));
    }

    /** Scatters in place: the root's own block stays where it is. */
    public final void scatter(Object buf, int count, Datatype type, int root) throws MPIException {
        run(() -> movements().scatterInPlace(buf, count, type, root));
    }

    /** Starts {@link #scatter(Object, int, Datatype, int)}. */
    public final Request iScatter(Buffer buf, int count, Datatype type, int root) throws MPIException {
        return start(() -> movements().scatterInPlace(buf, count, type, root));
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
        run(() -> movements()
                .scatter(sendbuf, sendcounts, senddispls, sendtype, Items.of(recvbuf, recvcount, recvtype), root));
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
        return start(() -> movements()
                .scatter(sendbuf, sendcounts, senddispls, sendtype, Items.of(recvbuf, recvcount, recvtype), root));
    }

    /** The root's side of a scatter in place. */
    public final void scatterv(Object sendbuf, int[] sendcounts, int[] senddispls, Datatype sendtype, int root)
            throws MPIException {
        run(() -> movements().scatterInPlace(sendbuf, sendcounts, senddispls, sendtype, root));
    }

    /** Starts {@link #scatterv(Object, int[], int[], Datatype, int)}. */
    public final Request iScatterv(Buffer sendbuf, int[] sendcounts, int[] senddispls, Datatype sendtype, int root)
            throws MPIException {
        return start(() -> movements().scatterInPlace(sendbuf, sendcounts, senddispls, sendtype, root));
    }

    /** The other ranks' side of a scatter. */
    public final void scatterv(Object recvbuf, int recvcount, Datatype recvtype, int root) throws MPIException {
        run(() -> movements().takeShare(Items.of(recvbuf, recvcount, recvtype), root));
    }

    /** Starts {@link #scatterv(Object, int, Datatype, int)}. */
    public final Request iScatterv(Buffer recvbuf, int recvcount, Datatype recvtype, int root) throws MPIException {
        return start(() -> movements().takeShare(Items.of(recvbuf, recvcount, recvtype), root));
    }

    /** Puts each rank's items in every buffer, in rank order. */
    public final void allGather(
            Object sendbuf, int sendcount, Datatype sendtype, Object recvbuf, int recvcount, Datatype recvtype)
            throws MPIException {
        run(() -> movements().allGather(Items.of(sendbuf, sendcount, sendtype), recvbuf, recvcount, recvtype));
    }

    /** Starts {@link #allGather(Object, int, Datatype, Object, int, Datatype)}. */
    public final Request iAllGather(
            Buffer sendbuf, int sendcount, Datatype sendtype, Buffer recvbuf, int recvcount, Datatype recvtype)
            throws MPIException {
        return start(() -> movements().allGather(Items.of(sendbuf, sendcount, sendtype), recvbuf, recvcount, recvtype));
    }

    /** Gathers to all in place: each rank's own block is already in its buffer. */
    public final void allGather(Object buf, int count, Datatype type) throws MPIException {
        run(() -> movements().allGatherInPlace(buf, count, type));
    }

    /** Starts {@link #allGather(Object, int, Datatype)}. */
    public final Request iAllGather(Buffer buf, int count, Datatype type) throws MPIException {
        return start(() -> movements().allGatherInPlace(buf, count, type));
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
        run(() -> movements()
                .allGather(Items.of(sendbuf, sendcount, sendtype), recvbuf, recvcounts, recvdispls, recvtype));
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
        return start(() -> movements()
                .allGather(Items.of(sendbuf, sendcount, sendtype), recvbuf, recvcounts, recvdispls, recvtype));
    }

    /** Gathers blocks of any counts to all, in place. */
    public final void allGatherv(Object recvbuf, int[] recvcounts, int[] recvdispls, Datatype recvtype)
            throws MPIException {
        run(() -> movements().allGather(null, recvbuf, recvcounts, recvdispls, recvtype));
    }

    /** Starts {@link #allGatherv(Object, int[], int[], Datatype)}. */
    public final Request iAllGatherv(Buffer recvbuf, int[] recvcounts, int[] recvdispls, Datatype recvtype)
            throws MPIException {
        return start(() -> movements().allGather(null, recvbuf, recvcounts, recvdispls, recvtype));
    }

    /** Copies block j of rank i to block i of rank j. */
    public final void allToAll(
            Object sendbuf, int sendcount, Datatype sendtype, Object recvbuf, int recvcount, Datatype recvtype)
            throws MPIException {
        run(() -> movements().allToAll(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype));
    }

    /** Starts {@link #allToAll(Object, int, Datatype, Object, int, Datatype)}. */
    public final Request iAllToAll(
            Buffer sendbuf, int sendcount, Datatype sendtype, Buffer recvbuf, int recvcount, Datatype recvtype)
            throws MPIException {
        return start(() -> movements().allToAll(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype));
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
        run(() -> movements()
                .allToAll(
                        Parts.varying(sendbuf, sendcounts, senddispls, sendtype, team().size()),
                        Parts.varying(recvbuf, recvcounts, recvdispls, recvtype, team().size())));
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
        return start(() -> movements()
                .allToAll(
                        Parts.varying(sendbuf, sendcounts, senddispls, sendtype, team().size()),
                        Parts.varying(recvbuf, recvcounts, recvdispls, recvtype, team().size())));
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
        run(() -> movements()
                .allToAll(
                        Parts.mixed(sendbuf, sendcounts, senddispls, sendtypes, team().size()),
                        Parts.mixed(recvbuf, recvcounts, recvdispls, recvtypes, team().size())));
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
        return start(() -> movements()
                .allToAll(
                        Parts.mixed(sendbuf, sendcounts, senddispls, sendtypes, team().size()),
                        Parts.mixed(recvbuf, recvcounts, recvdispls, recvtypes, team().size())));
    }

    /** Sends the same items to each destination, and receives a block from each source. */
    public final void neighborAllGather(
            Object sendbuf, int sendcount, Datatype sendtype, Object recvbuf, int recvcount, Datatype recvtype)
            throws MPIException {
        run(() -> neighbourhood().allGather(Items.of(sendbuf, sendcount, sendtype), recvbuf, recvcount, recvtype));
    }

    /** Starts {@link #neighborAllGather(Object, int, Datatype, Object, int, Datatype)}. */
    public final Request iNeighborAllGather(
            Buffer sendbuf, int sendcount, Datatype sendtype, Buffer recvbuf, int recvcount, Datatype recvtype)
            throws MPIException {
        return start(
                () -> neighbourhood().allGather(Items.of(sendbuf, sendcount, sendtype), recvbuf, recvcount, recvtype));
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
        run(() -> neighbourhood()
                .allGather(Items.of(sendbuf, sendcount, sendtype), recvbuf, recvcounts, recvdispls, recvtype));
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
        return start(() -> neighbourhood()
                .allGather(Items.of(sendbuf, sendcount, sendtype), recvbuf, recvcounts, recvdispls, recvtype));
    }

    /** Sends a block to each destination, and receives one from each source. */
    public final void neighborAllToAll(
            Object sendbuf, int sendcount, Datatype sendtype, Object recvbuf, int recvcount, Datatype recvtype)
            throws MPIException {
        run(() -> neighbourhood().allToAll(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype));
    }

    /** Starts {@link #neighborAllToAll(Object, int, Datatype, Object, int, Datatype)}. */
    public final Request iNeighborAllToAll(
            Buffer sendbuf, int sendcount, Datatype sendtype, Buffer recvbuf, int recvcount, Datatype recvtype)
            throws MPIException {
        return start(() -> neighbourhood().allToAll(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype));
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
        run(() -> neighbourhood()
                .allToAll(sendbuf, sendcounts, senddispls, sendtype, recvbuf, recvcounts, recvdispls, recvtype));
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
        return start(() -> neighbourhood()
                .allToAll(sendbuf, sendcounts, senddispls, sendtype, recvbuf, recvcounts, recvdispls, recvtype));
    }

    /** Combines the ranks' items at the root. */
    public final void reduce(Object sendbuf, Object recvbuf, int count, Datatype type, Op op, int root)
            throws MPIException {
        run(() -> reductions(type, op).reduce(sendbuf, recvbuf, count, root));
    }

    /** Starts {@link #reduce(Object, Object, int, Datatype, Op, int)}. */
    public final Request iReduce(Buffer sendbuf, Buffer recvbuf, int count, Datatype type, Op op, int root)
            throws MPIException {
        return start(() -> reductions(type, op).reduce(sendbuf, recvbuf, count, root));
    }

    /** Combines the ranks' items at the root, in place. */
    public final void reduce(Object buf, int count, Datatype type, Op op, int root) throws MPIException {
        run(() -> reductions(type, op).reduce(buf, buf, count, root));
    }

    /** Starts {@link #reduce(Object, int, Datatype, Op, int)}. */
    public final Request iReduce(Buffer buf, int count, Datatype type, Op op, int root) throws MPIException {
        return start(() -> reductions(type, op).reduce(buf, buf, count, root));
    }

    /** Combines the ranks' items, and gives all the same result. */
    public final void allReduce(Object sendbuf, Object recvbuf, int count, Datatype type, Op op) throws MPIException {
        try {
            if (!Reductions.allReduceScalar(team(), sendbuf, recvbuf, count, type, op)) {
                reductions(type, op).allReduce(sendbuf, recvbuf, count).run();
            }
        } catch (RuntimeException e) {
            throw context.raise(e);
        }
    }

    /** Starts {@link #allReduce(Object, Object, int, Datatype, Op)}. */
    public final Request iAllReduce(Buffer sendbuf, Buffer recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        return start(() -> reductions(type, op).allReduce(sendbuf, recvbuf, count));
    }

    /** Combines the ranks' items, and gives all the same result, in place. */
    public final void allReduce(Object buf, int count, Datatype type, Op op) throws MPIException {
        allReduce(buf, buf, count, type, op);
    }

    /** Starts {@link #allReduce(Object, int, Datatype, Op)}. */
    public final Request iAllReduce(Buffer buf, int count, Datatype type, Op op) throws MPIException {
        return start(() -> reductions(type, op).allReduce(buf, buf, count));
    }

    /** Combines the ranks' items, and gives each rank its count of them. */
    public final void reduceScatter(Object sendbuf, Object recvbuf, int[] counts, Datatype type, Op op)
            throws MPIException {
        run(() -> reductions(type, op).reduceScatter(sendbuf, recvbuf, counts));
    }

    /** Starts {@link #reduceScatter(Object, Object, int[], Datatype, Op)}. */
    public final Request iReduceScatter(Buffer sendbuf, Buffer recvbuf, int[] counts, Datatype type, Op op)
            throws MPIException {
        return start(() -> reductions(type, op).reduceScatter(sendbuf, recvbuf, counts));
    }

    /** Combines the ranks' items, and gives each rank its count of them, in place. */
    public final void reduceScatter(Object buf, int[] counts, Datatype type, Op op) throws MPIException {
        run(() -> reductions(type, op).reduceScatter(buf, buf, counts));
    }

    /** Starts {@link #reduceScatter(Object, int[], Datatype, Op)}. */
    public final Request iReduceScatter(Buffer buf, int[] counts, Datatype type, Op op) throws MPIException {
        return start(() -> reductions(type, op).reduceScatter(buf, buf, counts));
    }

    /** Combines the ranks' items, and gives each rank an equal block. */
    public final void reduceScatterBlock(Object sendbuf, Object recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        run(() -> reductions(type, op).reduceScatter(sendbuf, recvbuf, count));
    }

    /** Starts {@link #reduceScatterBlock(Object, Object, int, Datatype, Op)}. */
    public final Request iReduceScatterBlock(Buffer sendbuf, Buffer recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        return start(() -> reductions(type, op).reduceScatter(sendbuf, recvbuf, count));
    }

    /** Combines the ranks' items, and gives each rank an equal block, in place. */
    public final void reduceScatterBlock(Object buf, int count, Datatype type, Op op) throws MPIException {
        run(() -> reductions(type, op).reduceScatter(buf, buf, count));
    }

    /** Starts {@link #reduceScatterBlock(Object, int, Datatype, Op)}. */
    public final Request iReduceScatterBlock(Buffer buf, int count, Datatype type, Op op) throws MPIException {
        return start(() -> reductions(type, op).reduceScatter(buf, buf, count));
    }

    /** Combines two buffers of this rank into the second. Local. */
    public static void reduceLocal(Object inBuf, Object inOutBuf, int count, Datatype type, Op op) throws MPIException {
        Errhandler.run(() -> MPI.COMM_SELF.reductions(type, op).local(inBuf, inOutBuf, count));
    }
}

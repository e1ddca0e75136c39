package mpi;

import static mpi.Datatype.data;

import dev.yonder.Team;
import dev.yonder.mpi.comm.Context;
import dev.yonder.mpi.comm.Derivations;
import dev.yonder.mpi.comm.Intercommunicators;
import dev.yonder.mpi.data.Data;
import dev.yonder.mpi.error.Checks;
import dev.yonder.mpi.error.ErrorClass;
import dev.yonder.mpi.message.SendMode;
import dev.yonder.mpi.process.Realm;
import dev.yonder.mpi.process.Session;
import dev.yonder.mpi.request.Handle;
import dev.yonder.mpi.request.Operation;
import dev.yonder.mpi.topology.Grid;
import dev.yonder.mpj.Serial;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A group of ranks with traffic of its own. */
public class Comm {
    /** The ranks as a group. */
    public Group group = MPI.GROUP_NULL;

    final Context context;
    private final Map<Integer, Object> attributes = new ConcurrentHashMap<>();
    // Programs ask for these after Finalize too.
    private int rank;
    private int size;

    Comm(Context context) {
        this.context = context;
        if (context.isOpen()) {
            learnGroup();
        }
    }

    private void learnGroup() {
        group = new Group(context.group());
        rank = context.ownGroup().rank();
        size = context.ownGroup().size();
    }

    final void openPredefined(Realm world, Team team) {
        context.openForGood(world, team);
        learnGroup();
    }

    final Derivations derive() {
        return new Derivations(context);
    }

    final Context duplicate() {
        return Calls.call(() -> derive().duplicate());
    }

    /** Makes a communicator with the same ranks and topology, and traffic of its own. Collective. */
    @Override
    public Object clone() throws MPIException {
        return new Comm(duplicate());
    }

    /** Gives the number of ranks, in an intercommunicator those of the caller's group. */
    public int Size() throws MPIException {
        return size > 0 ? size : Calls.call(context::ownGroup).size();
    }

    /** Gives the caller's rank. */
    public int Rank() throws MPIException {
        return size > 0 ? rank : Calls.call(context::ownGroup).rank();
    }

    /** Gives the ranks as a group. */
    public Group Group() throws MPIException {
        return new Group(Calls.call(context::group));
    }

    /** Gives {@link MPI#IDENT}, {@link MPI#CONGRUENT} for the same group, {@link MPI#SIMILAR} or {@link MPI#UNEQUAL}. */
    public static int Compare(Comm comm1, Comm comm2) throws MPIException {
        return Numbers.likenessOut(Calls.call(() -> comm1.context.compare(comm2.context)));
    }

    /** Makes the communicator null, with no wait. Calls that are under way on it go on. */
    public void Free() throws MPIException {
        Calls.run(context::free);
    }

    /** Tells whether the communicator was freed, or is {@link MPI#COMM_NULL}. */
    public boolean Is_null() {
        return context.isNull();
    }

    /** Tells whether this is an intercommunicator. */
    public boolean Test_inter() throws MPIException {
        return context.isInter();
    }

    /**
     * Makes an intercommunicator of two groups that share no process. Collective over both. Their leaders meet on this
     * communicator, which is used by them alone.
     */
    public Intercomm Create_intercomm(Comm localComm, int localLeader, int remoteLeader, int tag) throws MPIException {
        return Calls.call(() -> new Intercomm(Intercommunicators.create(
                localComm.context, localLeader, context, remoteLeader, Numbers.sendTagIn(tag))));
    }

    /** Keeps a number under a key. */
    public void Attr_put(int keyval, int value) throws MPIException {
        attributes.put(keyval, value);
    }

    /** Gives an attribute as an {@code Integer}, or null. */
    public @Nullable Object Attr_get(int keyval) throws MPIException {
        Object predefined = switch (keyval) {
            case MPI.TAG_UB -> Integer.MAX_VALUE;
            case MPI.HOST -> MPI.PROC_NULL;
            case MPI.IO -> Rank();
            default -> null;
        };
        return attributes.getOrDefault(keyval, predefined);
    }

    /** Removes an attribute that the program has put. */
    public void Attr_delete(int keyval) throws MPIException {
        attributes.remove(keyval);
    }

    /** Gives {@link MPI#CART}, {@link MPI#GRAPH} or {@link MPI#UNDEFINED}. */
    public int Topo_test() throws MPIException {
        if (context.topology() == null) {
            return MPI.UNDEFINED;
        }
        return context.topology() instanceof Grid ? MPI.CART : MPI.GRAPH;
    }

    /** Does what {@link MPI#Errorhandler_set} does. */
    public void Errhandler_set(Errhandler errhandler) throws MPIException {
        MPI.Errorhandler_set(errhandler);
    }

    /** Does what {@link MPI#Errorhandler_get} does. */
    public Errhandler Errorhandler_get() throws MPIException {
        return MPI.Errorhandler_get();
    }

    /** Ends the whole job, with the code as its exit status, or 255 if no status can hold it. */
    public void Abort(int errorcode) throws MPIException {
        Calls.run(() -> Session.current().abort(errorcode, "MPI abort with code " + errorcode));
    }

    private void send(SendMode mode, Data data, Datatype type, int dest, int tag) {
        Calls.run(() -> MPI.messages().send(context, mode, data, type, dest, tag));
    }

    private Request startSend(SendMode mode, Data data, Datatype type, int dest, int tag) {
        return Calls.call(() -> new Request(
                Handle.of(context, MPI.messages().startSend(context.checked(), mode, data, type, dest, tag)), null));
    }

    private Prequest prepareSend(SendMode mode, Data data, Datatype type, int dest, int tag) {
        return prepare(() -> MPI.messages().startSend(context, mode, data, type, dest, tag), null);
    }

    private Prequest prepare(Supplier<Operation> starter, @Nullable Datatype received) {
        return Calls.call(() -> new Prequest(Handle.persistent(context.checked(), starter), received));
    }

    /** Sends. A large message waits for its receive. */
    public void Send(Object buf, int offset, int count, Datatype datatype, int dest, int tag) throws MPIException {
        send(SendMode.STANDARD, data(buf, offset, count, datatype), datatype, dest, tag);
    }

    /** Starts {@link #Send}. */
    public Request Isend(Object buf, int offset, int count, Datatype datatype, int dest, int tag) throws MPIException {
        return startSend(SendMode.STANDARD, data(buf, offset, count, datatype), datatype, dest, tag);
    }

    /** Makes a persistent request for {@link #Send}. */
    public Prequest Send_init(Object buf, int offset, int count, Datatype datatype, int dest, int tag)
            throws MPIException {
        return prepareSend(SendMode.STANDARD, data(buf, offset, count, datatype), datatype, dest, tag);
    }

    /** Sends a copy with no wait, within the room that {@code MPI.Buffer_attach} gave. */
    public void Bsend(Object buf, int offset, int count, Datatype datatype, int dest, int tag) throws MPIException {
        send(SendMode.BUFFERED, data(buf, offset, count, datatype), datatype, dest, tag);
    }

    /** Starts {@link #Bsend}. */
    public Request Ibsend(Object buf, int offset, int count, Datatype datatype, int dest, int tag) throws MPIException {
        return startSend(SendMode.BUFFERED, data(buf, offset, count, datatype), datatype, dest, tag);
    }

    /** Makes a persistent request for {@link #Bsend}. */
    public Prequest Bsend_init(Object buf, int offset, int count, Datatype datatype, int dest, int tag)
            throws MPIException {
        return prepareSend(SendMode.BUFFERED, data(buf, offset, count, datatype), datatype, dest, tag);
    }

    /** Sends, and waits until a receive has taken the message. */
    public void Ssend(Object buf, int offset, int count, Datatype datatype, int dest, int tag) throws MPIException {
        send(SendMode.SYNCHRONOUS, data(buf, offset, count, datatype), datatype, dest, tag);
    }

    /** Starts {@link #Ssend}. */
    public Request Issend(Object buf, int offset, int count, Datatype datatype, int dest, int tag) throws MPIException {
        return startSend(SendMode.SYNCHRONOUS, data(buf, offset, count, datatype), datatype, dest, tag);
    }

    /** Makes a persistent request for {@link #Ssend}. */
    public Prequest Ssend_init(Object buf, int offset, int count, Datatype datatype, int dest, int tag)
            throws MPIException {
        return prepareSend(SendMode.SYNCHRONOUS, data(buf, offset, count, datatype), datatype, dest, tag);
    }

    /** Sends to a receive that is known to be posted. It works as a standard send. */
    public void Rsend(Object buf, int offset, int count, Datatype datatype, int dest, int tag) throws MPIException {
        send(SendMode.STANDARD, data(buf, offset, count, datatype), datatype, dest, tag);
    }

    /** Starts {@link #Rsend}. */
    public Request Irsend(Object buf, int offset, int count, Datatype datatype, int dest, int tag) throws MPIException {
        return startSend(SendMode.STANDARD, data(buf, offset, count, datatype), datatype, dest, tag);
    }

    /** Makes a persistent request for {@link #Rsend}. */
    public Prequest Rsend_init(Object buf, int offset, int count, Datatype datatype, int dest, int tag)
            throws MPIException {
        return prepareSend(SendMode.STANDARD, data(buf, offset, count, datatype), datatype, dest, tag);
    }

    /** Waits for a message of at most so many items. A longer one is consumed, and is an error. */
    public Status Recv(Object buf, int offset, int count, Datatype datatype, int source, int tag) throws MPIException {
        return Calls.call(
                () -> MPI.messages().receive(context, data(buf, offset, count, datatype), datatype, source, tag));
    }

    /** Starts {@link #Recv}. */
    public Request Irecv(Object buf, int offset, int count, Datatype datatype, int source, int tag)
            throws MPIException {
        Data into = data(buf, offset, count, datatype);
        return Calls.call(() -> new Request(
                Handle.of(context, MPI.messages().startReceive(context.checked(), into, datatype, source, tag)),
                datatype));
    }

    /** Makes a persistent request for {@link #Recv}. */
    public Prequest Recv_init(Object buf, int offset, int count, Datatype datatype, int source, int tag)
            throws MPIException {
        Data into = data(buf, offset, count, datatype);
        return prepare(() -> MPI.messages().startReceive(context, into, datatype, source, tag), datatype);
    }

    /** Sends and receives at once, so that a ring of such calls cannot deadlock. */
    public Status Sendrecv(
            Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            int dest,
            int sendtag,
            Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype,
            int source,
            int recvtag)
            throws MPIException {
        Data sent = data(sendbuf, sendoffset, sendcount, sendtype);
        Data into = data(recvbuf, recvoffset, recvcount, recvtype);
        return Calls.call(() ->
                MPI.messages().sendAndReceive(context, sent, sendtype, dest, sendtag, into, recvtype, source, recvtag));
    }

    /** Like {@link #Sendrecv}, with one buffer. */
    public Status Sendrecv_replace(
            Object buf, int offset, int count, Datatype datatype, int dest, int sendtag, int source, int recvtag)
            throws MPIException {
        return Sendrecv(buf, offset, count, datatype, dest, sendtag, buf, offset, count, datatype, source, recvtag);
    }

    /** Waits for a message that a receive would match, and leaves it there. */
    public Status Probe(int source, int tag) throws MPIException {
        return Calls.call(() -> MPI.messages().probe(context, source, tag));
    }

    /** Like {@link #Probe}, but gives null in place of waiting. */
    public @Nullable Status Iprobe(int source, int tag) throws MPIException {
        return Calls.<@Nullable Status>call(() -> MPI.messages().tryProbe(context, source, tag));
    }

    /** Gives the bytes that {@code Pack} writes for so many items, which cannot be known of objects. */
    public int Pack_size(int incount, Datatype datatype) throws MPIException {
        return Calls.call(() -> {
            Checks.require(
                    !Datatype.hasObjects(datatype), ErrorClass.TYPE, "the size of packed objects cannot be known");
            return data(null, 0, incount, datatype).packedBytes();
        });
    }

    /** Writes items into an array with no gaps, from a position on, and gives the position after them. */
    public int Pack(Object inbuf, int offset, int incount, Datatype datatype, byte[] outbuf, int position)
            throws MPIException {
        Data items = data(inbuf, offset, incount, datatype);
        return Calls.call(() ->
                Datatype.hasObjects(datatype) ? Serial.pack(items, outbuf, position) : items.pack(outbuf, position));
    }

    /** Does the same into a buffer. */
    public int Pack(Object inbuf, int offset, int incount, Datatype datatype, mpjbuf.Buffer outbuf, int position)
            throws MPIException {
        return Pack(inbuf, offset, incount, datatype, outbuf.array(), position);
    }

    /** Reads what {@code Pack} wrote, and gives the position after it. */
    public int Unpack(byte[] inbuf, int position, Object outbuf, int offset, int outcount, Datatype datatype)
            throws MPIException {
        Data items = data(outbuf, offset, outcount, datatype);
        return Calls.call(() ->
                Datatype.hasObjects(datatype) ? Serial.unpack(items, inbuf, position) : items.unpack(inbuf, position));
    }

    /** Does the same from a buffer. */
    public int Unpack(mpjbuf.Buffer inbuf, int position, Object outbuf, int offset, int outcount, Datatype datatype)
            throws MPIException {
        return Unpack(inbuf.array(), position, outbuf, offset, outcount, datatype);
    }
}

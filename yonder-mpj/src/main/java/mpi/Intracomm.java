package mpi;

import static mpi.Datatype.data;

import dev.yonder.mpi.collective.Movements;
import dev.yonder.mpi.collective.Reductions;
import dev.yonder.mpi.comm.Context;
import dev.yonder.mpi.data.Data;
import dev.yonder.mpi.data.Parts;
import dev.yonder.mpj.ObjectCollectives;
import dev.yonder.mpj.Serial;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A communicator within one group. Every method of its own is collective, waits, and reorders no ranks. */
public class Intracomm extends Comm {
    Intracomm(Context context) {
        super(context);
    }

    @Override
    public Object clone() throws MPIException {
        return new Intracomm(duplicate());
    }

    private static <C> @Nullable C orNull(Supplier<Context> derivation, Function<Context, C> maker) {
        Context made = Calls.call(derivation);
        return made.isNull() ? null : maker.apply(made);
    }

    /** Makes a communicator for each colour, ordered by key and then by rank. As in MPJ Express, any number is a colour. */
    public Intracomm Split(int colour, int key) throws MPIException {
        return Calls.call(() -> {
            int[] colours = context.team().allGather(new int[] {colour});
            int first = (int)
                    IntStream.of(colours).takeWhile(other -> other != colour).count();
            return new Intracomm(derive().split(first, key));
        });
    }

    /** Makes a communicator of a group, and gives null to a rank that is not in it. */
    public @Nullable Intracomm Create(Group members) throws MPIException {
        return orNull(() -> derive().of(members.core()), Intracomm::new);
    }

    /** Arranges the first ranks in a grid, in row-major order, and gives null to the others. */
    public @Nullable Cartcomm Create_cart(int[] dims, boolean[] periods, boolean reorder) throws MPIException {
        return orNull(() -> derive().grid(dims, periods), Cartcomm::new);
    }

    /** Arranges the first ranks in a graph, in which the edges of rank i end at {@code index[i]}, and gives null to the others. */
    public @Nullable Graphcomm Create_graph(int[] index, int[] edges, boolean reorder) {
        return orNull(() -> derive().graph(index, edges), Graphcomm::new);
    }

    private Movements movements() {
        return new Movements(context, true);
    }

    private Reductions reductions(Datatype type, Op op) {
        return new Reductions(context, true, op.on(type));
    }

    private ObjectCollectives objects() {
        return new ObjectCollectives(context);
    }

    private static void run(Datatype type, Runnable onPrimitives, Runnable onObjects) {
        if (Datatype.hasObjects(type)) {
            Calls.run(onObjects);
        } else {
            Calls.run(onPrimitives);
        }
    }

    /** Waits until every rank has called it. */
    public void Barrier() throws MPIException {
        Calls.run(() -> movements().barrier());
    }

    /** Copies the root's items to every rank. */
    public void Bcast(Object buf, int offset, int count, Datatype datatype, int root) throws MPIException {
        Data data = data(buf, offset, count, datatype);
        run(datatype, () -> movements().broadcast(data, root), () -> objects().broadcast(data, root));
    }

    /** Puts each rank's items in the root's buffer, in rank order. */
    public void Gather(
            Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        Data sent = data(sendbuf, sendoffset, sendcount, sendtype);
        Data into = data(recvbuf, recvoffset, recvcount, recvtype);
        run(
                sendtype,
                () -> movements().gather(sent, into, root),
                () -> objects().gather(sent, into, root));
    }

    /** Gathers blocks of any counts, at displacements in extents. */
    public void Gatherv(
            Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            Object recvbuf,
            int recvoffset,
            int[] recvcounts,
            int[] recvdispls,
            Datatype recvtype,
            int root)
            throws MPIException {
        Data sent = data(sendbuf, sendoffset, sendcount, sendtype);
        Parts into = Parts.varying(data(recvbuf, recvoffset, 0, recvtype), recvcounts, recvdispls);
        run(
                sendtype,
                () -> movements().gatherVarying(sent, into, root),
                () -> objects().gather(sent, into, root));
    }

    /** Gives each rank its block of the root's buffer. */
    public void Scatter(
            Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        Data sent = data(sendbuf, sendoffset, sendcount, sendtype);
        Data into = data(recvbuf, recvoffset, recvcount, recvtype);
        run(
                recvtype,
                () -> movements().scatter(sent, into, root),
                () -> objects().scatter(sent, into, root));
    }

    /** Scatters blocks of any counts, from displacements in extents. */
    public void Scatterv(
            Object sendbuf,
            int sendoffset,
            int[] sendcounts,
            int[] senddispls,
            Datatype sendtype,
            Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        Parts sent = Parts.varying(data(sendbuf, sendoffset, 0, sendtype), sendcounts, senddispls);
        Data into = data(recvbuf, recvoffset, recvcount, recvtype);
        run(
                recvtype,
                () -> movements().scatterVarying(sent, into, root),
                () -> objects().scatter(sent, into, root));
    }

    /** Puts each rank's items in every buffer, in rank order. */
    public void Allgather(
            Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        Data sent = data(sendbuf, sendoffset, sendcount, sendtype);
        Data into = data(recvbuf, recvoffset, recvcount, recvtype);
        run(sendtype, () -> movements().allGather(sent, into), () -> objects().allGather(sent, into));
    }

    /** Gathers blocks of any counts to all. */
    public void Allgatherv(
            Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            Object recvbuf,
            int recvoffset,
            int[] recvcounts,
            int[] recvdispls,
            Datatype recvtype)
            throws MPIException {
        Data sent = data(sendbuf, sendoffset, sendcount, sendtype);
        Parts into = Parts.varying(data(recvbuf, recvoffset, 0, recvtype), recvcounts, recvdispls);
        run(
                sendtype,
                () -> movements().allGatherVarying(sent, into),
                () -> objects().allGather(sent, into));
    }

    /** Copies block j of rank i to block i of rank j. */
    public void Alltoall(
            Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        Data sent = data(sendbuf, sendoffset, sendcount, sendtype);
        Data into = data(recvbuf, recvoffset, recvcount, recvtype);
        run(sendtype, () -> movements().allToAll(sent, into), () -> objects().allToAll(sent, into));
    }

    /** Exchanges blocks of any counts, at displacements in extents. */
    public void Alltoallv(
            Object sendbuf,
            int sendoffset,
            int[] sendcounts,
            int[] senddispls,
            Datatype sendtype,
            Object recvbuf,
            int recvoffset,
            int[] recvcounts,
            int[] recvdispls,
            Datatype recvtype)
            throws MPIException {
        Parts sent = Parts.varying(data(sendbuf, sendoffset, 0, sendtype), sendcounts, senddispls);
        Parts into = Parts.varying(data(recvbuf, recvoffset, 0, recvtype), recvcounts, recvdispls);
        run(
                sendtype,
                () -> movements().allToAllVarying(sent, into),
                () -> objects().allToAll(sent, into));
    }

    /** Combines the objects of the first so many ranks, and puts the items from an index on into the result. */
    private void combineObjects(Data sent, int ranks, Datatype type, Op op, long first, Data result) {
        Data all = objects().combine(sent, ranks, op.onObjects(type, Math.toIntExact(sent.count())));
        if (ranks > 0) {
            Serial.read(Serial.write(all.after(first, result.count())), result);
        }
    }

    /** Combines the ranks' items at the root. */
    public void Reduce(
            Object sendbuf,
            int sendoffset,
            Object recvbuf,
            int recvoffset,
            int count,
            Datatype datatype,
            Op op,
            int root)
            throws MPIException {
        Data sent = data(sendbuf, sendoffset, count, datatype);
        Data result = data(recvbuf, recvoffset, count, datatype);
        run(
                datatype,
                () -> reductions(datatype, op).reduce(sent, result, root),
                () -> combineObjects(sent, Rank() == root ? Size() : 0, datatype, op, 0, result));
    }

    /** Combines the ranks' items, and gives all the same result. */
    public void Allreduce(
            Object sendbuf, int sendoffset, Object recvbuf, int recvoffset, int count, Datatype datatype, Op op)
            throws MPIException {
        Data sent = data(sendbuf, sendoffset, count, datatype);
        Data result = data(recvbuf, recvoffset, count, datatype);
        run(
                datatype,
                () -> reductions(datatype, op).allReduce(sent, result),
                () -> combineObjects(sent, Size(), datatype, op, 0, result));
    }

    /** Combines the items of the ranks up to the caller. */
    public void Scan(
            Object sendbuf, int sendoffset, Object recvbuf, int recvoffset, int count, Datatype datatype, Op op)
            throws MPIException {
        Data sent = data(sendbuf, sendoffset, count, datatype);
        Data result = data(recvbuf, recvoffset, count, datatype);
        run(
                datatype,
                () -> reductions(datatype, op).scan(sent, result),
                () -> combineObjects(sent, Rank() + 1, datatype, op, 0, result));
    }

    /** Combines the ranks' items, and gives each rank its count of them. */
    public void Reduce_scatter(
            Object sendbuf, int sendoffset, Object recvbuf, int recvoffset, int[] recvcounts, Datatype datatype, Op op)
            throws MPIException {
        Data sent =
                data(sendbuf, sendoffset, IntStream.of(recvcounts).limit(Size()).sum(), datatype);
        Data result = data(recvbuf, recvoffset, 0, datatype);
        run(
                datatype,
                () -> reductions(datatype, op).reduceScatter(sent, result, recvcounts),
                () -> combineObjects(
                        sent,
                        Size(),
                        datatype,
                        op,
                        IntStream.of(recvcounts).limit(Rank()).sum(),
                        result.after(0, recvcounts[Rank()])));
    }
}

package mpi;

import dev.yonder.mpi.data.Data;
import dev.yonder.mpi.data.Items;
import dev.yonder.mpi.error.Checks;
import dev.yonder.mpi.message.Claim;
import java.nio.Buffer;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** A message that a matched probe took out of matching, so that no other thread can receive it. */
public final class Message {
    private @Nullable Claim claim;

    /** Makes a null message, for a probe to fill. */
    public Message() {}

    /** Tells whether there is nothing to receive. */
    public boolean isNull() {
        return claim == null;
    }

    /** Tells whether this is the result of probing {@link MPI#PROC_NULL}. */
    public boolean isNoProc() {
        return claim != null && claim.isFromNobody();
    }

    /** Waits for a message, and takes it. */
    public Status mProbe(int source, int tag, Comm comm) throws MPIException {
        return hold(comm.call(() -> Claim.await(comm.context(), source, tag)));
    }

    /** Takes a message if one is there; else gives null. */
    public @Nullable Status imProbe(int source, int tag, Comm comm) throws MPIException {
        Claim found = comm.<@Nullable Claim>call(() -> Claim.poll(comm.context(), source, tag));
        return found == null ? null : hold(found);
    }

    private Status hold(Claim found) {
        claim = found;
        return new Status(found.envelope());
    }

    /** Receives the message, which is null afterwards. */
    public Status mRecv(Object buf, int count, Datatype type) throws MPIException {
        return new Status(consume(Comm.data(buf, count, type), Claim::receive));
    }

    /** Starts to receive the message, which is null afterwards. */
    public Request imRecv(Buffer buf, int count, Datatype type) throws MPIException {
        return new Request(consume(Comm.data(buf, count, type), Claim::startReceive));
    }

    private <T> T consume(Data data, BiFunction<Claim, Items, T> receive) throws MPIException {
        Claim held = Errhandler.call(() -> Checks.present(claim, MPI.ERR_REQUEST, "the message is null; probe first"));
        return Errhandler.call(held.context(), () -> {
            Items into = data.room();
            claim = null;
            return receive.apply(held, into);
        });
    }
}

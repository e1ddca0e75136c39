package mpi;

import dev.yonder.mpi.comm.Context;
import dev.yonder.mpi.dynamic.Spawning;

/**
 * A communicator between two groups. A rank that a message or a root names is one of the other group. In a collective with a
 * root, the root passes {@link MPI#ROOT} and the rest of its group {@link MPI#PROC_NULL}.
 */
public final class Intercomm extends Comm {
    private static volatile Intercomm parent = new Intercomm(Context.ofNull());

    Intercomm(Context context) {
        super(context);
    }

    @Override
    public Intercomm clone() {
        return (Intercomm) super.clone();
    }

    @Override
    public Intercomm dup() throws MPIException {
        return duplicate(Intercomm::new);
    }

    @Override
    public Intercomm iDup() throws MPIException {
        return startDuplicate(Intercomm::new);
    }

    @Override
    public Intercomm dupWithInfo(Info info) throws MPIException {
        Intercomm copy = dup();
        copy.replaceHints(info);
        return copy;
    }

    /** Gives the number of ranks in the other group. */
    public int getRemoteSize() throws MPIException {
        run(context()::team);
        return context().peers();
    }

    /** Gives the other group. */
    public Group getRemoteGroup() throws MPIException {
        return new Group(call(context()::peerGroup));
    }

    /** Makes one communicator of both groups, in which a group that passes true comes last. Collective over both. */
    public Intracomm merge(boolean high) throws MPIException {
        return call(() -> new Intracomm(derive().merged(high)));
    }

    /** Gives the communicator to the processes that spawned this one, which is null if none did or it was freed. */
    public static Intercomm getParent() throws MPIException {
        return parent;
    }

    static void joinParents(Context world) {
        parent = new Intercomm(Spawning.joinParents(world));
    }
}

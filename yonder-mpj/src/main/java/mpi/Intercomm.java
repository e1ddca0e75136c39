package mpi;

import dev.yonder.mpi.comm.Context;

/** A communicator between two groups. A rank that a message names is one of the other group. */
public class Intercomm extends Comm {
    Intercomm(Context context) {
        super(context);
    }

    @Override
    public Object clone() throws MPIException {
        return new Intercomm(duplicate());
    }

    /** Gives the number of ranks in the other group. */
    public int Remote_size() throws MPIException {
        return context.peers();
    }

    /** Gives the other group. */
    public Group Remote_group() throws MPIException {
        return new Group(Calls.call(context::peerGroup));
    }

    /** Makes one communicator of both groups, in which a group that passes true comes last. Collective over both. */
    public Intracomm Merge(boolean high) throws MPIException {
        return Calls.call(() -> new Intracomm(derive().merged(high)));
    }
}

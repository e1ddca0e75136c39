package dev.yonder.mpi.collective;

import dev.yonder.mpi.comm.Context;
import dev.yonder.mpi.error.Checks;
import dev.yonder.mpi.error.ErrorClass;
import dev.yonder.mpi.process.Ranks;

/** What a rank does in a collective that has a root. */
public enum Role {
    ROOT,
    PEER,
    /** It is in the root's group of an intercommunicator, and has no part. */
    IDLE;

    public static Role of(Context context, int root) {
        int rank = context.team().rank();
        if (context.isInter() && (root == Ranks.ROOT || root == Ranks.PROC_NULL)) {
            return root == Ranks.ROOT ? ROOT : IDLE;
        }
        return context.firstPeer() + Checks.index(root, context.peers(), ErrorClass.ROOT, "root") == rank ? ROOT : PEER;
    }
}

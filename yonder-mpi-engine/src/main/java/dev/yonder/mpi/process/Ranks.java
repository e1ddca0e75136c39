package dev.yonder.mpi.process;

import dev.yonder.Team;
import dev.yonder.mpi.error.Checks;
import dev.yonder.mpi.error.ErrorClass;

/** The special ranks, tags and results, with Open MPI's numbers. */
public final class Ranks {
    public static final int ANY_SOURCE = Team.ANY_SOURCE;
    public static final int ANY_TAG = Team.ANY_TAG;
    public static final int PROC_NULL = -2;
    public static final int ROOT = -4;
    public static final int UNDEFINED = -32766;

    private Ranks() {}

    /** Checks a partner among so many ranks, and tells whether it is a process. */
    public static boolean isProcess(int rank, int size) {
        return rank != PROC_NULL && Checks.index(rank, size, ErrorClass.RANK, "rank") >= 0;
    }

    /** Gives a count that an int can hold, or else {@link #UNDEFINED}. */
    public static int orUndefined(long count) {
        return count < 0 || count > Integer.MAX_VALUE ? UNDEFINED : (int) count;
    }
}

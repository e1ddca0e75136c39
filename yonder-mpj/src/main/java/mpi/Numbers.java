package mpi;

import dev.yonder.mpi.error.Checks;
import dev.yonder.mpi.error.ErrorClass;
import dev.yonder.mpi.process.Likeness;
import dev.yonder.mpi.process.Ranks;

/** Translates between MPJ Express's special numbers and the engine's. */
final class Numbers {
    /** MPJ Express takes negative tags, which travel as the tags below this one. Programs are unlikely to choose those. */
    private static final int NEGATIVE_TAGS_END = 0x5ea3_0000;

    private static final int NEGATIVE_TAGS = 1 << 16;

    private Numbers() {}

    static int rankIn(int rank) {
        if (rank >= 0) {
            return rank;
        }
        Checks.require(rank == MPI.ANY_SOURCE || rank == MPI.PROC_NULL, ErrorClass.RANK, "there is no rank", rank);
        return rank == MPI.ANY_SOURCE ? Ranks.ANY_SOURCE : Ranks.PROC_NULL;
    }

    static int rankOut(int rank) {
        return switch (rank) {
            case Ranks.ANY_SOURCE -> MPI.ANY_SOURCE;
            case Ranks.PROC_NULL -> MPI.PROC_NULL;
            case Ranks.UNDEFINED -> MPI.UNDEFINED;
            default -> rank;
        };
    }

    private static boolean standsForNegative(int tag) {
        return tag < NEGATIVE_TAGS_END && tag >= NEGATIVE_TAGS_END - NEGATIVE_TAGS;
    }

    /** Programs send with {@link MPI#ANY_TAG} too, which is then a tag like any other. */
    static int sendTagIn(int tag) {
        Checks.require(
                tag >= -NEGATIVE_TAGS && !standsForNegative(tag), ErrorClass.TAG, "Yonder cannot carry tag", tag);
        return tag < 0 ? NEGATIVE_TAGS_END + tag : tag;
    }

    static int receiveTagIn(int tag) {
        return tag == MPI.ANY_TAG ? Ranks.ANY_TAG : sendTagIn(tag);
    }

    static int tagOut(int tag) {
        if (tag == Ranks.ANY_TAG) {
            return MPI.ANY_TAG;
        }
        return standsForNegative(tag) ? tag - NEGATIVE_TAGS_END : tag;
    }

    static int countOut(long count) {
        return rankOut(Ranks.orUndefined(count));
    }

    static int likenessOut(Likeness likeness) {
        return switch (likeness) {
            case IDENTICAL -> MPI.IDENT;
            case CONGRUENT -> MPI.CONGRUENT;
            case SIMILAR -> MPI.SIMILAR;
            case UNEQUAL -> MPI.UNEQUAL;
        };
    }
}

package mpi;

import dev.yonder.mpi.error.Checks;
import dev.yonder.mpi.process.Likeness;
import dev.yonder.mpi.process.Processes;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An ordered set of processes. Every call is local. */
public final class Group implements Freeable {
    private @Nullable Processes core;

    Group(Processes core) {
        this.core = core;
    }

    Processes core() {
        return Checks.present(core, MPI.ERR_GROUP, "the group was freed");
    }

    static int numberOf(Likeness likeness) {
        return switch (likeness) {
            case IDENTICAL -> MPI.IDENT;
            case CONGRUENT -> MPI.CONGRUENT;
            case SIMILAR -> MPI.SIMILAR;
            case UNEQUAL -> MPI.UNEQUAL;
        };
    }

    private static Group make(Supplier<Processes> members) throws MPIException {
        return new Group(Errhandler.call(members));
    }

    /** Gives the number of members. */
    public int getSize() throws MPIException {
        return Errhandler.call(() -> core().size());
    }

    /** Gives the caller's rank, or {@link MPI#UNDEFINED}. */
    public int getRank() throws MPIException {
        return Errhandler.call(() -> core().ownRank());
    }

    @Override
    public void free() throws MPIException {
        Errhandler.run(this::core);
        if (!equals(MPI.GROUP_EMPTY)) {
            core = null;
        }
    }

    /** Tells whether the group was freed. */
    public boolean isNull() {
        return core == null;
    }

    /** Gives the ranks in the second group of members of the first, or {@link MPI#UNDEFINED}. */
    public static int[] translateRanks(Group group1, int[] ranks1, Group group2) throws MPIException {
        return Errhandler.call(() -> group1.core().translate(ranks1, group2.core()));
    }

    /** Gives {@link MPI#IDENT}, {@link MPI#SIMILAR} for another order, or {@link MPI#UNEQUAL}. */
    public static int compare(Group group1, Group group2) throws MPIException {
        return numberOf(Errhandler.call(() -> group1.core().compare(group2.core())));
    }

    /** Gives the first group, followed by the rest of the second. */
    public static Group union(Group group1, Group group2) throws MPIException {
        return make(() -> group1.core().union(group2.core()));
    }

    /** Gives the members of the first group that the second has. */
    public static Group intersection(Group group1, Group group2) throws MPIException {
        return make(() -> group1.core().intersection(group2.core()));
    }

    /** Gives the members of the first group that the second lacks. */
    public static Group difference(Group group1, Group group2) throws MPIException {
        return make(() -> group1.core().difference(group2.core()));
    }

    /** Gives the listed members, in the list's order. */
    public Group incl(int[] ranks) throws MPIException {
        return make(() -> core().including(ranks));
    }

    /** Gives all but the listed members. */
    public Group excl(int[] ranks) throws MPIException {
        return difference(this, incl(ranks));
    }

    /** Gives the members in ranges, each a first rank, a last one and a stride. */
    public Group rangeIncl(int[][] ranges) throws MPIException {
        return make(() -> core().including(ranges));
    }

    /** Gives all but the members in ranges. */
    public Group rangeExcl(int[][] ranges) throws MPIException {
        return difference(this, rangeIncl(ranges));
    }
}

package mpi;

import dev.yonder.mpi.error.Checks;
import dev.yonder.mpi.error.ErrorClass;
import dev.yonder.mpi.process.Processes;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An ordered set of processes. Every call is local. */
public class Group {
    private final @Nullable Processes core;

    Group(@Nullable Processes core) {
        this.core = core;
    }

    Processes core() {
        return Checks.present(core, ErrorClass.GROUP, "the group is null");
    }

    private static Group make(Supplier<Processes> members) {
        return new Group(Calls.call(members));
    }

    /** Does nothing, since the collector frees the group. */
    public void free() {}

    /** Gives the number of members. */
    public int Size() throws MPIException {
        return Calls.call(() -> core().size());
    }

    /** Gives the caller's rank, or {@link MPI#UNDEFINED}. */
    public int Rank() throws MPIException {
        return Numbers.rankOut(Calls.call(() -> core().ownRank()));
    }

    /** Gives the ranks in the second group of members of the first, or {@link MPI#UNDEFINED}. */
    public static int[] Translate_ranks(Group group1, int[] ranks1, Group group2) throws MPIException {
        return Calls.call(() -> {
            int[] ranks = group1.core()
                    .translate(IntStream.of(ranks1).map(Numbers::rankIn).toArray(), group2.core());
            return IntStream.of(ranks).map(Numbers::rankOut).toArray();
        });
    }

    /** Gives {@link MPI#IDENT}, {@link MPI#SIMILAR} for another order, or {@link MPI#UNEQUAL}. */
    public static int Compare(Group group1, Group group2) throws MPIException {
        return Numbers.likenessOut(Calls.call(() -> group1.core().compare(group2.core())));
    }

    /** Gives the first group, followed by the rest of the second. */
    public static Group Union(Group group1, Group group2) throws MPIException {
        return make(() -> group1.core().union(group2.core()));
    }

    /** Gives the members of the first group that the second has. */
    public static Group Intersection(Group group1, Group group2) throws MPIException {
        return make(() -> group1.core().intersection(group2.core()));
    }

    /** Gives the members of the first group that the second lacks. */
    public static Group Difference(Group group1, Group group2) throws MPIException {
        return make(() -> group1.core().difference(group2.core()));
    }

    /** Gives the listed members, in the list's order. */
    public Group Incl(int[] ranks) throws MPIException {
        return make(() -> core().including(ranks));
    }

    /** Gives all but the listed members. */
    public Group Excl(int[] ranks) throws MPIException {
        return Difference(this, Incl(ranks));
    }

    /** Gives the members in ranges, each a first rank, a last one and a stride. */
    public Group Range_incl(int[][] ranges) throws MPIException {
        return make(() -> core().including(ranges));
    }

    /** Gives all but the members in ranges. */
    public Group Range_excl(int[][] ranges) throws MPIException {
        return Difference(this, Range_incl(ranges));
    }
}

package mpi;

import dev.yonder.Team;
import dev.yonder.mpi.internal.Session;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An ordered set of the job's processes. Every call is local. */
public final class Group implements Freeable {
    private int @Nullable [] jobRanks;

    Group(int[] jobRanks) {
        this.jobRanks = jobRanks;
    }

    static Group of(Team team) {
        return new Group(IntStream.range(0, team.size()).map(team::jobRank).toArray());
    }

    int[] members() {
        return Checks.present(jobRanks, MPI.ERR_GROUP, "the group was freed");
    }

    /** Maps the job's ranks to this group's, or to {@link MPI#UNDEFINED}. */
    private IntUnaryOperator places() {
        int[] members = members();
        int[] places = new int[IntStream.of(members).max().orElse(-1) + 1];
        Arrays.fill(places, MPI.UNDEFINED);
        for (int rank = 0; rank < members.length; rank++) {
            places[members[rank]] = rank;
        }
        return jobRank -> jobRank < places.length ? places[jobRank] : MPI.UNDEFINED;
    }

    /** Gives the members' ranks in a group that must hold them all. */
    int[] ranksIn(Group whole) {
        Checks.require(
                select(this, whole, false).findAny().isEmpty(),
                MPI.ERR_GROUP,
                "the group has a process that the communicator lacks");
        return IntStream.of(members()).map(whole.places()).toArray();
    }

    int ownRank() {
        return places().applyAsInt(Session.current().job().rank());
    }

    int compareWith(Group other) {
        if (Arrays.equals(members(), other.members())) {
            return MPI.IDENT;
        }
        boolean sameSet = members().length == other.members().length
                && select(this, other, false).findAny().isEmpty();
        return sameSet ? MPI.SIMILAR : MPI.UNEQUAL;
    }

    private static IntStream select(Group from, Group other, boolean shared) {
        IntUnaryOperator places = other.places();
        return IntStream.of(from.members()).filter(member -> (places.applyAsInt(member) != MPI.UNDEFINED) == shared);
    }

    private int member(int rank) {
        return members()[Checks.index(rank, members().length, MPI.ERR_RANK, "rank")];
    }

    private Group including(IntStream ranks) {
        BitSet seen = new BitSet();
        IntStream.Builder chosen = IntStream.builder();
        ranks.forEachOrdered(rank -> {
            chosen.add(member(rank));
            Checks.require(!seen.get(rank), MPI.ERR_RANK, "the list repeats rank", rank);
            seen.set(rank);
        });
        return new Group(chosen.build().toArray());
    }

    private static IntStream expand(int[][] ranges) {
        return Stream.of(ranges).flatMapToInt(range -> {
            if (range.length != 3 || range[2] == 0 || ((long) range[1] - range[0]) * range[2] < 0) {
                throw new Misuse(
                        MPI.ERR_ARG,
                        Arrays.toString(range) + " is not a first rank, a last one and a stride towards it");
            }
            long steps = ((long) range[1] - range[0]) / range[2];
            return IntStream.iterate(range[0], rank -> rank + range[2]).limit(steps + 1);
        });
    }

    /** Gives the number of members. */
    public int getSize() throws MPIException {
        return Errhandler.call(() -> members().length);
    }

    /** Gives the caller's rank, or {@link MPI#UNDEFINED}. */
    public int getRank() throws MPIException {
        return Errhandler.call(this::ownRank);
    }

    @Override
    public void free() throws MPIException {
        Errhandler.run(this::members);
        if (!equals(MPI.GROUP_EMPTY)) {
            jobRanks = null;
        }
    }

    /** Tells whether the group was freed. */
    public boolean isNull() {
        return jobRanks == null;
    }

    /** Gives the ranks in the second group of members of the first, or {@link MPI#UNDEFINED}. */
    public static int[] translateRanks(Group group1, int[] ranks1, Group group2) throws MPIException {
        return Errhandler.call(() -> {
            IntUnaryOperator places = group2.places();
            return IntStream.of(ranks1)
                    .map(rank -> rank == MPI.PROC_NULL ? rank : places.applyAsInt(group1.member(rank)))
                    .toArray();
        });
    }

    /** Gives {@link MPI#IDENT}, {@link MPI#SIMILAR} for another order, or {@link MPI#UNEQUAL}. */
    public static int compare(Group group1, Group group2) throws MPIException {
        return Errhandler.call(() -> group1.compareWith(group2));
    }

    /** Gives the first group, followed by the rest of the second. */
    public static Group union(Group group1, Group group2) throws MPIException {
        return Errhandler.call(
                () -> new Group(IntStream.concat(IntStream.of(group1.members()), select(group2, group1, false))
                        .toArray()));
    }

    /** Gives the members of the first group that the second has. */
    public static Group intersection(Group group1, Group group2) throws MPIException {
        return Errhandler.call(() -> new Group(select(group1, group2, true).toArray()));
    }

    /** Gives the members of the first group that the second lacks. */
    public static Group difference(Group group1, Group group2) throws MPIException {
        return Errhandler.call(() -> new Group(select(group1, group2, false).toArray()));
    }

    /** Gives the listed members, in the list's order. */
    public Group incl(int[] ranks) throws MPIException {
        return Errhandler.call(() -> including(IntStream.of(ranks)));
    }

    /** Gives all but the listed members. */
    public Group excl(int[] ranks) throws MPIException {
        return difference(this, incl(ranks));
    }

    /** Gives the members in ranges, each a first rank, a last one and a stride. */
    public Group rangeIncl(int[][] ranges) throws MPIException {
        return Errhandler.call(() -> including(expand(ranges)));
    }

    /** Gives all but the members in ranges. */
    public Group rangeExcl(int[][] ranges) throws MPIException {
        return difference(this, rangeIncl(ranges));
    }
}

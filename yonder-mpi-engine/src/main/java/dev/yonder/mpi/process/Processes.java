package dev.yonder.mpi.process;

import dev.yonder.mpi.error.Checks;
import dev.yonder.mpi.error.ErrorClass;
import dev.yonder.mpi.error.Misuse;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** An ordered set of processes, which MPI calls a group. Each has a number that no process of any job shares. Immutable. */
public final class Processes {
    public static final Processes NONE = new Processes(new long[0]);

    private final long[] members;

    private Processes(long[] members) {
        this.members = members;
    }

    public static Processes of(LongStream members) {
        return new Processes(members.toArray());
    }

    public LongStream stream() {
        return LongStream.of(members);
    }

    public int size() {
        return members.length;
    }

    public long member(int rank) {
        return members[Checks.index(rank, members.length, ErrorClass.RANK, "rank")];
    }

    /** Maps processes to their ranks here, or to {@link Ranks#UNDEFINED}. */
    private LongToIntFunction places() {
        Map<Long, Integer> places = HashMap.newHashMap(members.length);
        for (int rank = 0; rank < members.length; rank++) {
            places.put(members[rank], rank);
        }
        return process -> places.getOrDefault(process, Ranks.UNDEFINED);
    }

    /** Gives the caller's rank, or {@link Ranks#UNDEFINED}. */
    public int ownRank() {
        return places().applyAsInt(Session.current().process());
    }

    public boolean isWithin(Processes whole) {
        return difference(whole).size() == 0;
    }

    /** Gives the members' ranks in a group that must hold them all. */
    public int[] ranksIn(Processes whole) {
        Checks.require(isWithin(whole), ErrorClass.GROUP, "the group has a process that the communicator lacks");
        return stream().mapToInt(whole.places()).toArray();
    }

    /** Gives the ranks that some members have in another group, or {@link Ranks#UNDEFINED}. */
    public int[] translate(int[] ranks, Processes other) {
        LongToIntFunction places = other.places();
        return IntStream.of(ranks)
                .map(rank -> rank == Ranks.PROC_NULL ? rank : places.applyAsInt(member(rank)))
                .toArray();
    }

    public Likeness compare(Processes other) {
        if (Arrays.equals(members, other.members)) {
            return Likeness.IDENTICAL;
        }
        return size() == other.size() && isWithin(other) ? Likeness.SIMILAR : Likeness.UNEQUAL;
    }

    private Processes select(Processes other, boolean shared) {
        LongToIntFunction places = other.places();
        return of(stream().filter(member -> (places.applyAsInt(member) != Ranks.UNDEFINED) == shared));
    }

    public Processes union(Processes other) {
        return of(LongStream.concat(stream(), other.difference(this).stream()));
    }

    public Processes intersection(Processes other) {
        return select(other, true);
    }

    public Processes difference(Processes other) {
        return select(other, false);
    }

    public Processes including(int[] ranks) {
        return including(IntStream.of(ranks));
    }

    /** Takes ranges, each a first rank, a last one and a stride. */
    public Processes including(int[][] ranges) {
        return including(Stream.of(ranges).flatMapToInt(Processes::expand));
    }

    private Processes including(IntStream ranks) {
        // Open MPI lets a list repeat a rank, which is harmless in a list of ranks to leave out.
        return of(ranks.mapToLong(this::member));
    }

    private static IntStream expand(int[] range) {
        if (range.length != 3 || range[2] == 0 || ((long) range[1] - range[0]) * range[2] < 0) {
            throw new Misuse(
                    ErrorClass.ARG,
                    Arrays.toString(range) + " is not a first rank, a last one and a stride towards it");
        }
        long steps = ((long) range[1] - range[0]) / range[2];
        return IntStream.iterate(range[0], rank -> rank + range[2]).limit(steps + 1);
    }
}

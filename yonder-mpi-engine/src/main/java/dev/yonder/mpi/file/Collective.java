package dev.yonder.mpi.file;

import dev.yonder.Team;
import dev.yonder.data.Op;
import dev.yonder.mpi.error.ErrorClass;
import dev.yonder.mpi.error.Misuse;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One collective call on a file. A rank whose own step fails stays in step with the others until all can throw together. Once all
 * have arrived, an interrupt ends the call only after a {@link Grace} period, and then breaks the {@link Sequence}.
 */
final class Collective {
    enum Kind {
        CLOSE,
        READ_ALL,
        WRITE_ALL,
        READ_ORDERED,
        WRITE_ORDERED,
        SEEK_SHARED,
        SET_VIEW,
        SET_SIZE,
        PREALLOCATE,
        SET_ATOMICITY,
        SYNC
    }

    /** Every call enters with this many numbers, so that ranks in different calls can tell each other so. */
    private static final int VALUES = 6;

    private static final int KIND = VALUES;
    private static final int HAS_FAILED = VALUES + 1;
    private static final int FIELDS = VALUES + 2;

    private final Team team;
    private final Runnable arrival;
    private final Runnable commit;
    private @Nullable RuntimeException failure;
    private boolean allThrow;

    Collective(Team team, Runnable arrival, Runnable commit) {
        this.team = team;
        this.arrival = arrival;
        this.commit = commit;
    }

    boolean throwsOnAllRanks() {
        return allThrow;
    }

    Team team() {
        return team;
    }

    boolean hasFailed() {
        return failure != null;
    }

    /** Runs a local step unless one has failed, and keeps its failure for {@link #confirm}. */
    void attempt(Runnable step) {
        if (failure == null) {
            try {
                step.run();
            } catch (RuntimeException e) {
                fail(e);
            }
        }
    }

    /** Keeps a failure for {@link #confirm}, unless there is an earlier one. */
    void fail(RuntimeException cause) {
        failure = failure == null ? cause : failure;
    }

    /** Like {@link #attempt} on rank 0, and then {@link #confirm}. */
    void once(Runnable step) {
        if (team.rank() == 0) {
            attempt(step);
        }
        confirm();
    }

    /** Waits for all ranks, and gives each one's numbers. Throws on all if one has failed, withdrawn or entered another call. */
    @SuppressWarnings("EnumOrdinal") // All ranks run the same release.
    long[][] enter(Kind kind, long... values) {
        arrival.run();
        attempt(commit);
        long[] mine = Arrays.copyOf(values, FIELDS);
        mine[KIND] = kind.ordinal();
        mine[HAS_FAILED] = failure == null ? 0 : 1;
        long[] joined = new long[team.size() * FIELDS];
        Grace.await(team.allGatherAsync(MemorySegment.ofArray(mine), MemorySegment.ofArray(joined)));
        long[][] all = new long[team.size()][];
        Arrays.setAll(all, rank -> Arrays.copyOfRange(joined, rank * FIELDS, (rank + 1) * FIELDS));
        for (int rank = 0; rank < all.length; rank++) {
            if (all[rank][HAS_FAILED] != 0) {
                throw failureOf(rank);
            }
        }
        requireSame(all, KIND, "call", ordinal -> Kind.values()[(int) (long) ordinal]);
        return all;
    }

    /** Like {@link #enter}, with one number that must be the same on all ranks. */
    void enterWithSame(Kind kind, String noun, long value) {
        requireSame(enter(kind, value), 0, noun, number -> number);
    }

    private void requireSame(long[][] all, int field, String noun, Function<Long, Object> shown) {
        for (int rank = 1; rank < all.length; rank++) {
            if (all[rank][field] != all[0][field]) {
                allThrow = true;
                throw new Misuse(
                        ErrorClass.NOT_SAME,
                        "the ranks of a file differ in their " + noun + ": rank 0 has " + shown.apply(all[0][field])
                                + " and rank " + rank + " has " + shown.apply(all[rank][field]));
            }
        }
    }

    /** Waits for all ranks, and throws on all if a step has failed on any. */
    void confirm() {
        int[] failed = {failure == null ? team.size() : team.rank()};
        Grace.await(team.allReduceAsync(Op.MIN, failed));
        if (failed[0] < team.size()) {
            throw failureOf(failed[0]);
        }
    }

    /** Gives all ranks the number that rank 0 computes. */
    long fromFirstRank(LongSupplier step) {
        long[] value = {0};
        once(() -> value[0] = step.getAsLong());
        Grace.await(team.broadcastAsync(0, value));
        return value[0];
    }

    private Misuse failureOf(int rank) {
        Misuse mine = failure == null ? new Misuse(ErrorClass.OTHER, "") : Misuse.of(failure);
        char[] own = String.valueOf(mine.getMessage()).toCharArray();
        int[] classAndLength = {mine.errorClass(), own.length};
        Grace.await(team.broadcastAsync(rank, classAndLength));
        char[] message = Arrays.copyOf(own, classAndLength[1]);
        Grace.await(team.broadcastAsync(rank, MemorySegment.ofArray(message)));
        allThrow = true;
        return new Misuse(
                classAndLength[0], "on rank " + rank + " of the file: " + new String(message), mine.getCause());
    }
}

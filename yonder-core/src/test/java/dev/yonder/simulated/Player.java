package dev.yonder.simulated;

import static dev.yonder.contract.Payloads.longs;
import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.Job;
import dev.yonder.Team;
import dev.yonder.error.PeerFailedException;
import dev.yonder.internal.protocol.collective.Digests;
import java.lang.foreign.MemorySegment;
import java.util.SplittableRandom;

/** One rank's part in a chaos run. */
final class Player {
    private static final int MOST_WORDS = 500;

    /** More than a simulated link holds. */
    private static final int HUGE_WORDS = 40_000;

    /** A huge length costs as much as many whole runs, so only one seed of so many may have one. */
    private static final int HUGE_SEEDS = 16;

    private final ChaosRun run;
    private final Job job;
    private final long seed;
    private Team team;
    private int stage;
    private SplittableRandom choices = new SplittableRandom();

    Player(ChaosRun run, Job job, long seed) {
        this.run = run;
        this.job = job;
        this.seed = seed;
        this.team = job;
    }

    void enter(int next) {
        stage = next;
        choices = new SplittableRandom(Digests.add(seed, stage));
        run.armFaults(job, stage);
    }

    void use(Team another) {
        team = another;
    }

    Team team() {
        return team;
    }

    int rank() {
        return team.rank();
    }

    int size() {
        return team.size();
    }

    int next() {
        return (rank() + 1) % size();
    }

    int previous() {
        return (rank() + size() - 1) % size();
    }

    /** A tag that no other stage uses. */
    int tag() {
        return stage;
    }

    /** A number below the bound, the same on all ranks that have made the same choices in this stage. */
    int choose(int bound) {
        return choices.nextInt(bound);
    }

    /** A length that is eager about half of the time, and now and then fills a link. */
    int chooseWords() {
        boolean huge = choose(64) == 0 && seed % HUGE_SEEDS == 0;
        return huge ? HUGE_WORDS : 1 + choose(choose(2) == 0 ? 32 : MOST_WORDS);
    }

    /** Words that no other sender, number or stage has. */
    long[] words(int sender, int number, int count) {
        long[] words = new long[count];
        long first = Digests.add(Digests.add(stage, sender), number);
        for (int i = 0; i < count; i++) {
            words[i] = first + i;
        }
        return words;
    }

    MemorySegment data(int sender, int number, int count) {
        return longs(words(sender, number, count));
    }

    static MemorySegment room(int words) {
        return longs(new long[words]);
    }

    static void expect(MemorySegment actual, MemorySegment expected) {
        assertThat(actual.mismatch(expected)).as("the first wrong byte").isEqualTo(-1);
    }

    void shrink() {
        team = team.shrink();
        run.shrunk(stage, team);
    }

    /** Makes calls, and tells whether they succeeded. They may fail only by naming a rank that a fault has touched. */
    boolean attempt(Runnable calls) {
        try {
            calls.run();
            return true;
        } catch (PeerFailedException e) {
            if (!run.mayBeLost(e.rank()) && !isUnwinding(e, " closed the ")) {
                throw e;
            }
        } catch (IllegalStateException e) {
            if (!isUnwinding(e, "has revoked its memory")) {
                throw e;
            }
        }
        return false;
    }

    /** Like {@link #attempt}, for calls that need one member only, and so must outlast the death of any other. */
    boolean attemptWith(int member, Runnable calls) {
        try {
            calls.run();
            return true;
        } catch (PeerFailedException e) {
            if (e.rank() != team.jobRank(member) || !(run.mayBeLost(e.rank()) || isUnwinding(e, " closed the "))) {
                throw new AssertionError("a call that needs only rank " + team.jobRank(member) + " failed", e);
            }
            return false;
        }
    }

    /** A survivor whose call has failed closes what it has open, and that fails those who still need it. */
    private boolean isUnwinding(RuntimeException failure, String sign) {
        return run.hasStruck() && String.valueOf(failure.getMessage()).contains(sign);
    }
}

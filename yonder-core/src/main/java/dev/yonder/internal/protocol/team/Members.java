package dev.yonder.internal.protocol.team;

import dev.yonder.internal.channel.Membership;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The ranks of a team, as seen by one of them. They never change. */
public final class Members {
    private final int context;
    private final int rank;
    private final int size;
    private final int @Nullable [] jobRanks;
    /** For each member, its job rank in the high half and its team rank in the low half. Sorted, for binary search. */
    private final long[] byJobRank;

    private volatile String whichTeam = "";

    /** All ranks of the job, in their own order. */
    public Members(int context, int rank, int size) {
        this.context = context;
        this.rank = rank;
        this.size = size;
        this.jobRanks = null;
        this.byJobRank = new long[0];
    }

    /** The given job ranks, in the given order. */
    public Members(int context, int rank, int[] jobRanks) {
        this.context = context;
        this.rank = rank;
        this.size = jobRanks.length;
        this.jobRanks = jobRanks;
        this.byJobRank = new long[size];
        Arrays.setAll(byJobRank, i -> (long) jobRanks[i] << 32 | i);
        Arrays.sort(byJobRank);
    }

    /** The number that marks this team's frames. No other team of the job has it. */
    public int context() {
        return context;
    }

    /** Records the key that the program knows the team by, which a member learns only when its program asks. */
    public void nameByKey(String key) {
        whichTeam = " on the team with the key \"" + key + "\"";
    }

    /** What to put behind the description of a call to say which team it is on. It is empty unless the team has a key. */
    public String whichTeam() {
        return whichTeam;
    }

    /** Whether this is neither the job's own team nor one of the runtime's. */
    public boolean isMadeByProgram() {
        return context > 0;
    }

    /** This process's rank in the team. */
    public int rank() {
        return rank;
    }

    public int size() {
        return size;
    }

    /** Gives the job rank of a member, and refuses a rank that the team lacks. */
    public int jobRank(int teamRank) {
        if (teamRank < 0 || teamRank >= size) {
            throw noSuchRank(teamRank);
        }
        return jobRanks == null ? teamRank : jobRanks[teamRank];
    }

    /** The team rank of a job rank, or -1 if it is no member. */
    public int teamRank(int jobRank) {
        if (jobRanks == null) {
            return jobRank;
        }
        int found = Arrays.binarySearch(byJobRank, (long) jobRank << 32);
        int index = found >= 0 ? found : -found - 1;
        return index < size && byJobRank[index] >> 32 == jobRank ? (int) byJobRank[index] : -1;
    }

    /** The job rank of the lowest member that has died, or -1. */
    public int firstDead(Membership now) {
        return now.dead().filter(dead -> teamRank(dead) >= 0).findFirst().orElse(-1);
    }

    /** Whether all of another team's members are in this one, or dead. */
    public boolean includes(Members other, Membership now) {
        return other.context == context
                || IntStream.range(0, other.size)
                        .map(other::jobRank)
                        .allMatch(member -> teamRank(member) >= 0 || now.isDead(member));
    }

    public IndexOutOfBoundsException noSuchRank(int teamRank) {
        return new IndexOutOfBoundsException(
                "rank " + teamRank + " is out of range for a team of " + size + " (0 to " + (size - 1) + ")");
    }
}

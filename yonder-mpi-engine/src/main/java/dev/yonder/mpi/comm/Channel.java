package dev.yonder.mpi.comm;

import dev.yonder.Team;
import org.jspecify.annotations.Nullable;

/**
 * What a communicator's collectives keep from one call to the next. MPI lets one thread at a time begin a collective on a
 * communicator, so this needs no lock.
 */
public final class Channel {
    /** The ways in which the messages of a collective flow. */
    public enum Pattern {
        GATHER,
        SCATTER,
        ALL_TO_ALL,
        REDUCTION
    }

    private static final int PATTERNS = Pattern.values().length;

    private final Team team;
    private @Nullable Team messages;
    private @Nullable Team neighbours;
    private @Nullable Broadcasts broadcasts;
    private int calls;

    Channel(Team team) {
        this.team = team;
    }

    /** Gives the team on which collectives send messages, apart from the program's. */
    public Team messages() {
        if (messages == null) {
            messages = team.keyed("mpi collectives");
        }
        return messages;
    }

    /** Gives the team of the neighbourhood collectives, whose tags name edges. */
    public Team neighbours() {
        if (neighbours == null) {
            neighbours = team.keyed("mpi neighbours");
        }
        return neighbours;
    }

    /** Gives a tag for one call on {@link #messages}. Ranks in calls of different patterns never take each other's data. */
    @SuppressWarnings("EnumOrdinal") // All ranks run the same release.
    public int nextTag(Pattern pattern) {
        return (calls++ * PATTERNS + pattern.ordinal()) & Integer.MAX_VALUE;
    }

    public Broadcasts broadcasts() {
        if (broadcasts == null) {
            broadcasts = new Broadcasts(team);
        }
        return broadcasts;
    }
}

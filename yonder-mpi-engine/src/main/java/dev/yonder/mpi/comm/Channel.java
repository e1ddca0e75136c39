package dev.yonder.mpi.comm;

import dev.yonder.Team;
import org.jspecify.annotations.Nullable;

/**
 * What a communicator's collectives keep from one call to the next. MPI lets one thread at a time begin a collective on a
 * communicator, so this needs no lock.
 */
public final class Channel {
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

    /** Gives a tag for one call on {@link #messages}, alike on every rank. */
    public int nextTag() {
        return calls++ & Integer.MAX_VALUE;
    }

    public Broadcasts broadcasts() {
        if (broadcasts == null) {
            broadcasts = new Broadcasts(team);
        }
        return broadcasts;
    }
}

package dev.yonder.mpi.file;

import dev.yonder.Request;
import dev.yonder.Team;
import dev.yonder.mpi.error.ErrorClass;
import dev.yonder.mpi.error.Misuse;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A file's collective calls, which run one at a time on a team of their own. */
final class Sequence {
    private final Team team;
    private @Nullable Throwable breakage;

    Sequence(Team team) {
        this.team = team;
    }

    /** Starts the wait for all ranks to make the next call. */
    Request<?> arrive() {
        if (breakage != null) {
            throw new Misuse(
                    breakage instanceof RuntimeException cause
                            ? Misuse.of(cause).errorClass()
                            : ErrorClass.OTHER,
                    "the file takes no more collective calls, since one has failed: " + breakage.getMessage(),
                    breakage);
        }
        return team.barrierAsync();
    }

    /**
     * Runs a call. If it throws on this rank alone, the team is closed, which ends the others' waits.
     *
     * @param arrival returns once all ranks have made the call
     * @param commit runs after that, and throws if this rank has withdrawn
     */
    <T> T run(Runnable arrival, Runnable commit, Function<Collective, T> steps) {
        Collective call = new Collective(team, arrival, commit);
        try {
            return steps.apply(call);
        } catch (RuntimeException | Error e) {
            if (!call.throwsOnAllRanks() && breakage == null) {
                breakage = e;
                team.close();
            }
            throw e;
        }
    }
}

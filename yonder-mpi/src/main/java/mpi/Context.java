package mpi;

import dev.yonder.Team;
import dev.yonder.mpi.internal.Session;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The teams and the error handler behind a communicator. MPI lets calls that are under way outlive a communicator's
 * {@code free}, so the teams close with the last of their users.
 */
final class Context {
    private final AtomicInteger users = new AtomicInteger(1);
    private final RecentView sent = new RecentView();
    private final RecentView received = new RecentView();
    private volatile Errhandler errhandler = MPI.ERRORS_ARE_FATAL;
    private @Nullable Team team;
    /** Keeps neighbourhood collectives apart from the program's messages. */
    private @Nullable Team neighbourTeam;

    private boolean permanent;

    void open(Team newTeam, @Nullable Team newNeighbourTeam) {
        team = newTeam;
        neighbourTeam = newNeighbourTeam;
    }

    void openForGood(Team newTeam) {
        open(newTeam, null);
        permanent = true;
    }

    boolean isPermanent() {
        return permanent;
    }

    Team team() {
        Session.current();
        return Checks.present(team, MPI.ERR_COMM, "the communicator cannot be used until its request is complete");
    }

    RecentView sent() {
        return sent;
    }

    RecentView received() {
        return received;
    }

    Team neighbourTeam() {
        return Checks.present(neighbourTeam, MPI.ERR_TOPOLOGY, "the communicator has no topology");
    }

    Errhandler errhandler() {
        return errhandler;
    }

    void setErrhandler(Errhandler handler) {
        errhandler = Checks.present(handler, MPI.ERR_ARG, "the error handler is null");
    }

    MPIException raise(RuntimeException failure) {
        return errhandler.raise(failure);
    }

    <T extends @Nullable Object> T call(Supplier<T> work) throws MPIException {
        try {
            return work.get();
        } catch (RuntimeException e) {
            throw raise(e);
        }
    }

    void run(Runnable work) throws MPIException {
        try {
            work.run();
        } catch (RuntimeException e) {
            throw raise(e);
        }
    }

    void retain() {
        if (!permanent) {
            users.incrementAndGet();
        }
    }

    void release() {
        if (!permanent && users.decrementAndGet() == 0) {
            Stream.of(team, neighbourTeam).filter(Objects::nonNull).forEach(Team::close);
        }
    }
}

package mpi;

import dev.yonder.mpi.internal.Session;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What an error does: end the job with the error's class as its status, or throw {@link MPIException}. */
public final class Errhandler {
    private static final int HIGHEST_STATUS = 255;

    private final boolean fatal;

    Errhandler(boolean fatal) {
        this.fatal = fatal;
    }

    /** Ends the job, or gives the exception to throw. */
    MPIException raise(RuntimeException failure) {
        MPIException error = Misuse.explain(failure);
        if (fatal) {
            Session.abortIfRunning(exitStatus(error.getErrorClass()), error);
        }
        return error;
    }

    /** Does what the program's own call of a handler does: nothing, unless the handler is fatal. */
    void invoke(int errorCode) throws MPIException {
        if (fatal) {
            throw raise(new Misuse(errorCode, "the program called its error handler with code " + errorCode));
        }
    }

    /** A code that no exit status can hold must not look like success. */
    static int exitStatus(int errorCode) {
        return errorCode >= 0 && errorCode <= HIGHEST_STATUS ? errorCode : HIGHEST_STATUS;
    }

    /** For an error that belongs to no communicator. MPI 3 asks the world's handler and MPI 4 asks self's, so both count. */
    static MPIException raiseUnowned(RuntimeException failure) {
        Errhandler world = MPI.COMM_WORLD.errhandler();
        return (world.fatal ? MPI.COMM_SELF.errhandler() : world).raise(failure);
    }

    /** Does work that belongs to no communicator. */
    static <T extends @Nullable Object> T call(Supplier<T> work) throws MPIException {
        try {
            return work.get();
        } catch (RuntimeException e) {
            throw raiseUnowned(e);
        }
    }

    static void run(Runnable work) throws MPIException {
        try {
            work.run();
        } catch (RuntimeException e) {
            throw raiseUnowned(e);
        }
    }
}

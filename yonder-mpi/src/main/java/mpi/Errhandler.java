package mpi;

import dev.yonder.mpi.comm.Context;
import dev.yonder.mpi.error.Checks;
import dev.yonder.mpi.error.ErrorMode;
import dev.yonder.mpi.error.Misuse;
import dev.yonder.mpi.process.Session;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What an error does: end the job with the error's class as its status, or throw {@link MPIException}. */
public final class Errhandler {
    private final ErrorMode mode;

    Errhandler(ErrorMode mode) {
        this.mode = mode;
    }

    static Errhandler of(Context context) {
        return switch (context.errorMode()) {
            case FATAL -> MPI.ERRORS_ARE_FATAL;
            case ABORT -> MPI.ERRORS_ABORT;
            case RETURN -> MPI.ERRORS_RETURN;
        };
    }

    static ErrorMode modeOf(@Nullable Errhandler handler) {
        return Checks.present(handler, MPI.ERR_ARG, "the error handler is null").mode;
    }

    /** Ends the job, or gives the exception to throw. */
    MPIException raise(RuntimeException failure) {
        MPIException error = MPIException.of(failure);
        if (mode != ErrorMode.RETURN) {
            Session.abortIfRunning(error.getErrorClass(), error);
        }
        return error;
    }

    static MPIException raise(Context context, RuntimeException failure) {
        return of(context).raise(failure);
    }

    /** Does what the program's own call of a handler does: nothing, unless the handler is fatal. */
    void invoke(int errorCode) throws MPIException {
        if (mode != ErrorMode.RETURN) {
            throw raise(new Misuse(errorCode, "the program called its error handler with code " + errorCode));
        }
    }

    static <T extends @Nullable Object> T call(Context context, Supplier<T> work) throws MPIException {
        try {
            return work.get();
        } catch (RuntimeException e) {
            throw raise(context, e);
        }
    }

    static void run(Context context, Runnable work) throws MPIException {
        try {
            work.run();
        } catch (RuntimeException e) {
            throw raise(context, e);
        }
    }

    /** For an error that belongs to no communicator. MPI 3 asks the world's handler and MPI 4 asks self's, so both count. */
    static MPIException raiseUnowned(RuntimeException failure) {
        Context world = MPI.COMM_WORLD.context();
        return raise(world.errorMode() == ErrorMode.RETURN ? world : MPI.COMM_SELF.context(), failure);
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

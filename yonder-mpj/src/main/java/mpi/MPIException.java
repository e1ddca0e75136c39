package mpi;

import org.jspecify.annotations.Nullable;

/** An error of an MPI call. */
public class MPIException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Makes one with no message. */
    public MPIException() {}

    /** Makes one with a message. */
    public MPIException(String message) {
        super(message);
    }

    /** Makes one with a cause. */
    public MPIException(Throwable cause) {
        super(cause);
    }

    MPIException(@Nullable String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}

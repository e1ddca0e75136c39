package mpi;

import dev.yonder.error.CollectiveMismatchException;
import dev.yonder.error.LimitExceededException;
import dev.yonder.error.MessageTooLargeException;
import dev.yonder.error.PeerFailedException;
import org.jspecify.annotations.Nullable;

/** An error with its MPI class, on its way to the error handler at the edge of the API. */
final class Misuse extends RuntimeException {
    // Classes of the standard for which the bindings have no constant, with Open MPI's numbers.
    static final int RMA_RANGE = 68;
    static final int RMA_ATTACH = 69;
    static final int RMA_FLAVOR = 70;

    private static final long serialVersionUID = 1;

    private final int errorClass;

    Misuse(int errorClass, @Nullable String message) {
        this(errorClass, message, null);
    }

    Misuse(int errorClass, @Nullable String message, @Nullable Throwable cause) {
        super(message, cause);
        this.errorClass = errorClass;
    }

    /** Gives any failure its class. */
    static MPIException explain(RuntimeException failure) {
        if (failure instanceof Misuse misuse) {
            return new MPIException(misuse.errorClass, misuse.getMessage(), misuse.getCause());
        }
        int errorClass = switch (failure) {
            case MessageTooLargeException _ -> MPI.ERR_TRUNCATE;
            case PeerFailedException lost -> lost.hasLeft() ? MPI.ERR_OTHER : MPI.ERR_PROC_ABORTED;
            case CollectiveMismatchException _ -> MPI.ERR_NOT_SAME;
            case LimitExceededException _ -> MPI.ERR_NO_MEM;
            case IllegalArgumentException _,
                    NullPointerException _,
                    IndexOutOfBoundsException _,
                    ArithmeticException _ -> MPI.ERR_ARG;
            default -> MPI.ERR_OTHER;
        };
        return new MPIException(errorClass, failure.getMessage(), failure);
    }
}

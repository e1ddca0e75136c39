package dev.yonder.mpi.error;

import dev.yonder.error.CollectiveMismatchException;
import dev.yonder.error.LimitExceededException;
import dev.yonder.error.MessageTooLargeException;
import dev.yonder.error.PeerFailedException;
import org.jspecify.annotations.Nullable;

/** An error with its MPI class, on its way to the error handler at the edge of the API. */
public final class Misuse extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int errorClass;

    public Misuse(int errorClass, @Nullable String message) {
        this(errorClass, message, null);
    }

    public Misuse(int errorClass, @Nullable String message, @Nullable Throwable cause) {
        super(message, cause);
        this.errorClass = errorClass;
    }

    public int errorClass() {
        return errorClass;
    }

    /** Gives any failure its class. */
    public static Misuse of(RuntimeException failure) {
        if (failure instanceof Misuse misuse) {
            return misuse;
        }
        int errorClass = switch (failure) {
            case MessageTooLargeException _ -> ErrorClass.TRUNCATE;
            case PeerFailedException lost -> lost.hasLeft() ? ErrorClass.OTHER : ErrorClass.PROC_ABORTED;
            case CollectiveMismatchException _ -> ErrorClass.NOT_SAME;
            case LimitExceededException _ -> ErrorClass.NO_MEM;
            case IllegalArgumentException _,
                    NullPointerException _,
                    IndexOutOfBoundsException _,
                    ArithmeticException _ -> ErrorClass.ARG;
            default -> ErrorClass.OTHER;
        };
        return new Misuse(errorClass, failure.getMessage(), failure);
    }
}

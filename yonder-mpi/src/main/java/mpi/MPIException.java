package mpi;

import dev.yonder.mpi.error.Misuse;
import org.jspecify.annotations.Nullable;

/** An error of an MPI call. A program sees it under {@link MPI#ERRORS_RETURN}. */
public final class MPIException extends Exception {
    private static final long serialVersionUID = 1;

    private final int errorClass;

    MPIException(int errorClass, @Nullable String message, @Nullable Throwable cause) {
        super(message, cause);
        this.errorClass = errorClass;
    }

    /** Makes one of class {@link MPI#ERR_OTHER}. */
    public MPIException(String message) {
        this(MPI.ERR_OTHER, message, null);
    }

    /** Makes one of class {@link MPI#ERR_OTHER}. */
    public MPIException(Throwable cause) {
        this(MPI.ERR_OTHER, String.valueOf(cause), cause);
    }

    static MPIException of(RuntimeException failure) {
        Misuse misuse = Misuse.of(failure);
        Throwable cause = misuse.getCause();
        return new MPIException(
                misuse.errorClass(), misuse.getMessage(), cause instanceof Misuse inner ? of(inner) : cause);
    }

    /** Gives the class, since each class has one code. */
    public int getErrorCode() {
        return errorClass;
    }

    /** Gives the kind of error, such as {@link MPI#ERR_RANK}. */
    public int getErrorClass() {
        return errorClass;
    }
}

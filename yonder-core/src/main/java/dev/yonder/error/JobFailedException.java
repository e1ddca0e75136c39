package dev.yonder.error;

/**
 * The job has failed for good, as by a handler's exception or an abort. Every later call that needs the job throws this too,
 * and all that is left to do is to close it.
 */
public final class JobFailedException extends YonderException {
    private static final long serialVersionUID = 1;

    /**
     * Makes the exception.
     *
     * @param cause what failed the job
     */
    public JobFailedException(Throwable cause) {
        super("the job has failed: " + cause, cause);
    }
}

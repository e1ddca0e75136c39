package dev.yonder.error;

/** A limit of the job or of the host was reached. */
public final class LimitExceededException extends YonderException {
    private static final long serialVersionUID = 1;

    /**
     * Makes the exception.
     *
     * @param message the limit, the numbers, and the setting that raises it
     */
    public LimitExceededException(String message) {
        super(message);
    }
}

package dev.yonder.error;

/** A wait with a time limit reached it. */
public final class WaitTimeoutException extends YonderException {
    private static final long serialVersionUID = 1;

    /**
     * Makes the exception.
     *
     * @param message what the thread waited for, and how long
     */
    public WaitTimeoutException(String message) {
        super(message);
    }
}

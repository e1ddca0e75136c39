package dev.yonder.error;

/** The thread was interrupted while it waited. Its interrupt status stays set, and no connection is closed. */
public final class WaitInterruptedException extends YonderException {
    private static final long serialVersionUID = 1;

    /**
     * Makes the exception.
     *
     * @param message what the thread waited for
     */
    public WaitInterruptedException(String message) {
        super(message);
    }
}

package dev.yonder.error;

/** The handler of an active message threw on its rank, and this caller awaited its reply. */
public final class HandlerException extends YonderException {
    private static final long serialVersionUID = 1;

    /**
     * Makes the exception.
     *
     * @param message the handler, its rank, and the text and stack trace of what it threw
     */
    public HandlerException(String message) {
        super(message);
    }
}

package dev.yonder.error;

import org.jspecify.annotations.Nullable;

/** A failure of the job or of an operation, as opposed to a wrong argument. */
public class YonderException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /**
     * Makes an exception without a cause.
     *
     * @param message what went wrong
     */
    public YonderException(String message) {
        super(message);
    }

    /**
     * Makes an exception with a cause.
     *
     * @param message what went wrong
     * @param cause the failure behind it, if any
     */
    public YonderException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}

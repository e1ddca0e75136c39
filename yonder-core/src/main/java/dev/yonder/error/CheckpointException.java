package dev.yonder.error;

import org.jspecify.annotations.Nullable;

/** A checkpoint could not be saved, is damaged, or does not hold what was asked for. */
public final class CheckpointException extends YonderException {
    private static final long serialVersionUID = 1;

    /**
     * Makes the exception.
     *
     * @param message the file or item, and what is wrong with it
     * @param cause the failure behind it, if it happened on this rank
     */
    public CheckpointException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}

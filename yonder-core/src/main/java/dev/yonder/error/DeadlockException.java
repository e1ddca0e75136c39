package dev.yonder.error;

/** Ranks wait for each other, and no thread is left that could end one of their waits. */
public final class DeadlockException extends YonderException {
    private static final long serialVersionUID = 1;

    /**
     * Makes the exception.
     *
     * @param message the cycle, and what each rank waits for
     */
    public DeadlockException(String message) {
        super(message);
    }
}

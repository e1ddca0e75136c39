package dev.yonder.error;

/** Ranks of one team entered different collectives. The team's collectives fail from then on. */
public final class CollectiveMismatchException extends YonderException {
    private static final long serialVersionUID = 1;

    /**
     * Makes the exception.
     *
     * @param message the ranks and the calls that they made
     */
    public CollectiveMismatchException(String message) {
        super(message);
    }
}

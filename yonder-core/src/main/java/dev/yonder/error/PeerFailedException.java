package dev.yonder.error;

/** A call needed a rank that has died or left the job. */
public class PeerFailedException extends YonderException {
    private static final long serialVersionUID = 1;

    /** The rank in the job. */
    private final int rank;

    /**
     * Makes the exception.
     *
     * @param rank the lost peer's rank in the job
     * @param message what happened to it, and which call needed it
     */
    public PeerFailedException(int rank, String message) {
        super(message);
        this.rank = rank;
    }

    /** {@return the lost peer's rank in the job, also when the call was made on a smaller team} */
    public int rank() {
        return rank;
    }
}

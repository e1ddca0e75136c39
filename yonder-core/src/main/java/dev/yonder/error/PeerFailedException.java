package dev.yonder.error;

/** A call needed a rank that has died or left the job. */
public class PeerFailedException extends YonderException {
    private static final long serialVersionUID = 1;

    /** The rank in the job. */
    private final int rank;

    /** Whether the peer is known to have left in good order. */
    private final boolean left;

    /** Whether the peer lives on, and has only closed what the call used. */
    private boolean closed;

    /**
     * Makes the exception.
     *
     * @param rank the lost peer's rank in the job
     * @param message what happened to it, and which call needed it
     */
    public PeerFailedException(int rank, String message) {
        this(rank, false, message);
    }

    /**
     * Makes the exception for a peer whose fate is known.
     *
     * @param rank the lost peer's rank in the job
     * @param left whether it left in good order
     * @param message what happened to it, and which call needed it
     */
    public PeerFailedException(int rank, boolean left, String message) {
        super(message);
        this.rank = rank;
        this.left = left;
    }

    /**
     * {@return the exception for a peer that is still in the job, but has closed the team or window that a call used}
     *
     * @param rank the peer's rank in the job
     * @param message what it closed, and which call needed it
     */
    public static PeerFailedException ofClosed(int rank, String message) {
        PeerFailedException failure = new PeerFailedException(rank, message);
        failure.closed = true;
        return failure;
    }

    /** {@return whether a receive, a send or a wait on a window failed because the peer closed the team or window, and not because it is gone} */
    public boolean hasClosed() {
        return closed;
    }

    /** {@return whether the peer is known to have left the job in good order, rather than died} */
    public boolean hasLeft() {
        return left;
    }

    /** {@return the lost peer's rank in the job, also when the call was made on a smaller team} */
    public int rank() {
        return rank;
    }
}

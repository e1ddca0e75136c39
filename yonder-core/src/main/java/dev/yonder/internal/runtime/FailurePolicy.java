package dev.yonder.internal.runtime;

/**
 * Decides what happens to a rank's process when its job fails. Under every policy but {@link GuestPolicy}, the failure
 * ends the program.
 */
public interface FailurePolicy {
    /**
     * Is called once with a failure that no call can throw. Any thread may call it, with or without the engine lock.
     */
    void failed(Throwable cause);

    /** Is called with the rank before its engine starts. */
    default void attach(Rank rank) {}

    /**
     * Is called before the rank aborts or stops after a failure, while its engine can still reach the peers. The engine
     * lock is not held.
     */
    default void beforeEnd(Throwable cause) {}

    /** The policy of the same rank in a job that an admission forms. */
    default FailurePolicy forAdmittedJob() {
        return this;
    }

    /** Whether the process outlives the job, so that the rank itself must tell its peers and its listeners. */
    default boolean sparesProcess() {
        return false;
    }
}

package dev.yonder.internal.runtime;

/** What becomes of a rank's process when its job fails. Unless the rank is a {@link GuestPolicy}, the failure ends it. */
public interface FailurePolicy {
    /** Hears of a fault that no call can report, once. Any thread, with or without the engine lock. */
    void failed(Throwable cause);

    /** Is shown the rank before its engine starts. */
    default void attach(Rank rank) {}

    /** Comes before the rank aborts, or stops over a failure, while its engine can still reach its peers. With no lock. */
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

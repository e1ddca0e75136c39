package dev.yonder.internal.transport;

/**
 * One rank's view of a simulated network, which moves bytes only while the job's threads stand still. That makes a run
 * depend on the seed and not on the scheduler. A simulated rank has no progress thread, and its waits neither spin nor
 * poll.
 */
public interface Simulation {
    /**
     * Gives the simulator the means to drive this rank.
     *
     * @param progress takes the engine lock, polls, writes what is packed, and wakes the threads whose wait is over
     * @param inspection takes the engine lock and runs the checks that a progress thread runs ten times a second
     */
    void drive(Runnable progress, Runnable inspection);

    /** Says that a thread of this rank runs or is about to: it has joined, or is being woken. Any thread; idempotent. */
    void running(Thread thread);

    /** Wakes a thread of this rank, which runs from now on. The simulator does so once it has freed the engine lock. */
    void wake(Thread thread);

    /** Says that the calling thread is about to sleep in a wait, or has left the job. Idempotent. */
    void resting();

    /**
     * Like {@link #resting}, for a caller that holds the engine lock. It does not wake the simulator, which would only
     * block on that lock, so {@link #rested} must follow.
     */
    void aboutToRest();

    /** Lets the simulator go on, once the engine lock is free. */
    void rested();
}

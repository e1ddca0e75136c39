package dev.yonder.internal.bootstrap;

import dev.yonder.internal.bootstrap.admission.AdmissionQueue;
import dev.yonder.internal.observe.status.StatusSource;
import org.jspecify.annotations.Nullable;

/**
 * One rank's line to whatever started the job. Every method is thread-safe, and an interrupt of the caller neither ends
 * a call nor closes the line. Failures are thrown as {@code YonderException}.
 */
public interface Bootstrap extends AutoCloseable {
    int rank();

    int size();

    /** How many ranks share this machine's cores, or 1 where the launcher does not say. After {@link #fence}. */
    int ranksOnMachine();

    /** Whether every rank is known to run on this machine, so that listening on loopback is enough. */
    boolean singleMachine();

    /** Publishes any text, of any length, under a key of letters and digits. Once per key, before {@link #fence}. */
    void put(String key, String value);

    /** Waits until every rank has come, and makes what they put visible. Throws if one of them is lost first. */
    void fence();

    /** Looks up what a rank put. Called on first need, at any time between {@link #fence} and {@link #close}. */
    String get(int rank, String key);

    /** Reports the deaths that the launcher sees, also those before this call, on a thread of the bootstrap's. */
    void watch(DeathListener listener);

    /** Ends the whole job. Between processes this does not return; between threads it does. */
    void abort(int status, String reason);

    /** Whether the reason is shown once when several ranks abort. If not, the ranks must choose one to speak. */
    default boolean showsFirstAbortOnly() {
        return true;
    }

    /** Whether the ranks of one machine were started side by side, and so can be counted on to share memory. */
    default boolean startsRanksTogether() {
        return true;
    }

    /** Whether rank 0 answers the look-ups, which then end with it. */
    default boolean isServedByRankZero() {
        return false;
    }

    /** Whether {@link #get} needs no other process. */
    default boolean looksUpLocally() {
        return false;
    }

    /** In a job that an admission forms, the number of ranks that admit the others; else 0. */
    default int veterans() {
        return 0;
    }

    /** Has {@code yonder status} answered, if this rank listens at the job's address. */
    default void answerStatusWith(StatusSource source) {}

    /** Where newcomers wait, if this rank listens at the job's address. */
    default @Nullable AdmissionQueue admissionQueue() {
        return null;
    }

    /** The job's secret, from random bytes that rank 0 has put. They are enough where the line is private. */
    default byte[] secretFrom(byte[] published) {
        return published;
    }

    /** Tells the others that this rank has failed, where its process may live on and no launcher would. */
    default void abandon() {}

    /** Like {@link #abandon}, for a rank whose joining has failed, and so has nothing to leave. */
    default void withdraw() {
        abandon();
    }

    /** Like {@link #close}, for a job that every rank knows to have failed. It waits for no other rank to leave. */
    default void quit() {
        close();
    }

    /** Says, before {@link #close}, that the transports have lost a rank, so that closing does not wait for it. */
    default void forget(int rank) {}

    /** Says that the job has put out a rank that may live, whose abort must not end it. Never waits for another process. */
    default void evict(int rank, int evictor) {}

    /** Whether a process takes the place of a rank that dies, and meets the others once they join again. */
    default boolean replacesRanks() {
        return false;
    }

    /** Says, before {@link #close}, that a restartable program has returned on every rank. */
    default void noteReturned() {}

    /** Tells the launcher that this rank has left in good order. A rank that serves the others waits for them. */
    @Override
    void close();

    /** Hears of ranks that ended without leaving. It hears of its own rank only if the others have evicted that. */
    interface DeathListener {
        /** The cause reads on from "rank 3", as in "was killed by signal 9". */
        void died(int rank, String cause);
    }
}

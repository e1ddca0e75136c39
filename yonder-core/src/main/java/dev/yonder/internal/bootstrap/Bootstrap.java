package dev.yonder.internal.bootstrap;

import dev.yonder.internal.bootstrap.admission.AdmissionQueue;
import dev.yonder.internal.observe.status.StatusSource;
import org.jspecify.annotations.Nullable;

/**
 * One rank's connection to whatever started the job, with the put, fence and get of PMI. Every method is thread-safe,
 * and an interrupt of the caller neither ends a call nor closes the connection. Failures are thrown as
 * {@code YonderException}.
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

    /**
     * Whether the launcher shows only one reason when several ranks abort. If not, the ranks must choose one of them to
     * print it.
     */
    default boolean showsFirstAbortOnly() {
        return true;
    }

    /** Whether the ranks of one machine were started side by side, and so can be counted on to share memory. */
    default boolean startsRanksTogether() {
        return true;
    }

    /** Whether rank 0 answers {@link #get}, so that no look-up is possible once it has ended. */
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

    /**
     * Sets the source of answers to {@code yonder status}. It has an effect only if this rank listens at the job's
     * address.
     */
    default void answerStatusWith(StatusSource source) {}

    /** The queue in which newcomers wait, or null unless this rank listens at the job's address. */
    default @Nullable AdmissionQueue admissionQueue() {
        return null;
    }

    /**
     * Derives the job's secret from the random bytes that rank 0 has put. Where nobody can read the bootstrap's
     * traffic, the bytes themselves are the secret.
     */
    default byte[] secretFrom(byte[] published) {
        return published;
    }

    /** Tells the other ranks that this one has failed. Its process may live on, so no launcher would tell them. */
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

    /**
     * Reports that a rank has been evicted. It may still be running, and its abort must no longer end the job. Never
     * waits for another process.
     */
    default void evict(int rank, int evictor) {}

    /** Whether a process takes the place of a rank that dies, and meets the others once they join again. */
    default boolean replacesRanks() {
        return false;
    }

    /** Says, before {@link #close}, that a restartable program has returned on every rank. */
    default void noteReturned() {}

    /**
     * Tells the launcher that this rank has left in good order. If this rank hosts the rendezvous, it waits until the
     * others have left.
     */
    @Override
    void close();

    /**
     * Is told of ranks that ended without leaving. It is told of its own rank only if the others have evicted this
     * rank.
     */
    interface DeathListener {
        /** The cause completes a sentence that starts with the rank, as in "rank 3 was killed by signal 9". */
        void died(int rank, String cause);
    }
}

package dev.yonder.internal.protocol.zerocopy;

import dev.yonder.internal.channel.Completion;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Counts the gets or the puts that complete on a buffer, and pairs the n-th of them with the n-th waiter, whichever
 * comes first. A success that nobody waits for costs no memory. Guarded by the engine lock.
 */
final class TransferCounter {
    private final int rank;
    private final String verb;
    private final ArrayDeque<Completion.Plain> waiters = new ArrayDeque<>();
    private final Map<Long, RuntimeException> unclaimedFailures = new HashMap<>();
    private long begun;
    private long ended;
    private long claimed;

    /** The rank is a job rank, or {@link Registration#ANY}. */
    TransferCounter(int rank, String verb) {
        this.rank = rank;
        this.verb = verb;
    }

    int rank() {
        return rank;
    }

    void count(Completion<?> transfer) {
        begun++;
        transfer.whenOver(() -> ended(transfer.failure()));
    }

    private void ended(@Nullable RuntimeException failure) {
        Completion.Plain waiter = waiters.pollFirst();
        if (waiter != null) {
            claimed++;
            waiter.end(failure);
        } else if (failure != null) {
            unclaimedFailures.put(ended, failure);
        }
        ended++;
    }

    Completion.Plain next() {
        Completion.Plain waiter = new Waiter();
        if (claimed < ended) {
            waiter.end(unclaimedFailures.remove(claimed++));
        } else {
            waiters.addLast(waiter);
        }
        return waiter;
    }

    /** Whether some waiter waits for a transfer that has not begun. */
    boolean awaitsMore() {
        return waiters.size() > begun - ended;
    }

    /** Fails the waiters for transfers that have not begun, because no more will. */
    void giveUp(RuntimeException cause) {
        while (awaitsMore()) {
            waiters.removeLast().fail(cause);
        }
    }

    String describe() {
        return (rank == Registration.ANY ? "any rank" : "rank " + rank) + " to " + verb + " a buffer of its own";
    }

    private final class Waiter extends Completion.Plain {
        @Override
        public boolean cancel() {
            return waiters.remove(this);
        }

        @Override
        public String describe() {
            return TransferCounter.this.describe();
        }
    }
}

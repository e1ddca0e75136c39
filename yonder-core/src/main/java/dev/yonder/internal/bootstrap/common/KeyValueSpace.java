package dev.yonder.internal.bootstrap.common;

import dev.yonder.error.PeerFailedException;
import dev.yonder.error.WaitTimeoutException;
import java.util.BitSet;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** PMI's key-value space for one job: the values that the ranks have put, and the fence at which they wait. */
public final class KeyValueSpace {
    private final int size;
    private final Map<String, String> published = new ConcurrentHashMap<>();
    private final BitSet arrived = new BitSet();
    private CompletableFuture<Void> fence = new CompletableFuture<>();

    public KeyValueSpace(int size) {
        this.size = size;
    }

    /** Returns false if the key was taken. */
    public boolean put(String key, String value) {
        return published.putIfAbsent(key, value) == null;
    }

    public @Nullable String get(String key) {
        return published.get(key);
    }

    /** Completes when all ranks have arrived, or fails with {@link PeerFailedException} if one is lost first. */
    public synchronized CompletableFuture<Void> arrive(int rank) {
        CompletableFuture<Void> entered = fence;
        arrived.set(rank);
        if (arrived.cardinality() == size && !entered.isDone()) {
            arrived.clear();
            fence = new CompletableFuture<>();
            entered.complete(null);
        }
        return entered;
    }

    /** Fails the pending fence and every later one. The cause completes a sentence that starts with "rank 3". */
    public synchronized void lose(int rank, String cause) {
        fence.completeExceptionally(
                new PeerFailedException(rank, "rank " + rank + " " + cause + " before all ranks had joined the job"));
    }

    /** Fails the pending fence and every later one, because one rank's wait has timed out. */
    public synchronized void expire(WaitTimeoutException timeout) {
        fence.completeExceptionally(timeout);
    }

    /** The ranks that the pending fence waits for. */
    public synchronized BitSet missing() {
        BitSet missing = new BitSet();
        missing.set(0, size);
        missing.andNot(arrived);
        return missing;
    }
}

package dev.yonder.internal.bootstrap.inprocess;

import dev.yonder.error.PeerFailedException;
import dev.yonder.error.YonderException;
import dev.yonder.internal.bootstrap.Bootstrap;
import dev.yonder.internal.bootstrap.common.DeathNotifier;
import dev.yonder.internal.bootstrap.common.KeyValueSpace;
import dev.yonder.internal.platform.ThreadSet;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/** Stands in for the launcher when all ranks are threads of this JVM, or when there is only one. */
public final class InProcessJob {
    private final BiConsumer<Integer, String> onAbort;
    private final KeyValueSpace keyValues;
    private final List<Member> members;

    /** {@code onAbort} gets the status and the reason of each abort, on the aborting thread. */
    public InProcessJob(int size, BiConsumer<Integer, String> onAbort) {
        if (size < 1) {
            throw new IllegalArgumentException("a job needs at least 1 rank, not " + size);
        }
        this.onAbort = onAbort;
        this.keyValues = new KeyValueSpace(size);
        this.members = IntStream.range(0, size).mapToObj(Member::new).toList();
    }

    public Bootstrap bootstrap(int rank) {
        return members.get(rank);
    }

    /**
     * Reports a rank's death to the other ranks' listeners, and fails the fence. The cause completes a sentence that
     * starts with "rank 3".
     */
    public void died(int rank, String cause) {
        keyValues.lose(rank, cause);
        for (Member member : members) {
            if (member.rank != rank) {
                member.deaths.add(rank, cause);
            }
        }
    }

    private final class Member implements Bootstrap {
        private final int rank;
        private final DeathNotifier deaths = new DeathNotifier(new ThreadSet());

        Member(int rank) {
            this.rank = rank;
        }

        @Override
        public int rank() {
            return rank;
        }

        @Override
        public int size() {
            return members.size();
        }

        @Override
        public int ranksOnMachine() {
            return size();
        }

        @Override
        public boolean singleMachine() {
            return true;
        }

        @Override
        public void put(String key, String value) {
            if (!keyValues.put(rank + "-" + key, value)) {
                throw new YonderException("rank " + rank + " has already published " + key);
            }
        }

        @Override
        public void fence() {
            try {
                keyValues.arrive(rank).join();
            } catch (CompletionException e) {
                // Each waiter gets an exception of its own, with its own stack.
                if (e.getCause() instanceof PeerFailedException lost) {
                    throw new PeerFailedException(lost.rank(), String.valueOf(lost.getMessage()));
                }
                throw e;
            }
        }

        @Override
        public boolean looksUpLocally() {
            return true;
        }

        @Override
        public String get(int owner, String key) {
            String value = keyValues.get(owner + "-" + key);
            if (value == null) {
                throw new YonderException("rank " + owner + " has not published " + key);
            }
            return value;
        }

        @Override
        public void watch(DeathListener listener) {
            deaths.watch(listener);
        }

        @Override
        public void abort(int status, String reason) {
            onAbort.accept(status, reason);
            keyValues.lose(rank, "aborted");
        }

        @Override
        public void close() {
            deaths.unwatch();
            keyValues.lose(rank, "left");
        }
    }
}

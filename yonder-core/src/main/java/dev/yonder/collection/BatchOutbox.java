package dev.yonder.collection;

import dev.yonder.ActiveMessage;
import dev.yonder.Request;
import dev.yonder.collection.PendingChanges.Batch;
import dev.yonder.error.WaitInterruptedException;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Sends a map's batches in the order in which they were added. Starting a send may wait for room that only this rank's handlers
 * can make, so a handler never waits for the thread that is sending, and leaves its batches to that thread. Thread-safe.
 */
final class BatchOutbox {
    /** What the objects of one entry take, roughly. */
    private static final int ENTRY_BYTES = 128;

    private final ActiveMessage owners;
    private final Consumer<Throwable> onLoss;
    private final Queue<Entry> unsent = new ConcurrentLinkedQueue<>();
    private final ReentrantLock sending = new ReentrantLock();
    private final AtomicLong bytesFromHandlers = new AtomicLong();
    private volatile boolean closing;

    /** A batch, and its send if that borrows the batch. */
    static final class Entry {
        private final Batch batch;
        private final long bytesFromHandler;
        private volatile @Nullable Request<?> send;

        private Entry(Batch batch) {
            this.batch = batch;
            this.bytesFromHandler = ActiveMessage.inHandler()
                    ? ENTRY_BYTES + batch.bytes().segment().byteSize()
                    : 0;
        }

        void awaitLeft() {
            Request<?> started = send;
            if (started != null) {
                started.await();
            }
        }
    }

    /** {@code onLoss} is told why a batch could not be sent. */
    BatchOutbox(ActiveMessage owners, Consumer<Throwable> onLoss) {
        this.owners = owners;
        this.onLoss = onLoss;
    }

    /** Never waits. The caller orders concurrent calls. */
    List<Entry> add(List<Batch> batches) {
        List<Entry> entries = batches.stream().map(Entry::new).toList();
        entries.forEach(entry -> bytesFromHandlers.addAndGet(entry.bytesFromHandler));
        unsent.addAll(entries);
        return entries;
    }

    /** The memory of the batches that handlers have left to the thread that is sending. */
    long bytesFromHandlers() {
        return bytesFromHandlers.get();
    }

    /**
     * Starts the send of every batch that has been added, and then throws the first failure. An interrupt ends the waiting,
     * but loses no batch: the rest go as copies, or with the thread that is sending.
     */
    void send() {
        RuntimeException firstFailure = null;
        // A handler may add a batch just before the lock is freed.
        while (!unsent.isEmpty() && takeTurn()) {
            try {
                RuntimeException failure = sendAll();
                firstFailure = firstFailure != null ? firstFailure : failure;
            } finally {
                sending.unlock();
            }
        }
        if (closing && unsent.isEmpty()) {
            owners.close();
        }
        if (firstFailure != null) {
            throw firstFailure;
        }
    }

    /** Sends what is left, and has the thread that sends the last batch close the handler. */
    void close() {
        closing = true;
        try {
            send();
        } catch (Error e) {
            owners.close();
            throw e;
        }
    }

    /** Tells whether the caller now holds the lock. */
    private boolean takeTurn() {
        if (sending.tryLock()) {
            return true;
        }
        if (ActiveMessage.inHandler()) {
            return false;
        }
        try {
            sending.lockInterruptibly();
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new WaitInterruptedException("a thread was interrupted while another sent a map's changes");
        }
    }

    /** Goes on after a failure, since the other owners must still get theirs, and returns the first. */
    private @Nullable RuntimeException sendAll() {
        RuntimeException firstFailure = null;
        for (Entry next = unsent.peek(); next != null; next = unsent.peek()) {
            try {
                start(next);
            } catch (RuntimeException e) {
                firstFailure = firstFailure != null ? firstFailure : e;
            } finally {
                bytesFromHandlers.addAndGet(-unsent.remove().bytesFromHandler);
            }
        }
        return firstFailure;
    }

    private void start(Entry entry) {
        int owner = entry.batch.owner();
        MemorySegment bytes = entry.batch.bytes().segment();
        try {
            try {
                entry.send = owners.sendAsync(owner, bytes);
            } catch (WaitInterruptedException beforeItStarted) {
                // An interrupted send delivers a copy.
                owners.send(owner, bytes);
                throw beforeItStarted;
            }
        } catch (WaitInterruptedException e) {
            throw e;
        } catch (RuntimeException | Error e) {
            onLoss.accept(e);
            throw e;
        }
    }
}

package dev.yonder.internal.protocol.gpu;

import dev.yonder.internal.platform.Threads;
import dev.yonder.internal.protocol.gpu.PinnedPool.Buffer;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Moves one transfer through host buffers, in pieces. The caller and up to three virtual threads each take a buffer, and then one
 * piece after another. So the device copies some pieces while others cross the network, and each step is plain code that waits.
 */
final class Pipeline {
    private static final int DEPTH = 4;

    private final PinnedPool pool;
    private final long bytes;
    private final Step step;
    private final AtomicLong next = new AtomicLong();
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    private final List<Thread> threads = new ArrayList<>();

    /** Moves one piece. Steps run at the same time and in any order. */
    interface Step {
        /** The buffer has the size of the piece, and is the step's until it ends. */
        void move(long position, MemorySegment buffer);
    }

    private Pipeline(PinnedPool pool, long bytes, Step step) {
        this.pool = pool;
        this.bytes = bytes;
        this.step = step;
    }

    /** Moves all pieces, or throws the first failure. No step is running afterwards. */
    static void run(PinnedPool pool, long bytes, Step step) {
        run(pool, bytes, DEPTH, step);
    }

    /** Moves all pieces on the calling thread. */
    static void runAlone(PinnedPool pool, long bytes, Step step) {
        run(pool, bytes, 1, step);
    }

    private static void run(PinnedPool pool, long bytes, int depth, Step step) {
        if (bytes > 0) {
            new Pipeline(pool, bytes, step).run(Math.min(depth, Math.ceilDiv(bytes, pool.pieceBytes)));
        }
    }

    private void run(long depth) {
        try (Buffer own = pool.take(Math.min(bytes, pool.pieceBytes))) {
            while (threads.size() + 1 < depth) {
                threads.add(Thread.ofVirtual().name("yonder-gpu-piece").start(this::help));
            }
            work(own);
        } catch (RuntimeException | Error e) {
            failure.compareAndSet(null, e);
        }
        awaitThreads();
        switch (failure.get()) {
            case null -> {}
            case Error error -> throw error;
            case Throwable other -> throw (RuntimeException) other;
        }
    }

    private void help() {
        try (Buffer buffer = next.get() < bytes ? pool.tryTake() : null) {
            if (buffer != null) {
                work(buffer);
            }
        } catch (RuntimeException | Error e) {
            failure.compareAndSet(null, e);
        }
    }

    private void work(Buffer buffer) {
        for (long position; failure.get() == null && (position = next.getAndAdd(pool.pieceBytes)) < bytes; ) {
            step.move(position, buffer.first(Math.min(pool.pieceBytes, bytes - position)));
        }
    }

    /** A failure or an interrupt ends the others' waits for a peer, which may be paused. */
    private void awaitThreads() {
        try {
            for (int i = 0; i < threads.size() && failure.get() == null; i++) {
                threads.get(i).join();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        threads.forEach(Thread::interrupt);
        threads.forEach(Threads::join);
    }
}

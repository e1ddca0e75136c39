package dev.yonder.grid;

import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The threads that help a halo's caller to pack and unpack. An executor would allocate in every exchange. A thread
 * exits after a long idle time and is restarted by the next exchange, so a halo that is never closed leaks no thread.
 */
final class PackingThreads implements AutoCloseable {
    private static final long KEEP_ALIVE_NANOS = 1_000_000_000;

    private static final int GONE = 0;
    private static final int IDLE = 1;
    private static final int BUSY = 2;

    interface Work {
        void run(int share, int shares);
    }

    private final Work work;
    private final Worker[] workers;
    private final AtomicInteger busy = new AtomicInteger();
    private volatile @Nullable Thread caller;
    private volatile @Nullable Throwable failure;
    private volatile boolean closed;

    PackingThreads(int shares, Work work) {
        this.work = work;
        this.workers = new Worker[shares - 1];
        for (int i = 0; i < workers.length; i++) {
            workers[i] = new Worker(i + 1);
        }
    }

    /** Does all of the work, in the calling thread alone if the others may not touch some of the memory. */
    void run(MemorySegment[] memory) {
        if (!canShare(memory)) {
            work.run(0, 1);
            return;
        }
        caller = Thread.currentThread();
        failure = null;
        busy.set(workers.length);
        for (Worker worker : workers) {
            worker.assign();
        }
        try {
            work.run(0, workers.length + 1);
        } finally {
            awaitWorkers();
        }
        switch (failure) {
            case null -> {}
            case Error error -> throw error;
            case Throwable other -> throw (RuntimeException) other;
        }
    }

    @Override
    public void close() {
        closed = true;
        for (Worker worker : workers) {
            LockSupport.unpark(worker.thread);
        }
    }

    private boolean canShare(MemorySegment[] memory) {
        for (MemorySegment segment : memory) {
            if (workers.length == 0 || !segment.isAccessibleBy(workers[0].thread)) {
                return false;
            }
        }
        return true;
    }

    /** An interrupt cannot end this wait, since the threads are still using the caller's memory. */
    private void awaitWorkers() {
        boolean interrupted = false;
        while (busy.get() > 0) {
            LockSupport.park(this);
            interrupted |= Thread.interrupted();
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private final class Worker {
        private final int share;

        /** Only the caller makes it BUSY, and the thread ends only by changing it from IDLE to GONE. */
        private final AtomicInteger state = new AtomicInteger(GONE);

        private volatile Thread thread;

        Worker(int share) {
            this.share = share;
            this.thread = newThread();
        }

        private Thread newThread() {
            return Thread.ofPlatform().daemon().name("yonder-pack-" + share).unstarted(this::serve);
        }

        void assign() {
            if (state.getAndSet(BUSY) != GONE) {
                LockSupport.unpark(thread);
                return;
            }
            try {
                Thread fresh = newThread();
                thread = fresh;
                fresh.start();
            } catch (OutOfMemoryError noThread) {
                doShare(GONE);
            }
        }

        private void serve() {
            long lastNanos = System.nanoTime();
            while (true) {
                long left = KEEP_ALIVE_NANOS - (System.nanoTime() - lastNanos);
                if (state.get() == BUSY) {
                    doShare(IDLE);
                    lastNanos = System.nanoTime();
                } else if (left > 0 && !closed) {
                    LockSupport.parkNanos(PackingThreads.this, left);
                } else if (state.compareAndSet(IDLE, GONE)) {
                    return;
                }
            }
        }

        private void doShare(int stateAfter) {
            try {
                work.run(share, workers.length + 1);
            } catch (RuntimeException | Error e) {
                failure = e;
            }
            state.set(stateAfter);
            if (busy.decrementAndGet() == 0) {
                LockSupport.unpark(caller);
            }
        }
    }
}

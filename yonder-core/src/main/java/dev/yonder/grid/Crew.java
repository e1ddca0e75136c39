package dev.yonder.grid;

import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Threads that share one piece of work with its caller, again and again. An executor would allocate each time. */
final class Crew implements AutoCloseable {
    interface Work {
        void run(int share, int shares);
    }

    private final Work work;
    private final Thread[] threads;
    private final AtomicInteger busy = new AtomicInteger();
    private final AtomicInteger round = new AtomicInteger();
    private volatile @Nullable Thread caller;
    private volatile @Nullable Throwable failure;
    private volatile boolean closed;

    Crew(int shares, Work work) {
        this.work = work;
        this.threads = new Thread[shares - 1];
        for (int i = 0; i < threads.length; i++) {
            int share = i + 1;
            threads[i] =
                    Thread.ofPlatform().daemon().name("yonder-pack-" + share).start(() -> serve(share));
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
        busy.set(threads.length);
        round.incrementAndGet();
        wake();
        try {
            work.run(0, threads.length + 1);
        } finally {
            awaitThreads();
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
        wake();
    }

    private boolean canShare(MemorySegment[] memory) {
        for (MemorySegment segment : memory) {
            if (threads.length == 0 || !segment.isAccessibleBy(threads[0])) {
                return false;
            }
        }
        return true;
    }

    private void wake() {
        for (Thread thread : threads) {
            LockSupport.unpark(thread);
        }
    }

    /** An interrupt cannot end this wait, since the threads are still using the caller's memory. */
    private void awaitThreads() {
        boolean interrupted = false;
        while (busy.get() > 0) {
            LockSupport.park(this);
            interrupted |= Thread.interrupted();
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private void serve(int share) {
        int done = 0;
        while (round.get() != done || !closed) {
            if (round.get() == done) {
                LockSupport.park(this);
                continue;
            }
            done++;
            try {
                work.run(share, threads.length + 1);
            } catch (RuntimeException | Error e) {
                failure = e;
            }
            if (busy.decrementAndGet() == 0) {
                LockSupport.unpark(caller);
            }
        }
    }
}

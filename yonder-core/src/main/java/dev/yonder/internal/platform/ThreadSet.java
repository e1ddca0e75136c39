package dev.yonder.internal.platform;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Tracks daemon threads that end by themselves once their owner has closed, so that the owner can wait for them.
 * Thread-safe.
 */
public final class ThreadSet {
    /** Only a thread that is stuck in the program's code, such as a handler or a logger, takes this long to end. */
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    private final List<Thread> threads = new ArrayList<>();

    public void start(String name, Runnable task) {
        add(new ServiceThread(name, task)).start();
    }

    /** Adds a thread that has started, or is about to. */
    public synchronized Thread add(Thread thread) {
        for (int i = threads.size() - 1; i >= 0; i--) {
            if (threads.get(i).getState() == Thread.State.TERMINATED) {
                threads.remove(i);
            }
        }
        threads.add(thread);
        return thread;
    }

    /** Waits for all but the calling thread. An interrupt does not end this wait, and is kept. */
    public void awaitEnd() {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        boolean interrupted = false;
        for (Thread thread; (thread = anotherAlive()) != null && deadline - System.nanoTime() > 0; ) {
            try {
                thread.join(Duration.ofNanos(deadline - System.nanoTime()));
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized @Nullable Thread anotherAlive() {
        for (Thread thread : threads) {
            if (thread.isAlive() && !thread.equals(Thread.currentThread())) {
                return thread;
            }
        }
        return null;
    }

    /** Returns an executor that runs its tasks in order on one thread of this set, which exists only while it has work. */
    public Executor serialExecutor(String name) {
        return new ThreadPoolExecutor(
                0, 1, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), task -> add(new ServiceThread(name, task)));
    }
}

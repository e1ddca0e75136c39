package dev.yonder.internal.protocol.gpu;

import java.util.concurrent.locks.ReentrantReadWriteLock;

/** Lets any number of threads use something until it is closed. The close waits for those that are inside. */
final class CloseGuard {
    private final ReentrantReadWriteLock lock = new ReentrantReadWriteLock();
    private final Pass pass = lock.readLock()::unlock;
    private final String refusal;
    private volatile boolean closed;

    CloseGuard(String refusal) {
        this.refusal = refusal;
    }

    boolean isOpen() {
        return !closed;
    }

    void checkOpen() {
        if (closed) {
            throw new IllegalStateException(refusal);
        }
    }

    Pass enter() {
        lock.readLock().lock();
        if (closed) {
            pass.close();
            throw new IllegalStateException(refusal);
        }
        return pass;
    }

    /** Runs an action unless the guard is closed, and returns whether it ran. */
    boolean unlessClosed(Runnable action) {
        lock.readLock().lock();
        try (pass) {
            if (!closed) {
                action.run();
            }
            return !closed;
        }
    }

    /** Closes the guard and runs an action while no other thread can enter. Later calls do nothing. */
    void close(Runnable action) {
        lock.writeLock().lock();
        try {
            if (!closed) {
                closed = true;
                action.run();
            }
        } finally {
            lock.writeLock().unlock();
        }
    }

    interface Pass extends AutoCloseable {
        @Override
        void close();
    }
}

package dev.yonder.internal.protocol.gpu;

import dev.yonder.error.WaitInterruptedException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Lets one message at a time move its pieces to or from each peer. That bounds the host memory in use, however many messages are
 * under way, and a paused peer holds up only its own.
 */
final class PeerLocks {
    private final Map<Integer, ReentrantLock> peerLocks = new ConcurrentHashMap<>();

    void run(int rank, Runnable transfer) {
        ReentrantLock lock = peerLocks.computeIfAbsent(rank, _ -> new ReentrantLock(true));
        try {
            lock.lockInterruptibly();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new WaitInterruptedException("a transfer was interrupted behind others with rank " + rank);
        }
        try {
            transfer.run();
        } finally {
            lock.unlock();
        }
    }
}

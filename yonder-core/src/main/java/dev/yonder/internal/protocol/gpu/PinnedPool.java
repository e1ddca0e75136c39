package dev.yonder.internal.protocol.gpu;

import dev.yonder.internal.memory.gpu.GpuContext;
import dev.yonder.internal.protocol.window.sync.Attempts;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * The host buffers through which a GPU's data moves. Each is pinned when it is first needed, and stays so until it has long been
 * idle. Thread-safe.
 *
 * <p>No transfer ever waits for a buffer. Otherwise two ranks whose receives held all the buffers would deadlock on
 * each other's sends, and one paused peer would stall transfers to all others. A transfer that finds the pool empty
 * uses one unpinned buffer.
 */
final class PinnedPool {
    /** The largest page size in use, so that no two buffers share a page. */
    private static final long PAGE_BYTES = 64 << 10;

    final long pieceBytes;

    private final GpuState gpu;

    /** One permit for each further buffer that may be pinned. */
    private final Semaphore room;

    private final Set<Buffer> pinned = ConcurrentHashMap.newKeySet();

    /** The one that was used last is first. Guarded by this pool. */
    private final ArrayDeque<Buffer> idle = new ArrayDeque<>();

    private boolean closed;

    PinnedPool(GpuState gpu, Settings settings) {
        this.gpu = gpu;
        this.pieceBytes = settings.number(Setting.GPU_PIECE_BYTES) / PAGE_BYTES * PAGE_BYTES;
        this.room = new Semaphore((int) (settings.number(Setting.GPU_POOL_BYTES) / pieceBytes));
    }

    long pinnedBytes() {
        return pinned.size() * pieceBytes;
    }

    /** Gives a buffer of at least this size, which is pinned if the pool has one. */
    Buffer take(long bytes) {
        Buffer buffer = bytes <= pieceBytes ? tryTake() : null;
        return buffer != null ? buffer : new Buffer(bytes);
    }

    /** Gives a pinned buffer, or null if all are in use. */
    @Nullable
    Buffer tryTake() {
        synchronized (this) {
            if (!idle.isEmpty()) {
                return idle.removeFirst();
            }
        }
        return room.tryAcquire() ? pinAnother() : null;
    }

    private Buffer pinAnother() {
        Buffer buffer = null;
        try {
            Buffer fresh = new Buffer(pieceBytes);
            buffer = fresh;
            // After a close the buffer stays unpinned, and still serves a send that goes on from its copy on the host.
            gpu.unlessClosed(driver -> {
                driver.pin(fresh.memory);
                pinned.add(fresh);
            });
            return fresh;
        } catch (RuntimeException | Error e) {
            room.release();
            if (buffer != null) {
                buffer.arena.close();
            }
            throw e;
        }
    }

    /** Unpins and frees the buffers that have been idle for so long. */
    void trim(long idleNanos) {
        for (Buffer buffer; (buffer = takeStale(idleNanos)) != null; ) {
            free(buffer);
        }
    }

    private synchronized @Nullable Buffer takeStale(long idleNanos) {
        boolean stale = !idle.isEmpty() && System.nanoTime() - idle.getLast().idleSinceNanos >= idleNanos;
        return stale ? idle.removeLast() : null;
    }

    private void free(Buffer buffer) {
        gpu.unlessClosed(driver -> {
            if (pinned.remove(buffer)) {
                room.release();
                buffer.unpin(driver);
            }
        });
        buffer.release();
    }

    /** Unpins all, with no copy under way. A buffer that is still lent to the network is freed when it comes back. */
    synchronized void close(GpuContext driver, Attempts attempts) {
        closed = true;
        pinned.forEach(buffer -> attempts.run(() -> buffer.unpin(driver)));
        pinned.clear();
        idle.forEach(Buffer::release);
        idle.clear();
    }

    private synchronized boolean keep(Buffer buffer) {
        if (closed || !pinned.contains(buffer)) {
            return false;
        }
        buffer.idleSinceNanos = System.nanoTime();
        idle.addFirst(buffer);
        return true;
    }

    /** Native memory that one thread has taken, until it closes it. */
    final class Buffer implements AutoCloseable {
        private final Arena arena = Arena.ofShared();
        private final MemorySegment memory;
        private long idleSinceNanos;

        private volatile boolean stuck;

        private Buffer(long bytes) {
            this.memory = arena.allocate(bytes, PAGE_BYTES);
        }

        MemorySegment first(long bytes) {
            return memory.asSlice(0, bytes);
        }

        private void unpin(GpuContext driver) {
            stuck = true;
            driver.unpin(memory);
            stuck = false;
        }

        /** Memory that the driver failed to unpin stays allocated. It would take what is next put at that address for the old pages. */
        private void release() {
            if (!stuck) {
                arena.close();
            }
        }

        @Override
        public void close() {
            if (!keep(this)) {
                release();
            }
        }
    }
}

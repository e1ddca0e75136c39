package dev.yonder.internal.protocol.gpu;

import dev.yonder.error.GpuException;
import dev.yonder.internal.memory.Loan;
import dev.yonder.internal.memory.gpu.GpuContext.Direction;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** The bytes of an offered message: on the GPU, or on the host once its sender has taken the buffer back. Thread-safe. */
final class OfferedPayload {
    private final GpuRegion data;

    /** Open while the user's buffer may be read. */
    private final CloseGuard lent = new CloseGuard("the buffer was taken back");

    private volatile @Nullable Loan copy;
    private final Queue<Runnable> holds = new ConcurrentLinkedQueue<>();
    private boolean closed;

    OfferedPayload(GpuRegion data) {
        this.data = data;
    }

    long bytes() {
        return data.bytes();
    }

    PinnedPool pool() {
        return data.gpu.pool;
    }

    void read(long position, MemorySegment buffer) {
        if (!lent.unlessClosed(() -> data.read(position, buffer))) {
            buffer.copyFrom(Objects.requireNonNull(copy).memory().asSlice(position, buffer.byteSize()));
        }
    }

    /** Writes the key with which a peer can read the GPU's memory, if there is one, and keeps that memory for the peer. */
    void export(MemorySegment key) {
        if (!data.hasGaps() && data.gpu.mayShare()) {
            lent.unlessClosed(() -> {
                if (data.allocation.owned) {
                    share(data, key);
                } else {
                    shareCopy(key);
                }
            });
        }
    }

    private void share(GpuRegion owned, MemorySegment key) {
        holds.add(owned.allocation.hold());
        owned.gpu.run(driver -> driver.export(owned.address(), key));
    }

    /** The owner of wrapped memory may free it as soon as an interrupted send returns, so the peer maps a copy on the GPU. */
    private void shareCopy(MemorySegment key) {
        GpuRegion duplicate;
        try {
            duplicate = data.gpu.allocate(bytes());
        } catch (GpuException noRoom) {
            // The key stays empty, and the message goes through the host.
            return;
        }
        try (var _ = data.allocation.guard.enter()) {
            data.gpu.streams.run(
                    (driver, stream) -> driver.copyOnDevice(stream, data.address(), duplicate.address(), bytes()));
            share(duplicate, key);
        } finally {
            duplicate.close();
        }
    }

    /**
     * Records that the peer has unmapped the memory. Returns whether the buffer held the message for the whole time.
     * Never waits.
     */
    boolean endSharing() {
        for (Runnable letGo; (letGo = holds.poll()) != null; ) {
            letGo.run();
        }
        return lent.isOpen() && data.allocation.isOpen();
    }

    /** Copies the data to the host. When this returns, nothing in this process reads the user's buffer. */
    void moveToHost() {
        Loan host = Loan.allocate(bytes());
        boolean kept = false;
        try {
            data.copyNow(Direction.TO_HOST, host.memory());
            kept = keep(host);
        } finally {
            if (!kept) {
                host.recall();
            }
        }
        lent.close(() -> {});
    }

    private synchronized boolean keep(Loan host) {
        copy = host;
        return !closed;
    }

    /** Frees the copy on the host, once no step is left. Never waits. */
    synchronized void close() {
        closed = true;
        Loan host = copy;
        if (host != null) {
            host.recall();
        }
    }
}

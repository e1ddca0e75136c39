package dev.yonder.internal.protocol.gpu;

import java.util.concurrent.atomic.AtomicInteger;

/** The lifetime of one GPU buffer's memory, which all its views share. */
final class Allocation {
    final GpuState gpu;

    /** Every copy runs inside this guard, so that a close waits for it. */
    final CloseGuard guard = new CloseGuard("the GPU buffer is closed");

    private final long address;
    private final boolean owned;

    /**
     * Counts the user and each peer that may have mapped the memory. The driver forbids freeing it until the peers have
     * unmapped it.
     */
    private final AtomicInteger holders = new AtomicInteger(1);

    Allocation(GpuState gpu, long address, boolean owned) {
        this.gpu = gpu;
        this.address = address;
        this.owned = owned;
    }

    boolean isOpen() {
        return guard.isOpen() && gpu.isOpen();
    }

    void checkOpen() {
        guard.checkOpen();
        gpu.checkOpen();
    }

    /**
     * Keeps the memory allocated for a peer until the returned action is run. Run it exactly once, with or without the
     * engine lock.
     */
    Runnable hold() {
        try (var _ = guard.enter()) {
            holders.incrementAndGet();
        }
        return () -> {
            if (holders.decrementAndGet() == 0) {
                Thread.startVirtualThread(() -> gpu.orLog(this::free));
            }
        };
    }

    void close() {
        guard.close(() -> {
            if (holders.decrementAndGet() == 0) {
                free();
            }
        });
    }

    private void free() {
        if (owned) {
            gpu.unlessClosed(driver -> {
                gpu.allocated.remove(address);
                driver.free(address);
            });
        }
    }
}

package dev.yonder.internal.protocol.window;

import dev.yonder.error.LimitExceededException;
import dev.yonder.internal.platform.FreeMemory;
import dev.yonder.internal.transport.SharedMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Native memory of this process alone, made with no downcall. */
final class PrivateRegion implements SharedMemory.Region {
    /** Reading the kernel's figures costs more than an allocation this small can harm. */
    private static final long UNCHECKED_BYTES = 1 << 20;

    private final Arena arena = Arena.ofShared();
    private final MemorySegment memory;

    PrivateRegion(long bytes) {
        if (bytes > UNCHECKED_BYTES) {
            new FreeMemory().require(bytes);
        }
        try {
            memory = arena.allocate(bytes, RegionLayout.PAGE_BYTES);
        } catch (OutOfMemoryError e) {
            throw new LimitExceededException("cannot allocate " + bytes + " bytes: " + e.getMessage());
        }
    }

    @Override
    public MemorySegment memory() {
        return memory;
    }

    @Override
    public String handle() {
        return "";
    }

    @Override
    public void seal() {}

    @Override
    public void close() {
        if (arena.scope().isAlive()) {
            arena.close();
        }
    }
}

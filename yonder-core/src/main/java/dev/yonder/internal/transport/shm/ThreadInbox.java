package dev.yonder.internal.transport.shm;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The inbox of a rank that is a thread. An arena touches all that it allocates, so rings are allocated one by one. */
final class ThreadInbox implements InboxMemory {
    private static final VarHandle INT = JAVA_INT.varHandle().withInvokeExactBehavior();
    private static final long CACHE_LINE_PAIR_BYTES = 128;

    private final String handle;
    private final Arena arena;
    private final MemorySegment header;
    private final Map<Long, MemorySegment> rings = new HashMap<>();
    private volatile @Nullable Thread sleeper;
    private volatile boolean present = true;

    ThreadInbox(String handle, Arena arena, long headerBytes) {
        this.handle = handle;
        this.arena = arena;
        header = arena.allocate(headerBytes, CACHE_LINE_PAIR_BYTES);
    }

    void leave() {
        present = false;
    }

    @Override
    public String handle() {
        return handle;
    }

    @Override
    public MemorySegment header() {
        return header;
    }

    @Override
    public synchronized MemorySegment ring(long offset, long bytes) {
        return rings.computeIfAbsent(offset, _ -> arena.allocate(bytes, CACHE_LINE_PAIR_BYTES));
    }

    @Override
    public boolean isOwnerPresent() {
        return present;
    }

    @Override
    public boolean canReadOwner() {
        return false;
    }

    @Override
    public boolean readOwner(long address, MemorySegment into) {
        return false;
    }

    @Override
    public void park(long address, int expected, long timeoutNanos) {
        // A waker changes the word and then reads the field, so one of us sees the other.
        sleeper = Thread.currentThread();
        if ((int) INT.getVolatile(header, address - header.address()) == expected) {
            LockSupport.parkNanos(this, timeoutNanos);
        }
        sleeper = null;
    }

    @Override
    public void unpark(long address) {
        LockSupport.unpark(sleeper);
    }
}

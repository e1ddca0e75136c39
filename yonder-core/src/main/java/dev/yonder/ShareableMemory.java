package dev.yonder;

import dev.yonder.data.Op;
import dev.yonder.internal.memory.ShareableHeap;
import dev.yonder.internal.protocol.window.WindowSpec;
import java.lang.foreign.MemorySegment;

/**
 * Off-heap memory that a program allocates first and makes a window of later, and that is then as fast as an {@linkplain
 * Window#allocate allocated} window's: on a host, a put is a copy. It needs no job. Every method is thread-safe.
 *
 * {@snippet :
 * ShareableMemory shareable = new ShareableMemory();
 * MemorySegment cells = shareable.allocate(1024);
 * try (Window window = shareable.window(job, cells)) {
 *     window.putLong(0, 8L * job.rank(), 42);
 *     window.fence();
 * }
 * }
 */
public final class ShareableMemory {
    private final ShareableHeap heap = new ShareableHeap();

    /** Makes a source of memory, which holds none yet. */
    public ShareableMemory() {}

    /** {@return zeroed memory for any thread, aligned to 64 bytes, which is freed once it is unreachable} Never waits. */
    public MemorySegment allocate(long bytes) {
        if (bytes < 0) {
            throw new IllegalArgumentException("cannot allocate " + bytes + " bytes");
        }
        return heap.allocate(bytes);
    }

    /**
     * Makes a window of memory from {@link #allocate}, or of a slice of it. Collective; waits. Peers can reach the memory until
     * they too have closed the window. If any member gives other memory, the window is that of {@link Window#expose}.
     */
    public Window window(Team team, MemorySegment memory) {
        ShareableHeap.Origin origin = memory.isReadOnly() ? null : heap.originOf(memory);
        boolean shareable = origin != null || (memory.byteSize() == 0 && memory.isNative());
        return team.allReduceInt(Op.MIN, shareable ? 1 : 0) == 1
                ? Window.create(team, WindowSpec.adopting(memory, origin))
                : Window.expose(team, memory);
    }
}

package dev.yonder.internal.protocol.active;

import dev.yonder.internal.channel.HandlerThread;
import dev.yonder.internal.memory.Segments;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * The segments in which handlers see their payloads. They belong to an arena of the handler thread's, which is closed before
 * the memory is used again, so a payload that a handler keeps can never reach another message. Only that thread uses this.
 */
final class PayloadViews {
    private static final boolean MAY_REINTERPRET =
            PayloadViews.class.getModule().isNativeAccessEnabled();

    private @Nullable Arena arena;

    /** A segment over the whole address space in the arena's scope, from which the views are sliced. */
    private MemorySegment all = MemorySegment.NULL;

    /** A view of native memory, or a copy where the JVM allows no view. */
    MemorySegment of(MemorySegment memory, long offset, long bytes) {
        Arena open = arena != null ? arena : open();
        return MAY_REINTERPRET
                ? Segments.known(all).asSlice(memory.address() + offset, bytes)
                : open.allocate(bytes, 2 * Long.BYTES).copyFrom(memory.asSlice(offset, bytes));
    }

    @SuppressWarnings("restricted") // Reached only where native access is enabled.
    private Arena open() {
        Arena opened = Arena.ofConfined();
        all = MAY_REINTERPRET ? MemorySegment.NULL.reinterpret(Long.MAX_VALUE, opened, null) : all;
        arena = opened;
        ((HandlerThread) Thread.currentThread()).showPayloadsIn(opened.scope());
        return opened;
    }

    /** Makes every access through the views so far throw. */
    void revoke() {
        if (arena != null) {
            arena.close();
            arena = null;
        }
    }
}

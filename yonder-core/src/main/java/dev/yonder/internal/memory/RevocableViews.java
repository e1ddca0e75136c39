package dev.yonder.internal.memory;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The segments that a window or a buffer gives to the program. The memory itself outlives {@code close}. So with native
 * access the program gets views in a separate arena, and closing that arena makes later accesses throw. Guarded by the
 * engine lock.
 */
public final class RevocableViews {
    private final Map<Integer, MemorySegment> views = new HashMap<>();
    private @Nullable Arena arena;

    public static boolean arePossible() {
        return RevocableViews.class.getModule().isNativeAccessEnabled();
    }

    @SuppressWarnings("restricted") // Reached only where native access is enabled.
    public MemorySegment of(int number, MemorySegment memory) {
        if (!arePossible()) {
            return memory;
        }
        Arena own = arena != null ? arena : Arena.ofShared();
        arena = own;
        return views.computeIfAbsent(number, _ -> memory.reinterpret(own, null));
    }

    /** Invalidates the views. Gives false, with nothing changed, while a channel or a downcall is using one. */
    public boolean tryRevoke() {
        try {
            if (arena != null) {
                arena.close();
                arena = null;
            }
            return true;
        } catch (IllegalStateException inUse) {
            return false;
        }
    }
}

package dev.yonder.internal.protocol.window.access;

import static dev.yonder.internal.memory.Segments.known;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.yonder.internal.channel.HandlerThread;
import dev.yonder.internal.memory.Segments;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * The fast paths into a window's mapped parts. Callers hold the array of parts directly, because each extra load before
 * a part's address adds a fifth to the time of a small put. The array's index is the rank minus
 * {@link TargetTable#first}.
 */
public final class MappedParts {
    private MappedParts() {}

    /**
     * Puts 8 bytes of native memory, and returns false if this fast path does not apply. It is the only copy that is
     * inlined into the user's code. The copy is written out here because C2 would not inline a call in a program that
     * mostly puts other sizes.
     */
    public static boolean putWord(
            @Nullable MemorySegment[] parts,
            int index,
            long offset,
            MemorySegment source,
            long sourceOffset,
            long bytes) {
        MemorySegment part = find(parts, index, offset, Long.BYTES);
        if (part == null || bytes != Long.BYTES || !Segments.isKnown(source)) {
            return false;
        }
        known(part).set(JAVA_LONG_UNALIGNED, offset, known(source).get(JAVA_LONG_UNALIGNED, sourceOffset));
        return true;
    }

    public static boolean getWord(
            @Nullable MemorySegment[] parts,
            int index,
            long offset,
            MemorySegment result,
            long resultOffset,
            long bytes) {
        MemorySegment part = find(parts, index, offset, Long.BYTES);
        if (part == null || bytes != Long.BYTES || !Segments.isKnown(result)) {
            return false;
        }
        known(result).set(JAVA_LONG_UNALIGNED, resultOffset, known(part).get(JAVA_LONG_UNALIGNED, offset));
        orderLoads();
        return true;
    }

    /**
     * Call this after a get. The fence pairs with the writer's flush or signal, and stops the compiler from hoisting a
     * get out of a polling loop.
     */
    static void orderLoads() {
        VarHandle.acquireFence();
    }

    /** A member's mapped part, if the caller may use this range of it now; else null. */
    static @Nullable MemorySegment find(@Nullable MemorySegment[] parts, int index, long offset, long bytes) {
        MemorySegment part = index >= 0 && index < parts.length ? parts[index] : null;
        boolean fits = part != null && offset >= 0 && offset <= known(part).byteSize() - bytes;
        return fits && !HandlerThread.isCurrent() ? part : null;
    }
}

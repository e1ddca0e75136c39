package dev.yonder.internal.memory.reduce;

import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Computes {@code into[i] = left[i] op right[i]} for one operator and type, on segments of fixed classes. */
public interface Loop {
    /** Reduces as many leading bytes as this loop can, perhaps none, and returns their number. */
    long reduce(
            MemorySegment left,
            long leftOffset,
            MemorySegment right,
            long rightOffset,
            MemorySegment into,
            long intoOffset,
            long bytes);

    /** A family of loops. */
    interface Source {
        /** The loop for segments of these classes, or null if the operator has none. */
        @Nullable
        Loop find(Op op, DataType type, MemorySegment left, MemorySegment right, MemorySegment into);
    }
}

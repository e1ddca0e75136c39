package dev.yonder.internal.memory.reduce;

import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import java.lang.foreign.MemorySegment;

/** A way to compute {@code into[i] = left[i] op right[i]}, for arguments that {@link Reductions} has checked. */
public interface Loop {
    /** Reduces as many leading bytes as this loop can, perhaps none, and returns their number. */
    long reduce(
            Op op,
            DataType type,
            MemorySegment left,
            long leftOffset,
            MemorySegment right,
            long rightOffset,
            MemorySegment into,
            long intoOffset,
            long bytes);
}

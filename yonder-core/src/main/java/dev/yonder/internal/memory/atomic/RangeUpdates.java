package dev.yonder.internal.memory.atomic;

import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Turns both calls on ranges into one checked update. */
sealed interface RangeUpdates extends Atomics permits AdaptiveAtomics, StripedAtomics {
    /** Updates a checked range, and fetches its earlier values if there is a result. */
    void update(
            MemorySegment target,
            long offset,
            Op op,
            DataType type,
            MemorySegment source,
            long sourceOffset,
            @Nullable MemorySegment result,
            long resultOffset,
            long bytes);

    @Override
    default void accumulate(
            MemorySegment target,
            long offset,
            Op op,
            DataType type,
            MemorySegment source,
            long sourceOffset,
            long bytes) {
        ArgumentChecks.update(target, offset, op, type, source, sourceOffset, bytes);
        try {
            update(target, offset, op, type, source, sourceOffset, null, 0, bytes);
        } catch (StripeBusyException busy) {
            throw busy.inRange(offset, sourceOffset);
        }
    }

    @Override
    default void getAccumulate(
            MemorySegment target,
            long offset,
            Op op,
            DataType type,
            MemorySegment source,
            long sourceOffset,
            MemorySegment result,
            long resultOffset,
            long bytes) {
        ArgumentChecks.update(target, offset, op, type, source, sourceOffset, bytes);
        ArgumentChecks.result(op, source, sourceOffset, result, resultOffset, bytes);
        try {
            update(target, offset, op, type, source, sourceOffset, result, resultOffset, bytes);
        } catch (StripeBusyException busy) {
            throw busy.inRange(offset, sourceOffset);
        }
    }
}

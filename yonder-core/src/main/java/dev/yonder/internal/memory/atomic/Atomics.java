package dev.yonder.internal.memory.atomic;

import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import dev.yonder.internal.memory.reduce.Scalars;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * One mechanism for atomic updates of a target's native memory. Calls on one element of one type are atomic with each
 * other if all ranks use the same mechanism and lock words, and pass as {@code target} the same whole region: the
 * offset in it picks the lock.
 *
 * <p>Elements of the target must be aligned for their type. Sources and results may be any segments at any alignment,
 * and share no byte with the target's range. Scalars are bits as in {@link Scalars}. Bad arguments throw before
 * anything changes.
 */
public sealed interface Atomics permits AdaptiveAtomics, StripedAtomics {
    /** The CPU's atomics for single integers, and locks for ranges and all other types. */
    static Atomics adaptive(Stripes stripes) {
        return new AdaptiveAtomics(new StripedAtomics(stripes), new LockFreeLines(stripes));
    }

    /** Locks for every call, so that ranges use vector loops wherever they lie. */
    static Atomics striped(Stripes stripes) {
        return new StripedAtomics(stripes);
    }

    /** Whether an int or long at this offset may be updated by {@link CpuAtomics} directly. Once true, it stays true. */
    default boolean takesCpuAtomics(long offset) {
        return false;
    }

    /** The locks of the target's memory. */
    Stripes stripes();

    /** Whether every update of this type holds its stripe's lock, and no more than that. */
    boolean alwaysLocks(DataType type);

    /** Applies the operator to one number and returns its earlier bits. */
    long fetchAndOp(MemorySegment target, long offset, Op op, DataType type, long operand);

    /** Stores the replacement if one number has exactly the expected bits, and returns the bits that it had. */
    long compareAndExchange(MemorySegment target, long offset, DataType type, long expected, long replacement);

    /** Sets {@code target[i] = target[i] op source[i]}, each element atomically. {@code NO_OP} ignores the source. */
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

    /** As {@link #accumulate}, and stores the earlier values in a result that must not overlap the source. */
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

    /** The body of both calls on ranges, once the arguments are checked. Callers use those. */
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
}

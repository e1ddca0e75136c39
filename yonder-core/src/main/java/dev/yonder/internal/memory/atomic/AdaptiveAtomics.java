package dev.yonder.internal.memory.atomic;

import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import dev.yonder.internal.memory.Segments;
import dev.yonder.internal.memory.reduce.Reductions;
import dev.yonder.internal.memory.reduce.Scalars;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Updates single integers with the CPU's atomics, and ranges with vector loops under the stripes' locks. The two ways
 * are not atomic with each other, so each cache line uses only one, as {@link LockFreeLines} decides. Other types
 * always take the locks, because the CPU has no atomic arithmetic for them.
 */
record AdaptiveAtomics(StripedAtomics locked, LockFreeLines lines) implements Atomics {
    /** A range of up to this many elements uses the CPU's atomics, which then cost no more than a lock and a loop. */
    private static final long MOST_SINGLE_ELEMENTS = 8;

    private static boolean isInteger(DataType type) {
        return type == DataType.LONG || type == DataType.INT || type == DataType.SHORT || type == DataType.BYTE;
    }

    @Override
    public boolean takesCpuAtomics(long offset) {
        return lines.isLockFree(offset);
    }

    @Override
    public Stripes stripes() {
        return locked.stripes();
    }

    @Override
    public boolean alwaysLocks(DataType type) {
        return !isInteger(type);
    }

    /** A byte or short also needs the int that encloses it to be within the target. */
    private static boolean cpuReaches(MemorySegment target, long offset, DataType type) {
        return isInteger(type) && (type.bytes() >= Integer.BYTES || SubWords.isEnclosed(target, offset));
    }

    @Override
    public long fetchAndOp(MemorySegment target, long offset, Op op, DataType type, long operand) {
        if (!cpuReaches(target, offset, type)) {
            return locked.fetchAndOp(target, offset, op, type, operand);
        }
        type.require(op);
        ArgumentChecks.scalar(target, offset, type);
        if (lines.lockUnlessLockFree(offset)) {
            try {
                return StripedAtomics.fetchAndOpPlainly(target, offset, op, type, operand);
            } finally {
                locked.stripes().unlock(offset);
            }
        }
        return byCpu(target, offset, op, type, operand);
    }

    private static long byCpu(MemorySegment target, long offset, Op op, DataType type, long operand) {
        if (type == DataType.LONG) {
            return CpuAtomics.fetchAndOpLong(Segments.known(target), offset, op, operand);
        }
        return type == DataType.INT
                ? CpuAtomics.fetchAndOpInt(Segments.known(target), offset, op, (int) operand)
                : SubWords.fetchAndOp(target, offset, op, type, operand);
    }

    @Override
    public long compareAndExchange(MemorySegment target, long offset, DataType type, long expected, long replacement) {
        if (!cpuReaches(target, offset, type)) {
            return locked.compareAndExchange(target, offset, type, expected, replacement);
        }
        ArgumentChecks.scalar(target, offset, type);
        if (lines.lockUnlessLockFree(offset)) {
            try {
                return StripedAtomics.compareAndExchangePlainly(target, offset, type, expected, replacement);
            } finally {
                locked.stripes().unlock(offset);
            }
        }
        if (type == DataType.LONG) {
            return CpuAtomics.compareAndExchangeLong(target, offset, expected, replacement);
        }
        return type == DataType.INT
                ? CpuAtomics.compareAndExchangeInt(target, offset, (int) expected, (int) replacement)
                : SubWords.compareAndExchange(target, offset, type, expected, replacement);
    }

    @Override
    public void update(
            MemorySegment target,
            long offset,
            Op op,
            DataType type,
            MemorySegment source,
            long sourceOffset,
            @Nullable MemorySegment result,
            long resultOffset,
            long bytes) {
        if (!isInteger(type)) {
            locked.update(target, offset, op, type, source, sourceOffset, result, resultOffset, bytes);
            return;
        }
        boolean isShort = bytes <= MOST_SINGLE_ELEMENTS * type.bytes();
        for (long done = 0; done < bytes; ) {
            long start = offset + done;
            long piece = 0;
            if (!isShort && !lines.isLockFree(start)) {
                Reductions loops = Reductions.ofThread();
                piece = lines.lockRange(start, bytes - done, type.bytes());
                if (piece > 0) {
                    locked.updateAndUnlock(
                            loops,
                            target,
                            start,
                            op,
                            type,
                            source,
                            sourceOffset + done,
                            result,
                            resultOffset + done,
                            piece);
                }
            }
            if (piece == 0) {
                long operand = op == Op.NO_OP ? 0 : Scalars.get(source, sourceOffset + done, type);
                long earlier = fetchAndOp(target, start, op, type, operand);
                if (result != null) {
                    Scalars.set(result, resultOffset + done, type, earlier);
                }
                piece = type.bytes();
            }
            done += piece;
        }
    }
}

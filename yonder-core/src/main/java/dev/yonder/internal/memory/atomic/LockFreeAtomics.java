package dev.yonder.internal.memory.atomic;

import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import dev.yonder.internal.memory.reduce.Scalars;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * One CPU atomic for each element. Two kinds of element take the locks instead, and always do: complex numbers and
 * pairs, which are wider than their alignment, and a byte or short whose enclosing int is not all within the target.
 */
record LockFreeAtomics(StripedAtomics locked) implements Mechanism {
    @Override
    public long fetchAndOp(MemorySegment target, long offset, Op op, DataType type, long operand) {
        if (type == DataType.LONG || (type == DataType.DOUBLE && onlyMovesBits(op))) {
            return CpuAtomics.fetchAndOpLong(target, offset, op, operand);
        } else if (type == DataType.INT || (type == DataType.FLOAT && onlyMovesBits(op))) {
            return CpuAtomics.fetchAndOpInt(target, offset, op, (int) operand);
        } else if (type == DataType.DOUBLE) {
            return CpuAtomics.retryLong(target, offset, op, type, operand);
        } else if (type == DataType.FLOAT) {
            return CpuAtomics.retryInt(target, offset, op, type, (int) operand);
        }
        Checks.scalar(target, offset, type);
        return SubWords.isEnclosed(target, offset)
                ? SubWords.fetchAndOp(target, offset, op, type, operand)
                : locked.fetchAndOp(target, offset, op, type, operand);
    }

    private static boolean onlyMovesBits(Op op) {
        return op == Op.REPLACE || op == Op.NO_OP;
    }

    @Override
    public long compareAndExchange(MemorySegment target, long offset, DataType type, long expected, long replacement) {
        if (type == DataType.LONG || type == DataType.DOUBLE) {
            return CpuAtomics.compareAndExchangeLong(target, offset, expected, replacement);
        } else if (type == DataType.INT || type == DataType.FLOAT) {
            return CpuAtomics.compareAndExchangeInt(target, offset, (int) expected, (int) replacement);
        }
        Checks.scalar(target, offset, type);
        return SubWords.isEnclosed(target, offset)
                ? SubWords.compareAndExchange(target, offset, type, expected, replacement)
                : locked.compareAndExchange(target, offset, type, expected, replacement);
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
        if (!Scalars.isScalar(type)) {
            locked.update(target, offset, op, type, source, sourceOffset, result, resultOffset, bytes);
            return;
        }
        for (long i = 0; i < bytes; i += type.bytes()) {
            long operand = op == Op.NO_OP ? 0 : Scalars.get(source, sourceOffset + i, type);
            long earlier = fetchAndOp(target, offset + i, op, type, operand);
            if (result != null) {
                Scalars.set(result, resultOffset + i, type, earlier);
            }
        }
    }
}

package dev.yonder.internal.memory.atomic;

import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import dev.yonder.internal.memory.Segments;
import dev.yonder.internal.memory.reduce.Reductions;
import dev.yonder.internal.memory.reduce.Scalars;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Plain loads and stores under the lock of each stripe in turn. */
record StripedAtomics(Stripes stripes) implements Atomics {
    @Override
    public boolean alwaysLocks(DataType type) {
        return true;
    }

    @Override
    public long fetchAndOp(MemorySegment target, long offset, Op op, DataType type, long operand) {
        type.require(op);
        ArgumentChecks.scalar(target, offset, type);
        stripes.lock(offset);
        try {
            return fetchAndOpPlainly(target, offset, op, type, operand);
        } finally {
            stripes.unlock(offset);
        }
    }

    @Override
    public long compareAndExchange(MemorySegment target, long offset, DataType type, long expected, long replacement) {
        ArgumentChecks.scalar(target, offset, type);
        stripes.lock(offset);
        try {
            return compareAndExchangePlainly(target, offset, type, expected, replacement);
        } finally {
            stripes.unlock(offset);
        }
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
        // Loads wait for the lock's atomic instruction, so the look-up is cheaper before it.
        Reductions loops = Reductions.ofThread();
        for (long done = 0; done < bytes; ) {
            long start = offset + done;
            long piece = Math.min(bytes - done, Stripes.bytesInStripe(start, type.bytes()));
            stripes.lock(start);
            updateAndUnlock(
                    loops, target, start, op, type, source, sourceOffset + done, result, resultOffset + done, piece);
            done += piece;
        }
    }

    static long fetchAndOpPlainly(MemorySegment target, long offset, Op op, DataType type, long operand) {
        long earlier = Scalars.get(Segments.known(target), offset, type);
        if (op != Op.NO_OP) {
            Scalars.set(Segments.known(target), offset, type, Scalars.combine(op, type, earlier, operand));
        }
        return earlier;
    }

    static long compareAndExchangePlainly(
            MemorySegment target, long offset, DataType type, long expected, long replacement) {
        long found = Scalars.get(Segments.known(target), offset, type);
        if (found == Scalars.narrow(type, expected)) {
            Scalars.set(Segments.known(target), offset, type, replacement);
        }
        return found;
    }

    /** Updates a range of a stripe that the caller has locked, and unlocks it however that ends. */
    void updateAndUnlock(
            Reductions loops,
            MemorySegment target,
            long offset,
            Op op,
            DataType type,
            MemorySegment source,
            long sourceOffset,
            @Nullable MemorySegment result,
            long resultOffset,
            long bytes) {
        try {
            if (result != null) {
                Segments.copyApart(target, offset, result, resultOffset, bytes);
            }
            if (op == Op.REPLACE) {
                Segments.copyApart(source, sourceOffset, target, offset, bytes);
            } else if (op != Op.NO_OP) {
                loops.compute(op, type, target, offset, source, sourceOffset, target, offset, bytes);
            }
        } finally {
            stripes.unlock(offset);
        }
    }
}

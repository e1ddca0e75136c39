package dev.yonder.internal.memory.atomic;

import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import dev.yonder.internal.memory.reduce.Reductions;
import dev.yonder.internal.memory.reduce.Scalars;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Plain loads and stores under the lock of each stripe in turn. */
record StripedAtomics(Stripes stripes) implements Mechanism {
    @Override
    public long fetchAndOp(MemorySegment target, long offset, Op op, DataType type, long operand) {
        type.require(op);
        Checks.scalar(target, offset, type);
        stripes.lock(offset);
        try {
            long earlier = Scalars.get(target, offset, type);
            if (op != Op.NO_OP) {
                Scalars.set(target, offset, type, Scalars.combine(op, type, earlier, operand));
            }
            return earlier;
        } finally {
            stripes.unlock(offset);
        }
    }

    @Override
    public long compareAndExchange(MemorySegment target, long offset, DataType type, long expected, long replacement) {
        Checks.scalar(target, offset, type);
        stripes.lock(offset);
        try {
            long found = Scalars.get(target, offset, type);
            if (found == Scalars.narrow(type, expected)) {
                Scalars.set(target, offset, type, replacement);
            }
            return found;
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
        for (long done = 0; done < bytes; ) {
            long start = offset + done;
            long piece = Math.min(bytes - done, Stripes.bytesInStripe(start, type.bytes()));
            stripes.lock(start);
            try {
                if (result != null) {
                    MemorySegment.copy(target, start, result, resultOffset + done, piece);
                }
                if (op != Op.NO_OP) {
                    Reductions.reduce(op, type, target, start, source, sourceOffset + done, target, start, piece);
                }
            } finally {
                stripes.unlock(start);
            }
            done += piece;
        }
    }
}

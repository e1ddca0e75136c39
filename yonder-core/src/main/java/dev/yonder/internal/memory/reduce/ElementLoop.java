package dev.yonder.internal.memory.reduce;

import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import java.lang.foreign.MemorySegment;

/** Reduces one element at a time, with any operator that computes something. It always finishes the range. */
final class ElementLoop implements Loop {
    @Override
    public long reduce(
            Op op,
            DataType type,
            MemorySegment left,
            long leftOffset,
            MemorySegment right,
            long rightOffset,
            MemorySegment into,
            long intoOffset,
            long bytes) {
        if (Scalars.isScalar(type)) {
            for (long i = 0; i < bytes; i += type.bytes()) {
                long one = Scalars.get(left, leftOffset + i, type);
                long other = Scalars.get(right, rightOffset + i, type);
                Scalars.set(into, intoOffset + i, type, Scalars.apply(op, type, one, other));
            }
        } else {
            for (long i = 0; i < bytes; i += type.bytes()) {
                Composites.reduce(op, type, left, leftOffset + i, right, rightOffset + i, into, intoOffset + i);
            }
        }
        return bytes;
    }
}

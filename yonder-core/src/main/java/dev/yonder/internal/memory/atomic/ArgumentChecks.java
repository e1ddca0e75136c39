package dev.yonder.internal.memory.atomic;

import dev.yonder.data.DataType;
import dev.yonder.data.Layout;
import dev.yonder.data.Op;
import dev.yonder.internal.memory.reduce.Scalars;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Objects;

/** The argument checks of {@link Atomics}, so that both mechanisms refuse the same calls, before any change. */
final class ArgumentChecks {
    private ArgumentChecks() {}

    static void scalar(MemorySegment target, long offset, DataType type) {
        Scalars.requireScalar(type);
        target(target, offset, type, type.bytes());
    }

    static void update(
            MemorySegment target,
            long offset,
            Op op,
            DataType type,
            MemorySegment source,
            long sourceOffset,
            long bytes) {
        source(op, type, source, sourceOffset, bytes);
        target(target, offset, type, bytes);
    }

    static void runs(MemorySegment target, long origin, Layout layout, long position, DataType type) {
        layout.requireWithin(origin, target.byteSize());
        type.elementsIn(position);
        if (layout.type().orElse(null) != type || !layout.isAlignedAt(target.address() + origin)) {
            throw new IllegalArgumentException(
                    layout + " at offset " + origin + " does not hold aligned elements of " + type);
        }
    }

    static void source(Op op, DataType type, MemorySegment source, long sourceOffset, long bytes) {
        type.require(op);
        type.elementsIn(bytes);
        if (op != Op.NO_OP) {
            Objects.checkFromIndexSize(sourceOffset, bytes, source.byteSize());
        }
    }

    static void result(
            Op op, MemorySegment source, long sourceOffset, MemorySegment result, long resultOffset, long bytes) {
        Objects.checkFromIndexSize(resultOffset, bytes, result.byteSize());
        long distance = (source.address() + sourceOffset) - (result.address() + resultOffset);
        if (op != Op.NO_OP
                && Math.abs(distance) < bytes
                && source.asOverlappingSlice(result).isPresent()) {
            throw new IllegalArgumentException(
                    "the source and the result overlap: " + bytes + " bytes each, " + Math.abs(distance) + " apart");
        }
        if (bytes > 0) {
            // A result that is read-only, closed or another thread's must fail now, not after the first update.
            result.set(ValueLayout.JAVA_BYTE, resultOffset, result.get(ValueLayout.JAVA_BYTE, resultOffset));
        }
    }

    private static void target(MemorySegment target, long offset, DataType type, long bytes) {
        Objects.checkFromIndexSize(offset, bytes, target.byteSize());
        if (((target.address() + offset) & (type.alignment() - 1)) != 0) {
            throw new IllegalArgumentException("offset " + offset + " is not aligned to the " + type.alignment()
                    + " bytes that " + type + " needs");
        }
    }
}

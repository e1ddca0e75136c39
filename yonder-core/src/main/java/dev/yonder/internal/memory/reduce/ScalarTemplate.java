package dev.yonder.internal.memory.reduce;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;

/** The loop for long ranges of numbers that no vector loop takes. It runs only as {@link SpecialisedLoops} copies. */
final class ScalarTemplate implements Loop {
    private static final Specialisation THIS = Specialisation.of(MethodHandles.lookup());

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
        MemorySegment lefts = THIS.left().cast(left);
        MemorySegment rights = THIS.right().cast(right);
        MemorySegment results = THIS.into().cast(into);
        for (long i = 0; i < bytes; i += THIS.width()) {
            long one = get(lefts, leftOffset + i);
            long other = get(rights, rightOffset + i);
            set(results, intoOffset + i, Scalars.apply(THIS.op(), THIS.type(), one, other));
        }
        return bytes;
    }

    // Not those of Scalars: code that all copies share is compiled too large to be inlined here.
    private static long get(MemorySegment segment, long offset) {
        if (THIS.width() >= Integer.BYTES) {
            return THIS.width() == Long.BYTES
                    ? segment.get(JAVA_LONG_UNALIGNED, offset)
                    : segment.get(JAVA_INT_UNALIGNED, offset);
        }
        return THIS.width() == Short.BYTES ? segment.get(JAVA_SHORT_UNALIGNED, offset) : segment.get(JAVA_BYTE, offset);
    }

    private static void set(MemorySegment segment, long offset, long bits) {
        if (THIS.width() == Long.BYTES) {
            segment.set(JAVA_LONG_UNALIGNED, offset, bits);
        } else if (THIS.width() == Integer.BYTES) {
            segment.set(JAVA_INT_UNALIGNED, offset, (int) bits);
        } else if (THIS.width() == Short.BYTES) {
            segment.set(JAVA_SHORT_UNALIGNED, offset, (short) bits);
        } else {
            segment.set(JAVA_BYTE, offset, (byte) bits);
        }
    }
}

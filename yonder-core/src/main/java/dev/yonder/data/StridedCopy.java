package dev.yonder.data;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;

/** The innermost loops of a layout copy: equal blocks at equal distances. */
final class StridedCopy {
    private StridedCopy() {}

    static void copy(
            MemorySegment source,
            long from,
            long fromStep,
            MemorySegment into,
            long to,
            long toStep,
            long block,
            long blocks) {
        if (block == Long.BYTES) {
            longs(source, from, fromStep, into, to, toStep, blocks);
        } else if (block == Integer.BYTES) {
            ints(source, from, fromStep, into, to, toStep, blocks);
        } else {
            for (long i = 0; i < blocks; i++) {
                MemorySegment.copy(source, from + i * fromStep, into, to + i * toStep, block);
            }
        }
    }

    private static void longs(
            MemorySegment source, long from, long fromStep, MemorySegment into, long to, long toStep, long blocks) {
        for (long i = 0; i < blocks; i++, from += fromStep, to += toStep) {
            into.set(JAVA_LONG_UNALIGNED, to, source.get(JAVA_LONG_UNALIGNED, from));
        }
    }

    private static void ints(
            MemorySegment source, long from, long fromStep, MemorySegment into, long to, long toStep, long blocks) {
        for (long i = 0; i < blocks; i++, from += fromStep, to += toStep) {
            into.set(JAVA_INT_UNALIGNED, to, source.get(JAVA_INT_UNALIGNED, from));
        }
    }
}

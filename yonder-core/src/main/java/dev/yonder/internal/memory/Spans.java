package dev.yonder.internal.memory;

import java.lang.foreign.MemorySegment;

/**
 * A span is a segment taken apart into three values: its {@link #base}, its address and its size.
 *
 * <p>Callers wrap their arrays in a new segment for every call. The JIT compiler removes that allocation only if the segment
 * never leaves the inlined code. So a call's first method is small and passes on a span, and a segment is made again only
 * where the library needs one.
 */
public final class Spans {
    /** Only {@link UnsafeMemory} can copy an array of any type without a segment. */
    private static final boolean UNWRAPS = RawMemory.UNSAFE_IS_EXPORTED && UnsafeMemory.KNOWS_ARRAYS;

    private Spans() {}

    /**
     * The segment's array, or else the segment itself. An array needs no checks, since every thread may read and write it
     * and nothing frees it. A read-only segment does not show its array.
     */
    public static Object base(MemorySegment segment) {
        return UNWRAPS ? segment.heapBase().orElse(segment) : segment;
    }

    public static boolean isArray(Object base) {
        return base.getClass().isArray();
    }

    public static MemorySegment segment(Object base, long address, long bytes) {
        return isArray(base) ? Segments.ofArray(base).asSlice(address, bytes) : (MemorySegment) base;
    }

    /** As {@link Loan#checkReadable}. */
    public static void checkReadable(Object base) {
        if (!isArray(base)) {
            Loan.checkReadable((MemorySegment) base);
        }
    }

    /** As {@link Loan#checkWritable}. */
    public static void checkWritable(Object base) {
        if (!isArray(base)) {
            Loan.checkWritable((MemorySegment) base);
        }
    }

    /** Whether an async call can keep the memory without a look at its arena or its owner. */
    public static boolean isFreeToBorrow(Object base) {
        return isArray(base) && !(Thread.currentThread() instanceof LentToThread);
    }
}

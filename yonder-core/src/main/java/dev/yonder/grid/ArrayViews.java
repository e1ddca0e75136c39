package dev.yonder.grid;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Caches the segments of the last few arrays, so that a program that alternates between them allocates nothing. */
final class ArrayViews {
    /** Enough for the stages of a Runge-Kutta step. */
    private static final int CAPACITY = 8;

    private final @Nullable Object[] arrays = new Object[CAPACITY];
    private final MemorySegment[] views = new MemorySegment[CAPACITY];
    private int oldest;

    @SuppressWarnings("ReferenceEquality") // It is the same array that is looked for, not an equal one.
    MemorySegment of(Object array) {
        for (int i = 0; i < CAPACITY; i++) {
            if (arrays[i] == array) {
                return views[i];
            }
        }
        MemorySegment view = wrap(array);
        arrays[oldest] = array;
        views[oldest] = view;
        oldest = (oldest + 1) % CAPACITY;
        return view;
    }

    private static MemorySegment wrap(Object array) {
        return switch (array) {
            case byte[] values -> MemorySegment.ofArray(values);
            case char[] values -> MemorySegment.ofArray(values);
            case short[] values -> MemorySegment.ofArray(values);
            case int[] values -> MemorySegment.ofArray(values);
            case long[] values -> MemorySegment.ofArray(values);
            case float[] values -> MemorySegment.ofArray(values);
            default -> MemorySegment.ofArray((double[]) array);
        };
    }
}

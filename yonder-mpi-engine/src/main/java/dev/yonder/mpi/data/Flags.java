package dev.yonder.mpi.data;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.yonder.data.Layout;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** The booleans of an array from an index on. They have no view as memory, so they are copied to and from bytes. */
final class Flags {
    private final boolean[] array;
    private final int first;

    Flags(boolean[] array, int first) {
        this.array = array;
        this.first = first;
    }

    MemorySegment copy(int count) {
        byte[] bytes = new byte[count];
        for (int i = 0; i < count; i++) {
            bytes[i] = (byte) (array[first + i] ? 1 : 0);
        }
        return MemorySegment.ofArray(bytes);
    }

    /** Copies back so many of the bytes that a layout selects in the copy, or that follow the origin if there is none. */
    void store(MemorySegment copy, long origin, @Nullable Layout layout, long length) {
        if (layout == null) {
            store(copy, origin, length);
        } else {
            layout.forEachRun(0, length, (start, _, run) -> store(copy, origin + start, run));
        }
    }

    private void store(MemorySegment copy, long start, long length) {
        for (int i = (int) start; i < start + length; i++) {
            array[first + i] = copy.get(JAVA_BYTE, i) != 0;
        }
    }
}

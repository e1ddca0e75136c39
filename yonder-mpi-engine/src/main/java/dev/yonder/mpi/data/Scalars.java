package dev.yonder.mpi.data;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import dev.yonder.data.DataType;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** One element of a buffer, at an offset in bytes, as sign-extended bits. */
public final class Scalars {
    private Scalars() {}

    public static MemorySegment place(@Nullable Object buffer, long offset, DataType type) {
        MemorySegment memory = Buffers.memoryOf(buffer);
        Buffers.requireRoom(memory.byteSize(), offset, offset + type.bytes());
        return memory;
    }

    public static long read(@Nullable Object buffer, long offset, DataType type) {
        MemorySegment memory = place(buffer, offset, type);
        return switch (type.bytes()) {
            case Long.BYTES -> memory.get(JAVA_LONG_UNALIGNED, offset);
            case Integer.BYTES -> memory.get(JAVA_INT_UNALIGNED, offset);
            case Short.BYTES -> memory.get(JAVA_SHORT_UNALIGNED, offset);
            default -> memory.get(JAVA_BYTE, offset);
        };
    }

    public static void write(MemorySegment memory, long offset, DataType type, long bits) {
        switch (type.bytes()) {
            case Long.BYTES -> memory.set(JAVA_LONG_UNALIGNED, offset, bits);
            case Integer.BYTES -> memory.set(JAVA_INT_UNALIGNED, offset, (int) bits);
            case Short.BYTES -> memory.set(JAVA_SHORT_UNALIGNED, offset, (short) bits);
            default -> memory.set(JAVA_BYTE, offset, (byte) bits);
        }
    }
}

package mpi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import dev.yonder.data.DataType;
import java.lang.foreign.MemorySegment;

/** The first element of a buffer, as sign-extended bits. */
final class Scalars {
    private Scalars() {}

    static MemorySegment place(Object buffer, DataType type) {
        MemorySegment memory = Buffers.memoryOf(buffer);
        Buffers.requireRoom(memory, 0, type.bytes());
        return memory;
    }

    static long read(Object buffer, DataType type) {
        MemorySegment memory = place(buffer, type);
        return switch (type.bytes()) {
            case Long.BYTES -> memory.get(JAVA_LONG_UNALIGNED, 0);
            case Integer.BYTES -> memory.get(JAVA_INT_UNALIGNED, 0);
            case Short.BYTES -> memory.get(JAVA_SHORT_UNALIGNED, 0);
            default -> memory.get(JAVA_BYTE, 0);
        };
    }

    static void write(MemorySegment memory, DataType type, long bits) {
        switch (type.bytes()) {
            case Long.BYTES -> memory.set(JAVA_LONG_UNALIGNED, 0, bits);
            case Integer.BYTES -> memory.set(JAVA_INT_UNALIGNED, 0, (int) bits);
            case Short.BYTES -> memory.set(JAVA_SHORT_UNALIGNED, 0, (short) bits);
            default -> memory.set(JAVA_BYTE, 0, (byte) bits);
        }
    }
}

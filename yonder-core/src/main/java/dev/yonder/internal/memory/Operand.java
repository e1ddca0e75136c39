package dev.yonder.internal.memory;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A segment whose base and address are looked up once, for many copies. A copy between arrays and the library's own
 * memory is then a few instructions. Other memory goes through the JDK's copy, which costs the JIT compiler kilobytes
 * of code wherever it is inlined. The object is reused, by one thread at a time.
 */
public final class Operand {
    private MemorySegment segment = MemorySegment.NULL;
    private @Nullable Object array;
    private long address;

    /** The segment's size if it is writable and cannot be freed, so that unchecked copies are safe. Otherwise 0. */
    private long steadyBytes;

    /** Points this operand at a caller's memory. */
    public Operand set(MemorySegment memory) {
        // A read-only segment does not show its array, and so meets the JDK's checks.
        Object base = RawMemory.UNSAFE_IS_EXPORTED ? memory.heapBase().orElse(null) : null;
        segment = memory;
        array = base;
        steadyBytes = 0;
        if (base != null && UnsafeMemory.KNOWS_ARRAYS) {
            address = UnsafeMemory.base(base) + memory.address();
            steadyBytes = memory.byteSize();
        }
        return this;
    }

    /** Points this operand at writable memory that the caller keeps allocated for as long as it copies. */
    public Operand setOwn(MemorySegment memory) {
        set(memory);
        if (RawMemory.UNSAFE_IS_EXPORTED && memory.isNative()) {
            address = memory.address();
            steadyBytes = memory.byteSize();
        }
        return this;
    }

    /** Lets go of the memory. */
    public void clear() {
        segment = MemorySegment.NULL;
        array = null;
        steadyBytes = 0;
    }

    public MemorySegment segment() {
        return segment;
    }

    /** Copies, and throws, as {@link MemorySegment#copy} does. */
    public void copyTo(long offset, Operand into, long intoOffset, long bytes) {
        if ((offset | intoOffset | (bytes - 1)) >= 0
                && offset <= steadyBytes - bytes
                && intoOffset <= into.steadyBytes - bytes) {
            assert segment.scope().isAlive() && into.segment.scope().isAlive();
            UnsafeMemory.copy(array, address + offset, into.array, into.address + intoOffset, bytes);
        } else {
            Segments.copyApart(segment, offset, into.segment, intoOffset, bytes);
        }
    }
}

package dev.yonder.internal.memory;

import java.lang.foreign.MemorySegment;

/**
 * All of the process's memory as one constant segment, whose offsets are addresses. An access compiles to the bare
 * instruction, where one to an ordinary segment takes a dozen. Nothing is checked: the caller must know that the range is
 * the library's own and cannot be freed meanwhile. Use this class only where native access is enabled.
 */
public final class AddressSpace {
    @SuppressWarnings("restricted")
    public static final MemorySegment ALL = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

    private AddressSpace() {}
}

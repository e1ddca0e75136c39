package dev.yonder.internal.protocol.window.part;

import java.lang.foreign.MemorySegment;

/** Access to the elements that a {@link Place} selects. A position counts bytes of the place's packed form. */
public interface Elements {
    /** The address in this process of an offset in the window. */
    long address(long offset);

    /** Copies a range of the place's packed form out. */
    void read(Place place, long position, MemorySegment packed, long packedOffset, long bytes);

    /** Copies a range of the place's packed form in. */
    void write(Place place, long position, MemorySegment packed, long packedOffset, long bytes);

    /** Applies an operator to a range of the place's packed form. */
    void update(Place place, long position, long bytes, Part.Update update);
}

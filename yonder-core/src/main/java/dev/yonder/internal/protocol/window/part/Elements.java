package dev.yonder.internal.protocol.window.part;

import java.lang.foreign.MemorySegment;

/** Memory that holds the elements of a place. */
public interface Elements {
    /** Copies a range of the place's packed form out. */
    void read(Place place, long position, MemorySegment packed, long packedOffset, long bytes);

    /** Copies a range of the place's packed form in. */
    void write(Place place, long position, MemorySegment packed, long packedOffset, long bytes);

    /** Applies an operator to a range of the place's packed form. */
    void update(Place place, long position, long bytes, Part.Update update);
}

package dev.yonder.internal.protocol.window.part;

import dev.yonder.data.Layout;
import dev.yonder.internal.memory.Segments;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/** The origin's side of a transfer: its source or its result. */
public record Buffer(MemorySegment memory, Place place) {
    public static Buffer of(MemorySegment memory) {
        return new Buffer(memory, Place.range(0, memory.byteSize()));
    }

    public static Buffer of(MemorySegment memory, long offset, long bytes) {
        Objects.checkFromIndexSize(offset, bytes, memory.byteSize());
        return new Buffer(memory, Place.range(offset, bytes));
    }

    public static Buffer of(MemorySegment memory, long offset, Layout layout) {
        layout.requireWithin(offset, memory.byteSize());
        return new Buffer(memory, Place.of(offset, layout));
    }

    public boolean hasGaps() {
        return place.layout() != null;
    }

    /** Whether some of the buffer, gaps included, lies in a range of addresses. */
    boolean reaches(long address, long bytes) {
        return Segments.reaches(memory, place.start(), place.span(), address, bytes);
    }

    /** The memory of a buffer that has no gaps. */
    public MemorySegment slice() {
        return memory.asSlice(place.offset(), place.bytes());
    }

    public void pack(long position, MemorySegment packed, long packedOffset, long bytes) {
        place.pack(memory, 0, position, packed, packedOffset, bytes);
    }

    public void unpack(long position, MemorySegment packed, long packedOffset, long bytes) {
        place.unpack(memory, 0, position, packed, packedOffset, bytes);
    }
}

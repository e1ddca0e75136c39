package dev.yonder.internal.protocol.window.part;

import dev.yonder.data.Layout;
import dev.yonder.internal.memory.Segments;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * The location of a transfer's elements: a contiguous range, or a layout that has gaps.
 *
 * @param offset the start of the range, or the layout's origin
 * @param bytes the size of the packed form
 */
public record Place(long offset, @Nullable Layout layout, long bytes) {
    public static Place range(long offset, long bytes) {
        return new Place(offset, null, bytes);
    }

    public static Place of(long offset, Layout layout) {
        if (layout.bytes() == 0) {
            return range(0, 0);
        }
        return layout.isContiguous()
                ? range(offset + layout.lowestByte(), layout.bytes())
                : new Place(offset, layout, layout.bytes());
    }

    /** The offset of the lowest byte. */
    public long start() {
        return layout == null ? offset : offset + layout.lowestByte();
    }

    /** The bytes from the lowest to the highest, gaps included. */
    public long span() {
        return layout == null ? bytes : layout.highestByte() - layout.lowestByte() + 1;
    }

    /** Packs a range of the elements. {@code base} is the window offset of the first byte of {@code memory}. */
    void pack(MemorySegment memory, long base, long position, MemorySegment packed, long packedOffset, long count) {
        if (layout == null) {
            Segments.copyApart(memory, offset - base + position, packed, packedOffset, count);
        } else {
            layout.pack(memory, offset - base, position, packed, packedOffset, count);
        }
    }

    /** The reverse of {@link #pack}. */
    void unpack(MemorySegment memory, long base, long position, MemorySegment packed, long packedOffset, long count) {
        if (layout == null) {
            Segments.copyApart(packed, packedOffset, memory, offset - base + position, count);
        } else {
            layout.unpack(memory, offset - base, position, packed, packedOffset, count);
        }
    }
}

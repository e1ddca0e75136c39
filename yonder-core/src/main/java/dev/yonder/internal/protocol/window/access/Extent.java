package dev.yonder.internal.protocol.window.access;

import dev.yonder.data.DataType;
import dev.yonder.data.Layout;
import dev.yonder.internal.protocol.window.part.Part;
import dev.yonder.internal.protocol.window.part.Place;

/**
 * What every member knows of one member's memory, so that a call can be checked at its origin.
 *
 * @param bytes its size, or {@link #DYNAMIC}
 * @param skew the low bits of its address, which decide the alignment of an offset
 */
public record Extent(long bytes, long skew) {
    /** Only the owner knows what is attached, and an offset is an address. */
    public static final long DYNAMIC = -1;

    void checkRange(int rank, long offset, long count) {
        if (bytes == DYNAMIC) {
            if (offset < 0 || count < 0 || offset > Long.MAX_VALUE - count) {
                throw new IndexOutOfBoundsException(count + " bytes at address " + offset + " cannot be attached");
            }
        } else if (offset < 0 || count < 0 || offset > bytes - count) {
            throw Part.outside(rank, offset, count, bytes);
        }
    }

    void checkNumber(int rank, long offset, DataType type) {
        checkRange(rank, offset, type.bytes());
        checkAligned(rank, offset, type);
    }

    void checkAligned(int rank, Place place, DataType type) {
        Layout layout = place.layout();
        if (layout == null) {
            checkAligned(rank, place.offset(), type);
        } else if (!layout.isAlignedAt(skew + place.offset())) {
            throw misaligned(rank, layout + " at offset " + place.offset(), type);
        }
    }

    void checkAligned(int rank, long offset, DataType type) {
        if (((skew + offset) & (type.alignment() - 1)) != 0) {
            throw misaligned(rank, "offset " + offset, type);
        }
    }

    private IllegalArgumentException misaligned(int rank, String what, DataType type) {
        long excess = skew % type.alignment();
        return new IllegalArgumentException(what + " is not aligned to the " + type.alignment()
                + " bytes that an atomic " + type + " needs"
                + (excess == 0 ? "" : "; rank " + rank + "'s part starts " + excess + " bytes past such a boundary"));
    }
}

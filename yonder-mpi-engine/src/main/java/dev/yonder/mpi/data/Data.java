package dev.yonder.mpi.data;

import dev.yonder.mpi.error.ErrorClass;
import dev.yonder.mpi.error.Misuse;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A buffer argument with its count and datatype, not yet checked, since many calls ignore one on some ranks. As {@link Parts},
 * it is the first of equal blocks that follow each other.
 *
 * @param origin where the first item starts, in bytes
 */
public record Data(@Nullable Object buffer, long origin, long count, ItemType type) implements Parts {
    public static final Data NONE = new Data(null, 0, 0, ItemType.BYTE);

    /** Gives the items, which the buffer must hold. */
    public Items items() {
        return Items.of(buffer, origin, count, type);
    }

    /**
     * Gives the items that a message of unknown length may fill. Programs name counts above their buffers' and receive less,
     * so the items that the buffer lacks are left out, and only a message that needs them fails.
     */
    public Items room() {
        return Items.within(buffer, origin, count, type);
    }

    @Override
    public Data part(int index) {
        return after(Items.checkedCount(count) * index, count);
    }

    /** Gives so many items, after skipping some. */
    public Data after(long skipped, long items) {
        return new Data(buffer, origin + type.extents(skipped), items, type);
    }

    /** Gives so many blocks as one. */
    public Data times(int blocks) {
        return new Data(buffer, origin, Items.checkedCount(count) * blocks, type);
    }

    /** Writes the items into an array with no gaps, from a position on, and gives the position after them. */
    public int pack(byte[] packed, int position) {
        Items items = items();
        int end = packedEnd(packed, position, items);
        items.pack(MemorySegment.ofArray(packed), position);
        return end;
    }

    /** Reads what {@link #pack} wrote, and gives the position after it. */
    public int unpack(byte[] packed, int position) {
        Items items = items();
        int end = packedEnd(packed, position, items);
        items.unpack(MemorySegment.ofArray(packed), position, items.bytes());
        return end;
    }

    /** Gives the bytes that {@link #pack} writes. */
    public int packedBytes() {
        return Math.toIntExact(Math.multiplyExact(
                Items.checkedCount(count), type.map().layout().bytes()));
    }

    private static int packedEnd(byte[] packed, int position, Items items) {
        if (position < 0 || items.bytes() > packed.length - position) {
            throw new Misuse(
                    position < 0 ? ErrorClass.ARG : ErrorClass.TRUNCATE,
                    items.bytes() + " packed bytes at position " + position + " do not fit an array of "
                            + packed.length);
        }
        return position + (int) items.bytes();
    }
}

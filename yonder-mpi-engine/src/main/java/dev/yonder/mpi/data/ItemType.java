package dev.yonder.mpi.data;

import dev.yonder.data.Layout;
import dev.yonder.mpi.error.Checks;
import dev.yonder.mpi.error.ErrorClass;
import org.jspecify.annotations.Nullable;

/** A datatype as one call sees it. It is immutable, so freeing a datatype affects no call that has been given it. */
public final class ItemType {
    public static final ItemType NULL = new ItemType(null, null, false);
    public static final ItemType BYTE = of(Predefined.BYTE);

    private final @Nullable TypeMap map;
    private final @Nullable Predefined predefined;
    private final boolean committed;
    private final long denseBytes;
    private final ItemType cells;

    private ItemType(@Nullable TypeMap map, @Nullable Predefined predefined, boolean committed) {
        this.map = map;
        this.predefined = predefined;
        this.committed = committed;
        denseBytes =
                map != null && committed && isDense(map.layout()) ? map.layout().bytes() : -1;
        cells = map != null && map.hasPadding() ? new ItemType(map.padded(), predefined, committed) : this;
    }

    public static ItemType of(Predefined predefined) {
        return new ItemType(TypeMap.of(predefined), predefined, true);
    }

    /** Makes a type that is not yet ready for communication. */
    public static ItemType derived(TypeMap map) {
        return new ItemType(map, null, false);
    }

    private static boolean isDense(Layout item) {
        return item.isContiguous() && item.lowestByte() == 0 && item.extent() == item.bytes();
    }

    public ItemType commit() {
        return committed ? this : new ItemType(map(), predefined, true);
    }

    public boolean isCommitted() {
        return committed;
    }

    public boolean isNull() {
        return map == null;
    }

    public TypeMap map() {
        return Checks.present(map, ErrorClass.TYPE, "the datatype is null or was freed");
    }

    public TypeMap committedMap() {
        TypeMap known = map();
        Checks.require(committed, ErrorClass.TYPE, "the datatype has not been committed");
        return known;
    }

    /** Gives the size of one item if the type is ready for use and its items lie in memory as they travel; else -1. */
    public long denseBytes() {
        return denseBytes;
    }

    public @Nullable Predefined predefined() {
        return predefined;
    }

    /** Gives the type of the whole elements that a predefined operator works on, which for pairs include the padding. */
    public ItemType cells() {
        return cells;
    }

    /** Gives the bytes from the start of one item to that of the item so many later. */
    public long extents(long count) {
        return Math.multiplyExact(
                count, denseBytes >= 0 ? denseBytes : map().layout().extent());
    }

    /** Counts the items in a message, or gives a negative number if it ends within one. */
    public long itemsIn(long bytes) {
        long itemBytes = map().layout().bytes();
        if (itemBytes == 0) {
            return 0;
        }
        return bytes % itemBytes == 0 ? bytes / itemBytes : -1;
    }
}

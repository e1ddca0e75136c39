package mpi;

import dev.yonder.data.Layout;
import java.lang.foreign.MemorySegment;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * So many items of a datatype in a program's buffer, for one call. They travel in packed form: straight from and to the
 * buffer if they lie there so, and else through a copy.
 */
final class Items {
    static final Items NONE = new Items(MemorySegment.NULL, null, 0, null, 0);

    private final MemorySegment memory;
    /** The array of which the memory is a copy. */
    private final boolean @Nullable [] flags;

    private final long origin;
    /** Null if the items are one run of bytes from the origin. */
    private final @Nullable Layout layout;

    private final long bytes;
    private @Nullable MemorySegment staged;

    private Items(MemorySegment memory, @Nullable Object buffer, long origin, @Nullable Layout layout, long bytes) {
        this.memory = memory;
        this.flags = buffer instanceof boolean[] array ? array : null;
        this.origin = bytes == 0 ? 0 : origin;
        this.layout = bytes == 0 ? null : layout;
        this.bytes = bytes;
        if (bytes > 0) {
            Buffers.requireRoom(
                    memory,
                    origin + (layout == null ? 0 : layout.lowestByte()),
                    origin + (layout == null ? bytes : layout.highestByte() + 1));
        }
    }

    static Items of(@Nullable Object buffer, long count, Datatype type) {
        return at(Buffers.memoryOf(buffer), buffer, 0, count, type);
    }

    static Items of(@Nullable Object buffer, long count, Layout item) {
        return at(Buffers.memoryOf(buffer), buffer, 0, count, item);
    }

    /** Items from a byte offset on, in the memory of a buffer. */
    static Items at(MemorySegment memory, @Nullable Object buffer, long origin, long count, Datatype type) {
        long dense = type.denseBytes();
        return dense >= 0
                ? new Items(memory, buffer, origin, null, Math.multiplyExact(checkedCount(count), dense))
                : at(memory, buffer, origin, count, type.committedMap().layout());
    }

    private static Items at(MemorySegment memory, @Nullable Object buffer, long origin, long count, Layout item) {
        Layout all = item.repeat(checkedCount(count));
        return all.isContiguous()
                ? new Items(memory, buffer, origin + all.lowestByte(), null, all.bytes())
                : new Items(memory, buffer, origin, all, all.bytes());
    }

    static long checkedCount(long count) {
        Checks.require(count >= 0, MPI.ERR_COUNT, "a count cannot be", count);
        return count;
    }

    static boolean isDense(Layout item) {
        return item.isContiguous() && item.lowestByte() == 0 && item.extent() == item.bytes();
    }

    long bytes() {
        return bytes;
    }

    long origin() {
        return origin;
    }

    /** Gives a place of the same size, for data that nobody wants. */
    Items standIn() {
        return new Items(Buffers.scratchLike(memory, bytes), null, 0, null, bytes);
    }

    /** Whether the buffer itself holds the packed form. */
    boolean isDirect() {
        return layout == null && flags == null;
    }

    private MemorySegment run() {
        return bytes == memory.byteSize() ? memory : memory.asSlice(origin, bytes);
    }

    /** Gives the packed form to send. */
    MemorySegment source() {
        return layout == null ? run() : copy();
    }

    /** Gives the packed form in memory of its own. */
    MemorySegment copy() {
        MemorySegment packed = Buffers.scratchLike(memory, bytes);
        pack(packed, 0);
        return packed;
    }

    /** Gives the place for the packed form to arrive in. {@link #settle} must follow. */
    MemorySegment destination() {
        if (isDirect()) {
            return run();
        }
        MemorySegment place = Buffers.scratchLike(memory, bytes);
        staged = place;
        return place;
    }

    void settle() {
        settle(bytes);
    }

    /** Brings the bytes that have arrived to their places in the buffer. */
    void settle(long arrived) {
        if (staged != null) {
            unpack(staged, 0, arrived);
        }
    }

    /** Starts a receive that needs no {@link #settle}, since a program may free the request and still read the data. */
    <T> T receiveWith(Function<MemorySegment, T> plain, BiFunction<MemorySegment, Layout, T> spread) {
        return layout == null ? plain.apply(run()) : spread.apply(memory, layout.shifted(origin));
    }

    void pack(MemorySegment packed, long offset) {
        if (layout == null) {
            MemorySegment.copy(memory, origin, packed, offset, bytes);
        } else {
            layout.pack(memory, origin, 0, packed, offset, bytes);
        }
    }

    void unpack(MemorySegment packed, long offset, long length) {
        if (layout != null) {
            layout.unpack(memory, origin, 0, packed, offset, length);
        } else if (length > 0) {
            MemorySegment.copy(packed, offset, memory, origin, length);
        }
        boolean[] array = flags;
        if (array != null && layout != null) {
            layout.forEachRun(0, length, (start, _, run) -> Buffers.store(memory, origin + start, run, array));
        } else if (array != null) {
            Buffers.store(memory, origin, length, array);
        }
    }
}

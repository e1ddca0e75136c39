package dev.yonder.mpi.data;

import dev.yonder.ClaimedMessage;
import dev.yonder.Received;
import dev.yonder.Request;
import dev.yonder.Team;
import dev.yonder.data.Layout;
import dev.yonder.mpi.error.Checks;
import dev.yonder.mpi.error.ErrorClass;
import dev.yonder.mpi.error.Misuse;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * So many items of a datatype in a program's buffer, for one call. They travel in packed form: straight from and to the
 * buffer if they lie there so, and else through a copy.
 */
public final class Items {
    public static final Items NONE = new Items(MemorySegment.NULL, 0, null, 0, null);

    private final MemorySegment memory;
    private final long origin;
    /** Null if the items are one run of bytes from the origin. */
    private final @Nullable Layout layout;

    private final long bytes;
    /** The booleans of which the memory is a copy. */
    private final @Nullable Flags flags;

    private @Nullable MemorySegment staged;
    private boolean asBytes;

    private Items(MemorySegment memory, long origin, @Nullable Layout layout, long bytes, @Nullable Flags flags) {
        this.memory = memory;
        this.origin = origin;
        this.layout = layout;
        this.bytes = bytes;
        this.flags = flags;
    }

    static Items of(@Nullable Object buffer, long origin, long count, ItemType type) {
        long dense = type.denseBytes();
        return dense >= 0
                ? run(buffer, origin, Math.multiplyExact(checkedCount(count), dense))
                : of(buffer, origin, type.committedMap().layout().repeat(checkedCount(count)));
    }

    /** Gives what a layout covers, from a byte offset on. */
    public static Items of(@Nullable Object buffer, long origin, Layout all) {
        return all.isContiguous()
                ? at(buffer, origin + all.lowestByte(), null, all.bytes())
                : at(buffer, origin, all, all.bytes());
    }

    /** Leaves out the items that would pass the buffer's end. */
    static Items within(@Nullable Object buffer, long origin, long count, ItemType type) {
        long left = Math.max(0, Buffers.bytesOf(buffer) - origin);
        long dense = type.denseBytes();
        if (dense >= 0) {
            return run(buffer, origin, Math.min(left, Math.multiplyExact(checkedCount(count), dense)));
        }
        Layout item = type.committedMap().layout();
        long fitting = item.extent() > 0 ? Math.floorDiv(left - item.highestByte() - 1, item.extent()) + 1 : count;
        // With no room for even one item, the error says what is missing.
        return of(buffer, origin, Math.min(count, Math.max(1, fitting)), type);
    }

    /** The usual case stands alone and makes its object in one place, so that the compiler inlines it and drops the object. */
    private static Items run(@Nullable Object buffer, long origin, long bytes) {
        if (origin < 0 || bytes == 0 || buffer instanceof boolean[]) {
            return at(buffer, origin, null, bytes);
        }
        MemorySegment memory = Buffers.memoryOf(buffer);
        Buffers.requireRoom(memory.byteSize(), origin, origin + bytes);
        return new Items(memory, origin, null, bytes, null);
    }

    private static Items at(@Nullable Object buffer, long origin, @Nullable Layout layout, long bytes) {
        if (bytes == 0) {
            return NONE;
        }
        long start = origin + (layout == null ? 0 : layout.lowestByte());
        long end = origin + (layout == null ? bytes : layout.highestByte() + 1);
        long shift = 0;
        Flags flags = null;
        MemorySegment memory;
        if (buffer instanceof boolean[] array) {
            Buffers.requireRoom(array.length, start, end);
            flags = new Flags(array, (int) start);
            memory = flags.copy((int) (end - start));
            shift = -start;
        } else {
            memory = Buffers.memoryOf(buffer);
            if (start < 0) {
                MemorySegment whole = Allocations.around(memory);
                shift = memory.address() - whole.address();
                memory = whole;
            }
            Buffers.requireRoom(memory.byteSize(), start + shift, end + shift);
        }
        return new Items(memory, origin + shift, layout, bytes, flags);
    }

    public static long checkedCount(long count) {
        Checks.require(count >= 0, ErrorClass.COUNT, "a count cannot be", count);
        return count;
    }

    /** Gives the same items, whose packed form is a copy in bytes whatever the array's type. */
    Items throughBytes() {
        Items same = new Items(memory, origin, layout, bytes, flags);
        same.asBytes = true;
        return same;
    }

    public long bytes() {
        return bytes;
    }

    /** Gives the memory that the items lie in, which may start before the program's view of it. */
    public MemorySegment memory() {
        return memory;
    }

    /** Gives the place of the items' lowest byte in {@link #memory}. */
    public long lowestByte() {
        return origin + (layout == null ? 0 : layout.lowestByte());
    }

    private MemorySegment run() {
        return bytes == memory.byteSize() ? memory : memory.asSlice(origin, bytes);
    }

    /** Gives the packed form to send. */
    public MemorySegment source() {
        return layout == null && !asBytes ? run() : copy();
    }

    /** Gives the packed form to send while other items arrive, which may be in the same place. */
    public MemorySegment sourceBeside(Items arriving) {
        boolean mayOverlap = arriving.layout != null
                ? memory.asOverlappingSlice(arriving.memory).isPresent()
                : layout == null && run().asOverlappingSlice(arriving.run()).isPresent();
        return mayOverlap ? copy() : source();
    }

    /** Gives the packed form in memory of its own. */
    public MemorySegment copy() {
        MemorySegment packed = scratch();
        pack(packed, 0);
        return packed;
    }

    /** Gives memory of the packed form's size and kind. */
    public MemorySegment scratch() {
        return Buffers.scratchLike(asBytes ? MemorySegment.NULL : memory, bytes);
    }

    /** Gives the place for the packed form to arrive in. {@link #settle} must follow. */
    public MemorySegment destination() {
        if (layout == null && !asBytes) {
            return run();
        }
        MemorySegment place = scratch();
        staged = place;
        return place;
    }

    public void settle() {
        settle(bytes);
    }

    /** Brings the bytes that have arrived to their places in the buffer. */
    public void settle(long arrived) {
        if (staged != null) {
            unpack(staged, 0, arrived);
        } else if (flags != null) {
            flags.store(memory, origin, layout, arrived);
        }
    }

    /**
     * Starts a receive straight into the buffer, since a program may free the request and still read the data. Only booleans
     * need the {@link #settle} that follows.
     */
    public Request<Received> receiveAsync(Team team, int source, int tag) {
        return layout == null
                ? team.receiveAsync(source, tag, run())
                : team.receiveAsync(source, tag, memory, layout.shifted(origin));
    }

    /** Does the same and waits. */
    public Received receive(Team team, int source, int tag) {
        return layout == null || layout.overlapsItself()
                ? team.receive(source, tag, destination())
                : team.receive(source, tag, memory, layout.shifted(origin));
    }

    /** Sends the packed form. Items with gaps are packed straight into the message. */
    public void send(Team team, int rank, int tag) {
        if (layout == null) {
            team.send(rank, tag, run());
        } else {
            team.send(rank, tag, memory, layout.shifted(origin));
        }
    }

    public Request<?> sendAsync(Team team, int rank, int tag) {
        return layout == null
                ? team.sendAsync(rank, tag, run())
                : team.sendAsync(rank, tag, memory, layout.shifted(origin));
    }

    /** Starts a receive of a message that was claimed. */
    public Request<Received> receiveAsync(ClaimedMessage message) {
        return layout == null ? message.receiveAsync(run()) : message.receiveAsync(memory, layout.shifted(origin));
    }

    public void pack(MemorySegment packed, long offset) {
        if (layout == null) {
            MemorySegment.copy(memory, origin, packed, offset, bytes);
        } else {
            layout.pack(memory, origin, 0, packed, offset, bytes);
        }
    }

    /** Fills the start of the items, which must have room for so many bytes. */
    public void unpack(MemorySegment packed, long offset, long length) {
        requireRoomFor(length);
        if (layout != null) {
            layout.unpack(memory, origin, 0, packed, offset, length);
        } else if (length > 0) {
            MemorySegment.copy(packed, offset, memory, origin, length);
        }
        if (flags != null) {
            flags.store(memory, origin, layout, length);
        }
    }

    /** Gives the packed form where it lies in {@link #memory}, or null if the items have gaps. */
    public @Nullable MemorySegment inPlace() {
        return layout == null ? run() : null;
    }

    /** Fills some memory with the range of the packed form that starts at a position. */
    public void packRange(long position, MemorySegment range) {
        if (layout == null) {
            MemorySegment.copy(memory, origin + position, range, 0, range.byteSize());
        } else {
            layout.pack(memory, origin, position, range, 0, range.byteSize());
        }
    }

    /** Brings a range of the packed form to its places. {@link #settle} must follow the last range. */
    public void unpackRange(long position, MemorySegment range) {
        if (layout == null) {
            MemorySegment.copy(range, 0, memory, origin + position, range.byteSize());
        } else {
            layout.unpack(memory, origin, position, range, 0, range.byteSize());
        }
    }

    public void requireRoomFor(long length) {
        if (length > bytes) {
            throw new Misuse(ErrorClass.TRUNCATE, length + " bytes do not fit the " + bytes + " that are to take them");
        }
    }
}

package dev.yonder.data;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An ordered selection of typed elements in memory, such as a column or a block of a matrix. Its offsets are in bytes
 * from an origin that each call supplies, and may be negative. Its <em>packed form</em> is its elements in order with
 * no gaps; a <em>position</em> counts bytes of that form.
 *
 * {@snippet :
 * int rows = 2;
 * int columns = 3;
 * Layout column = Layout.strided(DataType.DOUBLE, rows, 1, columns);
 * Layout transposed = column.repeat(columns, Double.BYTES);
 * }
 *
 * <p>Layouts are immutable and thread-safe; build one once and keep it. Every method is local, does not wait, and
 * keeps no segment or array. A negative count, nesting past {@link #MAX_DEPTH}, or a size or offset of
 * 2<sup>62</sup> bytes or more throws {@link IllegalArgumentException}.
 */
public final class Layout {
    /** How deeply repeats and parts may nest. Levels that select contiguous bytes do not count. */
    public static final int MAX_DEPTH = 32;

    /** Leaves room to add or subtract any two sizes without a check. */
    private static final long MAX_BYTES = (1L << 62) - 1;

    private final Shape shape;
    private final @Nullable DataType type;
    private final long elements;
    private final long lowestByte;
    private final long lowerBound;
    private final long extent;

    // Both are computed on first use. Racing threads compute the same values.
    private volatile byte @Nullable [] description;
    private int hash;

    /** Receives the contiguous runs of a layout. */
    @FunctionalInterface
    public interface RunVisitor {
        /**
         * Takes one run.
         *
         * @param offset where the run starts, in bytes from the layout's origin
         * @param position where it starts in the packed form
         * @param bytes its length, which is positive
         */
        void visit(long offset, long position, long bytes);
    }

    Layout(Shape shape, @Nullable DataType type, long elements, long lowestByte, long lowerBound, long extent) {
        this.shape = shape;
        this.type = type;
        this.elements = elements;
        this.lowestByte = shape.bytes == 0 ? 0 : limited(lowestByte, "a lowest byte");
        this.lowerBound = limited(lowerBound, "a lower bound");
        this.extent = limited(extent, "an extent");
        limited(shape.bytes, "a packed size");
        limited(shape.span, "a span");
    }

    private static long limited(long bytes, String what) {
        if (bytes > MAX_BYTES || bytes < -MAX_BYTES) {
            throw LayoutComposition.tooLarge(what + " of " + bytes);
        }
        return bytes;
    }

    /**
     * {@return one element at the origin}
     *
     * @param type its type
     */
    public static Layout of(DataType type) {
        return new Layout(new Shape.Run(type.bytes()), type, 1, 0, 0, type.bytes());
    }

    /**
     * {@return elements with no gaps between them}
     *
     * @param type their type
     * @param count their number
     */
    public static Layout contiguous(DataType type, long count) {
        return of(type).repeat(count);
    }

    /**
     * {@return equal blocks of elements at equal distances}
     *
     * @param type the type of the elements
     * @param blocks the number of blocks
     * @param blockLength the number of elements in a block
     * @param stride the distance from the start of a block to that of the next, in elements; may be negative
     */
    public static Layout strided(DataType type, long blocks, long blockLength, long stride) {
        return contiguous(type, blockLength).repeat(blocks, LayoutComposition.extents(stride, type.bytes()));
    }

    /**
     * {@return blocks of any length at any index, in the order given}
     *
     * @param element what the indexes and lengths count, each one {@link #extent()} long
     * @param starts the index at which each block starts
     * @param lengths the length of each block
     */
    public static Layout indexed(Layout element, long[] starts, long[] lengths) {
        return LayoutComposition.indexed(element, starts, lengths);
    }

    /**
     * {@return a box within a row-major array, whose extent is the whole array}
     *
     * @param element one cell of the array, {@link #extent()} long
     * @param dimensions the size of the array on each axis; the last axis varies fastest
     * @param starts the first index of the box on each axis
     * @param lengths the size of the box on each axis
     */
    public static Layout subArray(Layout element, long[] dimensions, long[] starts, long[] lengths) {
        return LayoutComposition.subArray(element, dimensions, starts, lengths);
    }

    /**
     * {@return layouts of any types, one after another} Its bounds enclose those of its parts, with no padding.
     *
     * @param offsets the origin of each part, in bytes
     * @param parts the parts, in packing order
     */
    public static Layout struct(long[] offsets, Layout... parts) {
        return LayoutComposition.struct(offsets, parts);
    }

    /**
     * {@return copies of this layout, one {@link #extent()} apart}
     *
     * @param count the number of copies
     */
    public Layout repeat(long count) {
        return repeat(count, extent);
    }

    /**
     * {@return copies of this layout at equal distances}
     *
     * @param count the number of copies
     * @param strideBytes the distance from the origin of a copy to that of the next; may be negative
     */
    public Layout repeat(long count, long strideBytes) {
        return count == 1 ? this : LayoutComposition.repeat(this, count, strideBytes);
    }

    /**
     * {@return this layout with a start offset} Its bounds move with it.
     *
     * @param bytes what to add to every offset; may be negative
     */
    public Layout shifted(long bytes) {
        return LayoutComposition.shifted(this, bytes);
    }

    /**
     * {@return the same elements with other bounds} Bounds only decide how a layout repeats and nests.
     *
     * @param lowerBound the new {@link #lowerBound()}
     * @param extent the new {@link #extent()}
     */
    public Layout withBounds(long lowerBound, long extent) {
        return placed(lowestByte, lowerBound, extent);
    }

    Layout placed(long newLowestByte, long newLowerBound, long newExtent) {
        return new Layout(shape, type, elements, newLowestByte, newLowerBound, newExtent);
    }

    Shape shape() {
        return shape;
    }

    /** {@return the size of the packed form} */
    public long bytes() {
        return shape.bytes;
    }

    /** {@return the number of elements} */
    public long elements() {
        return elements;
    }

    /** {@return the type of all elements, or nothing if their types are mixed} */
    public Optional<DataType> type() {
        return Optional.ofNullable(type);
    }

    /** {@return the offset of the lowest byte selected, or 0 if there is none} */
    public long lowestByte() {
        return lowestByte;
    }

    /** {@return the offset of the highest byte selected, or -1 if there is none} */
    public long highestByte() {
        return lowestByte + shape.span - 1;
    }

    /** {@return the offset at which the extent starts} Unless bounds were set, that is the lowest byte. */
    public long lowerBound() {
        return lowerBound;
    }

    /** {@return the distance in bytes at which this layout repeats} Unless bounds were set, it spans the elements. */
    public long extent() {
        return extent;
    }

    /** {@return whether the packed form lies in memory as it is, from {@link #lowestByte()} on} */
    public boolean isContiguous() {
        return shape instanceof Shape.Run;
    }

    /**
     * {@return whether the elements have one type and are all aligned for it, as atomic access needs}
     *
     * @param origin the address of the origin, or its offset in aligned memory
     */
    public boolean isAlignedAt(long origin) {
        return type != null
                && (shape.bytes == 0 || (((origin + lowestByte) | shape.offsetBits) & (type.alignment() - 1)) == 0);
    }

    /** {@return whether any byte is selected twice} The answer is exact, and is computed once. */
    public boolean overlapsItself() {
        return shape.overlapsItself();
    }

    /**
     * Refuses a layout that cannot be written.
     *
     * @throws IllegalArgumentException if this layout overlaps itself
     */
    public void requireNoOverlap() {
        if (overlapsItself()) {
            throw new IllegalArgumentException("a layout that is written must not overlap itself: " + this);
        }
    }

    /**
     * Refuses a layout that cannot be the other side of a transfer.
     *
     * @param other the other side
     * @throws IllegalArgumentException if the two differ in element type, element count or packed size
     */
    public void requireSameElements(Layout other) {
        if (elements != other.elements || shape.bytes != other.shape.bytes || (elements > 0 && type != other.type)) {
            throw new IllegalArgumentException("the elements of two layouts differ: " + this + " and " + other);
        }
    }

    /**
     * Refuses a place at which this layout would leave its memory. An empty layout fits anywhere.
     *
     * @param origin the offset of the origin in the memory
     * @param size the size of the memory in bytes
     * @throws IndexOutOfBoundsException if a selected byte lies outside the memory
     */
    public void requireWithin(long origin, long size) {
        boolean fits = origin >= -lowestByte && origin <= MAX_BYTES && origin + lowestByte <= size - shape.span;
        if (!fits && shape.bytes > 0) {
            throw new IndexOutOfBoundsException(this + " at offset " + origin + " does not fit in " + size + " bytes");
        }
    }

    /**
     * Gathers a range of the packed form, which may start and end within elements. Allocates nothing.
     *
     * @param source the memory that this layout describes
     * @param origin the offset of this layout's origin in {@code source}
     * @param position the first byte of the packed form to gather
     * @param packed where the range goes; it must share no byte with the elements
     * @param packedOffset where in {@code packed} the range starts
     * @param bytes the length of the range
     * @throws IndexOutOfBoundsException before any byte is copied, if the layout or the range does not fit
     */
    public void pack(
            MemorySegment source, long origin, long position, MemorySegment packed, long packedOffset, long bytes) {
        requireRange(source, origin, position, packed, packedOffset, bytes);
        if (bytes > 0) {
            ShapeCopy.copy(
                    StridedCopy.between(source, packed),
                    shape,
                    source,
                    origin + lowestByte,
                    position,
                    ShapeCopy.PACKED,
                    packed,
                    packedOffset,
                    0,
                    bytes);
        }
    }

    /**
     * Scatters a range of the packed form, leaving gaps untouched. Allocates nothing. Where this layout overlaps
     * itself, the later element wins.
     *
     * @param destination the memory that this layout describes
     * @param origin the offset of this layout's origin in {@code destination}
     * @param position the first byte of the packed form to scatter
     * @param packed what holds the range; it must share no byte with the elements
     * @param packedOffset where in {@code packed} the range starts
     * @param bytes the length of the range
     * @throws IndexOutOfBoundsException before any byte is copied, if the layout or the range does not fit
     */
    public void unpack(
            MemorySegment destination,
            long origin,
            long position,
            MemorySegment packed,
            long packedOffset,
            long bytes) {
        requireRange(destination, origin, position, packed, packedOffset, bytes);
        if (bytes > 0) {
            ShapeCopy.copy(
                    StridedCopy.between(packed, destination),
                    ShapeCopy.PACKED,
                    packed,
                    packedOffset,
                    0,
                    shape,
                    destination,
                    origin + lowestByte,
                    position,
                    bytes);
        }
    }

    private void requireRange(
            MemorySegment memory, long origin, long position, MemorySegment packed, long packedOffset, long bytes) {
        requireWithin(origin, memory.byteSize());
        Objects.checkFromIndexSize(position, bytes, shape.bytes);
        Objects.checkFromIndexSize(packedOffset, bytes, packed.byteSize());
    }

    /**
     * Copies all elements from one layout to another with no buffer between, leaving gaps untouched. Allocates
     * nothing once the destination layout has been used. The two selections must share no byte.
     *
     * @param source the memory to read
     * @param sourceOrigin the offset of the source layout's origin
     * @param sourceLayout the elements to read
     * @param destination the memory to write
     * @param destinationOrigin the offset of the destination layout's origin
     * @param destinationLayout the elements to write
     * @throws IllegalArgumentException if the elements differ, or the destination layout overlaps itself
     * @throws IndexOutOfBoundsException before any byte is copied, if a layout does not fit
     */
    public static void copy(
            MemorySegment source,
            long sourceOrigin,
            Layout sourceLayout,
            MemorySegment destination,
            long destinationOrigin,
            Layout destinationLayout) {
        sourceLayout.requireSameElements(destinationLayout);
        sourceLayout.requireWithin(sourceOrigin, source.byteSize());
        destinationLayout.requireWithin(destinationOrigin, destination.byteSize());
        destinationLayout.requireNoOverlap();
        long from = sourceOrigin + sourceLayout.lowestByte;
        long to = destinationOrigin + destinationLayout.lowestByte;
        ShapeCopy.copy(
                StridedCopy.between(source, destination),
                sourceLayout.shape,
                source,
                from,
                0,
                destinationLayout.shape,
                destination,
                to,
                0,
                sourceLayout.bytes());
    }

    /**
     * Visits the contiguous runs of a range of the packed form, in order. Allocates nothing. If the range holds whole
     * elements, so does each run.
     *
     * @param position the first byte of the range
     * @param bytes the length of the range
     * @param visitor what takes the runs
     * @throws IndexOutOfBoundsException if the range is not within the packed form
     */
    public void forEachRun(long position, long bytes, RunVisitor visitor) {
        Objects.checkFromIndexSize(position, bytes, shape.bytes);
        if (bytes > 0) {
            shape.visit(lowestByte, position, bytes, position, visitor);
        }
    }

    /** {@return a compact description, in a new array} It is for {@link #decode} in the same release, not for storing. */
    public byte[] encode() {
        return description().clone();
    }

    /**
     * {@return the layout that {@link #encode} described} Any bytes are safe to pass: time and memory are in
     * proportion to their number.
     *
     * @param description exactly the bytes of one description
     * @throws IllegalArgumentException if they are not a valid description
     */
    public static Layout decode(MemorySegment description) {
        return LayoutEncoding.decode(description);
    }

    private byte[] description() {
        byte[] known = description;
        if (known == null) {
            known = LayoutEncoding.encode(this);
            description = known;
        }
        return known;
    }

    /** Layouts are equal if their descriptions are: built alike, with the same type, offsets and bounds. */
    @Override
    public boolean equals(@Nullable Object other) {
        return this == other || (other instanceof Layout layout && Arrays.equals(description(), layout.description()));
    }

    @Override
    public int hashCode() {
        int known = hash;
        if (known == 0) {
            known = Arrays.hashCode(description());
            hash = known;
        }
        return known;
    }

    @Override
    public String toString() {
        return "Layout[" + elements + " " + (type == null ? "mixed" : type) + " elements, " + shape.bytes
                + " bytes within " + lowestByte + ".." + highestByte() + "]";
    }
}

package dev.yonder.data;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The bytes that a layout selects, without their types: a tree whose leaves are contiguous runs. Offsets count from
 * the shape's lowest byte, positions from the start of its packed form. Only {@link Run#EMPTY} has no bytes, and it is
 * never a child. Sizes that overflow throw {@link ArithmeticException}.
 */
abstract sealed class Shape {
    /** The size of the packed form. */
    final long bytes;
    /** The distance from the lowest byte to just past the highest. */
    final long span;

    final int depth;
    /** The bitwise or of all run lengths, whose low zero bits tell what divides them all. */
    final long lengthBits;
    /** The same for the offsets of all runs. */
    final long offsetBits;

    // A racy cache is enough: every thread computes the same answer.
    private @Nullable Boolean overlapsItself;

    private Shape(long bytes, long span, int depth, long lengthBits, long offsetBits) {
        if (depth > Layout.MAX_DEPTH) {
            throw new IllegalArgumentException(
                    "a layout nests " + depth + " levels deep, and the limit is " + Layout.MAX_DEPTH);
        }
        this.bytes = bytes;
        this.span = span;
        this.depth = depth;
        this.lengthBits = lengthBits;
        this.offsetBits = offsetBits;
    }

    final boolean overlapsItself() {
        Boolean known = overlapsItself;
        if (known == null) {
            known = Overlap.within(this);
            overlapsItself = known;
        }
        return known;
    }

    /** Visits the runs of a packed range that is not empty, for a shape that lies at {@code offset}. */
    final void visit(long offset, long from, long length, long position, Layout.RunVisitor visitor) {
        if (!(this instanceof Branch branch)) {
            visitor.visit(offset + from, position, length);
            return;
        }
        long index = branch.indexAt(from);
        long skipped = from - branch.position(index);
        for (long done = 0; done < length; index++, skipped = 0) {
            Shape child = branch.child(index);
            long piece = Math.min(length - done, child.bytes - skipped);
            child.visit(offset + branch.offset(index), skipped, piece, position + done, visitor);
            done += piece;
        }
    }

    /** Copies of a shape at equal distances, in the simplest form that selects the same bytes in the same order. */
    static Shape repeat(Shape child, long count, long stride) {
        if (count == 0 || child.bytes == 0) {
            return Run.EMPTY;
        } else if (count == 1) {
            return child;
        } else if (child instanceof Run && stride == child.bytes) {
            return new Run(Math.multiplyExact(count, stride));
        } else if (child instanceof Repeat inner && stride % inner.count == 0 && stride / inner.count == inner.stride) {
            return new Repeat(inner.child, Math.multiplyExact(count, inner.count), inner.stride);
        }
        return new Repeat(child, count, stride);
    }

    /** Shapes that are not empty, one after another, in their simplest form. The lowest offset must be zero. */
    static Shape join(long[] offsets, Shape[] children) {
        long[] keptOffsets = new long[offsets.length];
        Shape[] kept = new Shape[offsets.length];
        int count = 0;
        for (int i = 0; i < offsets.length; i++) {
            if (count > 0
                    && kept[count - 1] instanceof Run last
                    && children[i] instanceof Run next
                    && offsets[i] - keptOffsets[count - 1] == last.bytes) {
                kept[count - 1] = new Run(Math.addExact(last.bytes, next.bytes));
            } else {
                keptOffsets[count] = offsets[i];
                kept[count++] = children[i];
            }
        }
        if (count <= 1) {
            return count == 0 ? Run.EMPTY : kept[0];
        } else if (isRegular(keptOffsets, kept, count)) {
            return repeat(kept[0], count, keptOffsets[1] - keptOffsets[0]);
        }
        return Parts.of(Arrays.copyOf(keptOffsets, count), Arrays.copyOf(kept, count));
    }

    private static boolean isRegular(long[] offsets, Shape[] children, int count) {
        for (int i = 0; i < count; i++) {
            if (!(children[i] instanceof Run)
                    || children[i].bytes != children[0].bytes
                    || (i > 0 && offsets[i] - offsets[i - 1] != offsets[1] - offsets[0])) {
                return false;
            }
        }
        return true;
    }

    /** Contiguous bytes. */
    static final class Run extends Shape {
        static final Run EMPTY = new Run(0);

        Run(long bytes) {
            super(bytes, bytes, 0, bytes, 0);
        }
    }

    /** A shape with two or more children, numbered in packing order. */
    abstract static sealed class Branch extends Shape {
        final long count;

        private Branch(long count, long bytes, long span, int depth, long lengthBits, long offsetBits) {
            super(bytes, span, depth, lengthBits, offsetBits);
            this.count = count;
        }

        abstract Shape child(long index);

        abstract long offset(long index);

        abstract long position(long index);

        /** The child that holds a position of the packed form. */
        abstract long indexAt(long position);
    }

    /** One child at equal distances, which may be negative or zero. */
    static final class Repeat extends Branch {
        final Shape child;
        final long stride;
        final long first;

        private Repeat(Shape child, long count, long stride) {
            long reach = Math.multiplyExact(count - 1, Math.absExact(stride));
            super(
                    count,
                    Math.multiplyExact(count, child.bytes),
                    Math.addExact(reach, child.span),
                    child.depth + 1,
                    child.lengthBits,
                    child.offsetBits | stride);
            this.child = child;
            this.stride = stride;
            this.first = stride < 0 ? reach : 0;
        }

        @Override
        Shape child(long index) {
            return child;
        }

        @Override
        long offset(long index) {
            return first + index * stride;
        }

        @Override
        long position(long index) {
            return index * child.bytes;
        }

        @Override
        long indexAt(long position) {
            return position / child.bytes;
        }
    }

    /** Any children at any offsets. */
    static final class Parts extends Branch {
        final long[] offsets;
        final Shape[] children;

        /** Where each child starts in the packed form, and then that form's size. */
        final long[] positions;

        private Parts(
                long[] offsets, Shape[] children, long[] positions, long span, int depth, long lengths, long starts) {
            super(children.length, positions[children.length], span, depth, lengths, starts);
            this.offsets = offsets;
            this.children = children;
            this.positions = positions;
        }

        private static Parts of(long[] offsets, Shape[] children) {
            long[] positions = new long[children.length + 1];
            long span = 0;
            int depth = 0;
            long lengthBits = 0;
            long offsetBits = 0;
            for (int i = 0; i < children.length; i++) {
                Shape child = children[i];
                positions[i + 1] = Math.addExact(positions[i], child.bytes);
                span = Math.max(span, Math.addExact(offsets[i], child.span));
                depth = Math.max(depth, child.depth + 1);
                lengthBits |= child.lengthBits;
                offsetBits |= child.offsetBits | offsets[i];
            }
            return new Parts(offsets, children, positions, span, depth, lengthBits, offsetBits);
        }

        @Override
        Shape child(long index) {
            return children[(int) index];
        }

        @Override
        long offset(long index) {
            return offsets[(int) index];
        }

        @Override
        long position(long index) {
            return positions[(int) index];
        }

        @Override
        long indexAt(long position) {
            int found = Arrays.binarySearch(positions, position);
            return found >= 0 ? found : -found - 2;
        }
    }
}

package dev.yonder.data;

import dev.yonder.data.Shape.Branch;
import dev.yonder.data.Shape.Repeat;
import dev.yonder.data.Shape.Run;
import java.lang.foreign.MemorySegment;

/**
 * Copies a packed range from one shape to another. Both trees are descended together until each side is a run or
 * evenly spaced runs. The state is in the arguments, since a cursor would be allocated.
 */
final class ShapeCopy {
    /** Stands for the packed side of a pack or an unpack. */
    static final Shape PACKED = new Run(Long.MAX_VALUE);

    private ShapeCopy() {}

    /** Each side is a shape, its segment, the offset of its lowest byte, and the first position to copy. */
    static void copy(
            StridedCopy loops,
            Shape read,
            MemorySegment source,
            long readOffset,
            long readFrom,
            Shape written,
            MemorySegment destination,
            long writeOffset,
            long writeFrom,
            long bytes) {
        boolean splitRead = !isFlat(read);
        if (!splitRead && isFlat(written)) {
            copyFlat(loops, read, source, readOffset, readFrom, written, destination, writeOffset, writeFrom, bytes);
            return;
        }
        Branch split = (Branch) (splitRead ? read : written);
        long from = splitRead ? readFrom : writeFrom;
        long index = split.indexAt(from);
        long skipped = from - split.position(index);
        for (long done = 0; done < bytes; index++, skipped = 0) {
            Shape child = split.child(index);
            long piece = Math.min(bytes - done, child.bytes - skipped);
            if (splitRead) {
                long offset = readOffset + split.offset(index);
                copy(loops, child, source, offset, skipped, written, destination, writeOffset, writeFrom + done, piece);
            } else {
                long offset = writeOffset + split.offset(index);
                copy(loops, read, source, readOffset, readFrom + done, child, destination, offset, skipped, piece);
            }
            done += piece;
        }
    }

    private static boolean isFlat(Shape shape) {
        return shape instanceof Run || (shape instanceof Repeat && shape.depth == 1);
    }

    /** Each round copies as many equal blocks as lie at equal distances on both sides. */
    private static void copyFlat(
            StridedCopy loops,
            Shape read,
            MemorySegment source,
            long readOffset,
            long readFrom,
            Shape written,
            MemorySegment destination,
            long writeOffset,
            long writeFrom,
            long bytes) {
        for (long done = 0; done < bytes; ) {
            long readLeft = leftInRun(read, readFrom + done);
            long writeLeft = leftInRun(written, writeFrom + done);
            long block = Math.min(bytes - done, Math.min(readLeft, writeLeft));
            boolean readHops = hops(read, block);
            boolean writeHops = hops(written, block);
            long reach = Math.min(readHops ? bytes : readLeft, writeHops ? bytes : writeLeft);
            long blocks = readHops || writeHops ? Math.min(bytes - done, reach) / block : 1;
            loops.copy(
                    source,
                    readOffset + offsetOf(read, readFrom + done),
                    readHops ? ((Repeat) read).stride : block,
                    destination,
                    writeOffset + offsetOf(written, writeFrom + done),
                    writeHops ? ((Repeat) written).stride : block,
                    block,
                    blocks);
            done += block * blocks;
        }
    }

    /** Whether blocks of this size are the shape's own runs, as opposed to neighbours within one run. */
    private static boolean hops(Shape flat, long block) {
        return flat instanceof Repeat repeat && repeat.child.bytes == block;
    }

    private static long leftInRun(Shape flat, long position) {
        return flat instanceof Repeat repeat
                ? repeat.child.bytes - position % repeat.child.bytes
                : flat.bytes - position;
    }

    private static long offsetOf(Shape flat, long position) {
        return flat instanceof Repeat repeat
                ? repeat.offset(position / repeat.child.bytes) + position % repeat.child.bytes
                : position;
    }
}

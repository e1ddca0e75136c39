package dev.yonder.data;

import dev.yonder.data.Shape.Branch;
import dev.yonder.data.Shape.Parts;
import dev.yonder.data.Shape.Repeat;
import dev.yonder.data.Shape.Run;
import java.lang.foreign.MemorySegment;

/**
 * Copies a packed range from one shape to another. Both trees are descended together until each side is a run or
 * evenly spaced runs. Against a single run, a list of runs and an array of small records take one loop each. The state is in the arguments, since a cursor would be allocated.
 */
final class ShapeCopy {
    /** Stands for the packed side of a pack or an unpack. */
    static final Shape PACKED = new Run(Long.MAX_VALUE);

    /** The records of one group are copied a field at a time, so they should stay in the first-level cache. */
    private static final long RECORDS_PER_GROUP = 64;

    private static final long LARGEST_RECORD_BYTES = 256;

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
        boolean together = (splitRead ? written : read) instanceof Run && goTogether(split, splitRead);
        long index = split.indexAt(from);
        long skipped = from - split.position(index);
        for (long done = 0; done < bytes; skipped = 0) {
            long end = together && skipped == 0 ? split.indexAt(from + bytes) : index;
            if (end > index) {
                long readStart = splitRead ? readOffset : readOffset + readFrom - from;
                long writeStart = splitRead ? writeOffset + writeFrom - from : writeOffset;
                copyChildren(loops, split, splitRead, index, end, source, readStart, destination, writeStart);
                done = split.position(end) - from;
                index = end;
                continue;
            }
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
            index++;
        }
    }

    /** Whether {@link #copyChildren} takes this branch. It writes records out of order, so those must lie apart. */
    private static boolean goTogether(Branch branch, boolean isRead) {
        if (branch instanceof Repeat records) {
            return records.child.bytes <= LARGEST_RECORD_BYTES
                    && (isRead || Math.abs(records.stride) >= records.child.span);
        }
        return branch.depth == 1;
    }

    /** Packs or unpacks the whole children {@code first} to {@code end - 1}. Both offsets are those of the branch's start. */
    private static void copyChildren(
            StridedCopy loops,
            Branch branch,
            boolean packs,
            long first,
            long end,
            MemorySegment source,
            long from,
            MemorySegment destination,
            long to) {
        if (branch instanceof Repeat records) {
            long fromStep = packs ? records.stride : records.child.bytes;
            long toStep = packs ? records.child.bytes : records.stride;
            for (long index = first; index < end; index += RECORDS_PER_GROUP) {
                long read = from + (packs ? records.offset(index) : records.position(index));
                long written = to + (packs ? records.position(index) : records.offset(index));
                long count = Math.min(RECORDS_PER_GROUP, end - index);
                copyFields(loops, records.child, packs, source, read, fromStep, destination, written, toStep, count);
            }
        } else if (packs) {
            loops.copyFromRuns(source, from, (Parts) branch, (int) first, (int) end, destination, to);
        } else {
            loops.copyToRuns(source, from, (Parts) branch, (int) first, (int) end, destination, to);
        }
    }

    /** Copies each run of a record, for all of {@code count} records at once. */
    private static void copyFields(
            StridedCopy loops,
            Shape record,
            boolean packs,
            MemorySegment source,
            long from,
            long fromStep,
            MemorySegment destination,
            long to,
            long toStep,
            long count) {
        if (!(record instanceof Branch fields)) {
            loops.copy(source, from, fromStep, destination, to, toStep, record.bytes, count);
            return;
        }
        for (long i = 0; i < fields.count; i++) {
            long read = from + (packs ? fields.offset(i) : fields.position(i));
            long written = to + (packs ? fields.position(i) : fields.offset(i));
            copyFields(loops, fields.child(i), packs, source, read, fromStep, destination, written, toStep, count);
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

package dev.yonder.internal.protocol.window.access;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.yonder.data.DataType;
import dev.yonder.data.Layout;
import dev.yonder.data.Signal;
import dev.yonder.error.WaitInterruptedException;
import dev.yonder.internal.channel.Completion;
import dev.yonder.internal.memory.Loan;
import dev.yonder.internal.memory.PieceCopier;
import dev.yonder.internal.memory.Segments;
import dev.yonder.internal.protocol.window.part.Buffer;
import dev.yonder.internal.protocol.window.part.Target;
import dev.yonder.internal.protocol.window.part.Transfer;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.reflect.Array;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A window's puts and gets, and its other transfers of ranges. Each call first tries a direct copy on a mapped part.
 * Otherwise it checks all arguments and passes the call to a {@link Target}.
 */
public final class Copies {
    private static final String PUT = "Window.put";
    private static final String GET = "Window.get";

    /** Twice what a ring needs, since a rank's threads share the copier's counts. */
    private static final long LEAST_LONG_PUT_BYTES = 2 * PieceCopier.SHORTEST_BYTES;

    private final TargetTable targetTable;
    private final @Nullable MemorySegment[] parts;
    private final int first;
    private final PieceCopier copier;

    public Copies(TargetTable targetTable, PieceCopier copier) {
        this.copier = copier;
        this.targetTable = targetTable;
        this.parts = targetTable.parts();
        this.first = targetTable.first();
    }

    public void put(int lane, int rank, long offset, MemorySegment source, long sourceOffset, long bytes) {
        MemorySegment part = MappedParts.find(parts, rank - first, offset, bytes);
        if (part == null) {
            putChecked(lane, rank, offset, source, sourceOffset, bytes);
        } else if (bytes < LEAST_LONG_PUT_BYTES
                || Segments.reaches(source, sourceOffset, bytes, part.address() + offset, bytes)) {
            Segments.copyIn(source, sourceOffset, part, offset, bytes);
        } else {
            Objects.checkFromIndexSize(sourceOffset, bytes, source.byteSize());
            copier.copy(part, offset, source, sourceOffset, bytes);
        }
    }

    private void putChecked(int lane, int rank, long offset, MemorySegment source, long sourceOffset, long bytes) {
        Target target = checked(PUT, rank, offset, bytes);
        Objects.checkFromIndexSize(sourceOffset, bytes, source.byteSize());
        if (bytes > 0) {
            target.put(lane, offset, source, sourceOffset, bytes);
        }
    }

    public void get(int lane, int rank, long offset, MemorySegment result, long resultOffset, long bytes) {
        MemorySegment part = MappedParts.find(parts, rank - first, offset, bytes);
        if (part != null) {
            Segments.copyOut(part, offset, result, resultOffset, bytes);
            MappedParts.orderLoads();
        } else {
            transfer(GET, lane, rank, Transfer.get(offset, Buffer.of(result, resultOffset, bytes)));
        }
    }

    /** Puts elements of a primitive array, with no segment made for it if the part is mapped. */
    public void putArray(int lane, int rank, long offset, Object array, ValueLayout element, int from, int length) {
        long bytes = length * element.byteSize();
        MemorySegment part = MappedParts.find(parts, rank - first, offset, bytes);
        if (part == null) {
            putChecked(lane, rank, offset, Segments.ofArray(array), from * element.byteSize(), bytes);
        } else if (bytes < LEAST_LONG_PUT_BYTES) {
            MemorySegment.copy(array, from, Segments.known(part), element, offset, length);
        } else {
            Objects.checkFromIndexSize(from, length, Array.getLength(array));
            copier.copy(part, offset, array, from * element.byteSize(), bytes);
        }
    }

    public void getArray(int lane, int rank, long offset, Object array, ValueLayout element, int from, int length) {
        long bytes = length * element.byteSize();
        MemorySegment part = MappedParts.find(parts, rank - first, offset, bytes);
        if (part != null) {
            MemorySegment.copy(Segments.known(part), element, offset, array, from, length);
            MappedParts.orderLoads();
        } else {
            get(lane, rank, offset, Segments.ofArray(array), from * element.byteSize(), bytes);
        }
    }

    /** Puts the bits of a 4-byte or 8-byte number. */
    public void putNumber(int lane, int rank, long offset, int bytes, long bits) {
        MemorySegment part = MappedParts.find(parts, rank - first, offset, bytes);
        if (part == null) {
            checked(PUT, rank, offset, bytes).store(lane, offset, null, integer(bytes), bits);
        } else if (bytes == Long.BYTES) {
            Segments.known(part).set(JAVA_LONG_UNALIGNED, offset, bits);
        } else {
            Segments.known(part).set(JAVA_INT_UNALIGNED, offset, (int) bits);
        }
    }

    public long getNumber(int lane, int rank, long offset, int bytes) {
        MemorySegment part = MappedParts.find(parts, rank - first, offset, bytes);
        if (part == null) {
            return checked(GET, rank, offset, bytes).fetch(lane, offset, null, integer(bytes), 0);
        }
        long bits = bytes == Long.BYTES
                ? Segments.known(part).get(JAVA_LONG_UNALIGNED, offset)
                : Segments.known(part).get(JAVA_INT_UNALIGNED, offset);
        MappedParts.orderLoads();
        return bits;
    }

    private static DataType integer(int bytes) {
        return bytes == Long.BYTES ? DataType.LONG : DataType.INT;
    }

    public void put(int lane, int rank, long offset, Layout layout, MemorySegment source, long origin, Layout from) {
        MemorySegment part = part(rank, offset, layout, source, origin, from);
        if (part != null) {
            Layout.copy(source, origin, from, part, offset, layout);
        } else {
            transfer(PUT, lane, rank, Transfer.put(offset, layout, source, origin, from));
        }
    }

    public void get(int lane, int rank, long offset, Layout layout, MemorySegment result, long origin, Layout into) {
        MemorySegment part = part(rank, offset, layout, result, origin, into);
        if (part != null) {
            Layout.copy(part, offset, layout, result, origin, into);
            MappedParts.orderLoads();
        } else {
            transfer(GET, lane, rank, Transfer.get(offset, layout, result, origin, into));
        }
    }

    /** Gives the mapped part that holds a layout, unless the origin's elements lie among the layout's. */
    private @Nullable MemorySegment part(
            int rank, long offset, Layout layout, MemorySegment own, long origin, Layout ownLayout) {
        long start = offset + layout.lowestByte();
        MemorySegment part = MappedParts.find(parts, rank - first, start, span(layout));
        return part == null
                        || Segments.reaches(
                                own,
                                origin + ownLayout.lowestByte(),
                                span(ownLayout),
                                part.address() + start,
                                span(layout))
                ? null
                : part;
    }

    private static long span(Layout layout) {
        return layout.highestByte() - layout.lowestByte() + 1;
    }

    public void transfer(String call, int lane, int rank, Transfer transfer) {
        targetTable.checkPlain(rank, call);
        check(rank, transfer);
        try {
            targetTable.target(rank).transfer(lane, transfer);
        } catch (WaitInterruptedException | OutOfMemoryError e) {
            cutShort(rank, transfer, e);
            throw e;
        }
    }

    /** Starts a transfer. Returns null if it completed at once. */
    public @Nullable Completion<?> start(String call, int lane, int rank, Transfer transfer) {
        targetTable.check(rank, call);
        check(rank, transfer);
        Buffer result = transfer.result();
        if (result != null) {
            Loan.checkBorrowable(result.memory());
        }
        try {
            return targetTable.target(rank).start(lane, withBorrowableSource(transfer));
        } catch (WaitInterruptedException | OutOfMemoryError e) {
            cutShort(rank, transfer, e);
            throw e;
        }
    }

    /** A transfer on a mapped part may have updated some elements already, so the part is given up. */
    private void cutShort(int rank, Transfer transfer, Throwable cause) {
        boolean updates = transfer.op() != null || cause instanceof WaitInterruptedException;
        if (updates && targetTable.isDirect(rank)) {
            targetTable.giveUp(rank, cause);
        }
    }

    private static Transfer withBorrowableSource(Transfer transfer) {
        Buffer source = transfer.source();
        if (source == null) {
            return transfer;
        }
        MemorySegment borrowed = Loan.borrow(source.memory());
        if (borrowed.equals(source.memory())) {
            return transfer;
        }
        return transfer.between(new Buffer(borrowed, source.place()), transfer.result());
    }

    /** Checks the rank and range of a blocking call, and returns its target. */
    public Target checked(String call, int rank, long offset, long bytes) {
        targetTable.checkPlain(rank, call);
        targetTable.extent(rank).checkRange(rank, offset, bytes);
        return targetTable.target(rank);
    }

    private void check(int rank, Transfer transfer) {
        Extent extent = targetTable.extent(rank);
        extent.checkRange(rank, transfer.place().start(), transfer.place().span());
        if (transfer.bytes() > 0) {
            extent.checkAligned(rank, transfer.place(), transfer.type());
        }
        Buffer source = transfer.source();
        if (source != null) {
            Loan.checkReadable(source.memory());
        }
        Buffer result = transfer.result();
        if (result != null) {
            Loan.checkWritable(result.memory());
        }
        Signal signal = transfer.signal();
        if (signal != null) {
            extent.checkNumber(rank, signal.offset(), DataType.LONG);
        }
    }
}

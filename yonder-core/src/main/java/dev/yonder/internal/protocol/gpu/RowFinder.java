package dev.yonder.internal.protocol.gpu;

import dev.yonder.data.Layout;
import dev.yonder.internal.memory.gpu.GpuContext.Rows;
import java.util.function.ObjLongConsumer;

/** Gathers a layout's runs into rows, so that a column or a face takes one call of the driver and not one for each run. */
final class RowFinder implements Layout.RunVisitor {
    private final long origin;
    private final ObjLongConsumer<Rows> action;
    private long start;
    private long width;
    private long count;
    private long pitch;
    private long packedOffset;

    private RowFinder(long origin, ObjLongConsumer<Rows> action) {
        this.origin = origin;
        this.action = action;
    }

    /** Gives the rows of a range of the packed form in order, each with its offset in that range. */
    static void forEach(Layout layout, long origin, long position, long bytes, ObjLongConsumer<Rows> action) {
        RowFinder finder = new RowFinder(origin, action);
        layout.forEachRun(position, bytes, finder);
        finder.endRows();
    }

    @Override
    public void visit(long offset, long position, long bytes) {
        long distance = origin + offset - start;
        if (count == 1 && distance == width) {
            width += bytes;
            pitch = width;
        } else if (count == 1 && bytes == width && distance > width) {
            pitch = distance;
            count++;
        } else if (count > 1 && bytes == width && distance == count * pitch) {
            count++;
        } else {
            endRows();
            start = origin + offset;
            width = bytes;
            pitch = bytes;
            count = 1;
        }
    }

    private void endRows() {
        if (count > 0) {
            action.accept(new Rows(start, width, count, pitch), packedOffset);
            packedOffset += count * width;
        }
    }
}

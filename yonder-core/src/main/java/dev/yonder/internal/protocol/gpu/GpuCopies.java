package dev.yonder.internal.protocol.gpu;

import dev.yonder.data.DataType;
import dev.yonder.data.Layout;
import dev.yonder.data.Signal;
import dev.yonder.internal.channel.HandlerThread;
import dev.yonder.internal.protocol.window.WindowState;
import dev.yonder.internal.protocol.window.access.Copies;
import dev.yonder.internal.protocol.window.part.Place;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A window's puts from GPU memory and gets into it. Each piece is staged in host memory and moved by an ordinary put or
 * get.
 */
public record GpuCopies(WindowState window, int lane) {
    private static final String PUT = "Window.put";
    private static final String GET = "Window.get";

    public void put(int rank, Place place, GpuRegion source, @Nullable Signal signal) {
        Copies copies = window.copies();
        Layout layout = place.layout();
        if (layout != null) {
            layout.requireNoOverlap();
        }
        prepare(PUT, rank, place, source, signal);
        Pipeline.run(source.gpu.pool, source.bytes(), (position, buffer) -> {
            source.read(position, buffer);
            if (layout == null) {
                copies.put(lane, rank, place.offset() + position, buffer, 0, buffer.byteSize());
            } else {
                copies.put(lane, rank, place.offset(), part(layout, position, buffer), buffer, 0, packed(buffer));
            }
        });
        signal(rank, signal);
    }

    public void get(int rank, Place place, GpuRegion destination, @Nullable Signal signal) {
        Copies copies = window.copies();
        Layout layout = place.layout();
        destination.checkWritable();
        prepare(GET, rank, place, destination, signal);
        Pipeline.run(destination.gpu.pool, destination.bytes(), (position, buffer) -> {
            if (layout == null) {
                copies.get(lane, rank, place.offset() + position, buffer, 0, buffer.byteSize());
            } else {
                copies.get(lane, rank, place.offset(), part(layout, position, buffer), buffer, 0, packed(buffer));
            }
            destination.write(position, buffer);
        });
        signal(rank, signal);
    }

    private void signal(int rank, @Nullable Signal signal) {
        if (signal != null) {
            window.updates().signal(lane, rank, signal);
        }
    }

    /** Checks the whole call, so that a bad one moves no piece. */
    private void prepare(String call, int rank, Place place, GpuRegion buffer, @Nullable Signal signal) {
        HandlerThread.refuse(call + " with a GPU buffer");
        if (place.bytes() != buffer.bytes()) {
            throw new IllegalArgumentException(
                    "the layout has " + place.bytes() + " bytes, but the GPU buffer has " + buffer.bytes());
        }
        window.copies().checked(call, rank, place.start(), place.span());
        if (signal != null) {
            window.updates().checkSignal(call, rank, signal);
        }
        buffer.awaitStream();
    }

    private static Layout packed(MemorySegment buffer) {
        return Layout.contiguous(DataType.BYTE, buffer.byteSize());
    }

    /** The bytes that a piece of a layout's packed form covers. */
    private static Layout part(Layout whole, long position, MemorySegment buffer) {
        LongStream.Builder starts = LongStream.builder();
        List<Layout> parts = new ArrayList<>();
        RowFinder.forEach(whole, 0, position, buffer.byteSize(), (rows, _) -> {
            starts.add(rows.start());
            parts.add(Layout.strided(DataType.BYTE, rows.count(), rows.width(), rows.pitch()));
        });
        return Layout.struct(starts.build().toArray(), parts.toArray(Layout[]::new));
    }
}

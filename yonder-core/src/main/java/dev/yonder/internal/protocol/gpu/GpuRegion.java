package dev.yonder.internal.protocol.gpu;

import dev.yonder.data.Layout;
import dev.yonder.internal.channel.Completion;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.memory.Loan;
import dev.yonder.internal.memory.gpu.GpuContext.Direction;
import dev.yonder.internal.memory.gpu.GpuContext.Rows;
import dev.yonder.internal.protocol.gpu.Streams.Marker;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The bytes of a GPU buffer: a range of the device's memory, or of the packed form of a layout there. Immutable. */
public final class GpuRegion {
    /** The driver's number for the default stream. */
    private static final long DEFAULT_STREAM = 0;

    final Allocation allocation;
    final GpuState gpu;

    private final long stream;
    private final long origin;
    private final @Nullable Layout layout;

    /** Where the bytes begin: after the origin, or in the layout's packed form. */
    private final long start;

    private final long bytes;

    private GpuRegion(
            Allocation allocation, long stream, long origin, @Nullable Layout layout, long start, long bytes) {
        this.allocation = allocation;
        this.gpu = allocation.gpu;
        this.stream = stream;
        this.origin = origin;
        this.layout = layout;
        this.start = start;
        this.bytes = bytes;
    }

    static GpuRegion of(Allocation allocation, long address, long bytes) {
        return new GpuRegion(allocation, DEFAULT_STREAM, address, null, 0, bytes);
    }

    public long bytes() {
        return bytes;
    }

    public long stream() {
        return stream;
    }

    boolean hasGaps() {
        return layout != null;
    }

    public long address() {
        allocation.checkOpen();
        if (hasGaps()) {
            throw new IllegalStateException("a selection with gaps has no address, and no layout can be laid over it");
        }
        return origin + start;
    }

    public GpuRegion on(long otherStream) {
        return new GpuRegion(allocation, otherStream, origin, layout, start, bytes);
    }

    public GpuRegion slice(long offset, long count) {
        Objects.checkFromIndexSize(offset, count, bytes);
        return new GpuRegion(allocation, stream, origin, layout, start + offset, count);
    }

    public GpuRegion select(Layout places) {
        long address = address();
        places.requireWithin(0, bytes);
        return places.isContiguous()
                ? slice(places.lowestByte(), places.bytes())
                : new GpuRegion(allocation, stream, address, places, 0, places.bytes());
    }

    public void close() {
        allocation.close();
    }

    /** Refuses a region that cannot be written. */
    void checkWritable() {
        allocation.checkOpen();
        if (layout != null) {
            layout.requireNoOverlap();
        }
    }

    /** Records an event after the work that is now in the buffer's stream. */
    Marker mark() {
        allocation.checkOpen();
        return gpu.streams.mark(stream);
    }

    /** Starts an operation under a rank's engine lock, with a marker of the stream that is closed when it ends. */
    <C extends Completion<?>> C startBehindStream(Engine engine, Function<Marker, C> start) {
        Marker ready = mark();
        engine.lock();
        try {
            C operation = start.apply(ready);
            operation.whenOver(ready::close);
            return operation;
        } catch (RuntimeException e) {
            ready.close();
            throw e;
        } finally {
            engine.unlock();
        }
    }

    /** Waits for the work that is in the buffer's stream now. */
    void awaitStream() {
        try (Marker marker = mark()) {
            marker.await();
        }
    }

    /** Copies to or from a user's host memory of the same size, behind the work in the buffer's stream. */
    public void copy(Direction direction, MemorySegment host) {
        if (host.byteSize() != bytes) {
            throw new IllegalArgumentException(
                    "the GPU buffer has " + bytes + " bytes, but the host memory has " + host.byteSize());
        }
        if (direction == Direction.TO_HOST) {
            Loan.checkWritable(host);
        } else {
            Loan.checkReadable(host);
            checkWritable();
        }
        if (host.isNative() && bytes > 0 && gpu.call(driver -> driver.isDeviceOnly(host.address()))) {
            throw new IllegalArgumentException("the segment lies in a GPU's memory, which the host cannot touch");
        }
        awaitStream();
        copyNow(direction, host);
    }

    /** Copies to or from host memory of the same size, through the pool. */
    void copyNow(Direction direction, MemorySegment host) {
        if (Loan.needsStandIn(host)) {
            Pipeline.runAlone(gpu.pool, bytes, through(direction, host));
        } else {
            Pipeline.run(gpu.pool, bytes, through(direction, Loan.viewOf(host).memory()));
        }
    }

    MemorySegment copyOnHeap() {
        MemorySegment copy = Loan.onHeap(bytes);
        copyNow(Direction.TO_HOST, copy);
        return copy;
    }

    private Pipeline.Step through(Direction direction, MemorySegment host) {
        return (position, buffer) -> {
            MemorySegment piece = host.asSlice(position, buffer.byteSize());
            if (direction == Direction.TO_HOST) {
                read(position, buffer);
                piece.copyFrom(buffer);
            } else {
                write(position, buffer.copyFrom(piece));
            }
        };
    }

    /** Fills one of the pool's buffers from a position. */
    void read(long position, MemorySegment buffer) {
        copyPiece(Direction.TO_HOST, position, buffer);
    }

    /** Writes one of the pool's buffers to a position. */
    void write(long position, MemorySegment buffer) {
        copyPiece(Direction.TO_DEVICE, position, buffer);
    }

    private void copyPiece(Direction direction, long position, MemorySegment buffer) {
        long count = buffer.byteSize();
        Objects.checkFromIndexSize(position, count, bytes);
        try (var _ = allocation.guard.enter()) {
            gpu.streams.run((driver, own) -> {
                if (layout == null) {
                    driver.copy(own, direction, new Rows(origin + start + position, count, 1, count), buffer.address());
                } else {
                    RowFinder.forEach(
                            layout,
                            origin,
                            start + position,
                            count,
                            (rows, offset) -> driver.copy(own, direction, rows, buffer.address() + offset));
                }
            });
        }
    }

    /** Fills a region with no gaps from what a peer has exported, and tells whether this GPU could reach that. */
    boolean fillFromPeer(MemorySegment key) {
        try (var _ = allocation.guard.enter()) {
            return gpu.call(driver -> {
                OptionalLong mapped = driver.map(key);
                mapped.ifPresent(from -> {
                    try {
                        gpu.streams.run((_, own) -> driver.copyOnDevice(own, from, address(), bytes));
                    } finally {
                        gpu.orLog(() -> driver.unmap(key, from));
                    }
                });
                return mapped.isPresent();
            });
        }
    }
}

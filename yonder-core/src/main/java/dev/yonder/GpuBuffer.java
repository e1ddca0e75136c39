package dev.yonder;

import dev.yonder.data.Layout;
import dev.yonder.internal.memory.gpu.GpuContext.Direction;
import dev.yonder.internal.protocol.gpu.GpuRegion;
import java.lang.foreign.MemorySegment;

/**
 * Bytes in a {@link Gpu}'s memory, which {@linkplain GpuOperations teams}, {@linkplain GpuAccess windows} and halos take. It is no
 * {@link MemorySegment}, since the host cannot touch that memory.
 *
 * <p>A buffer has a <em>stream</em>. A call on the buffer begins after the work that was in the stream when the call was made. Once
 * the call has returned, or its request is over, any stream may use the memory.
 *
 * <p>Immutable and thread-safe; no method is collective. {@link #slice}, {@link #select} and {@link #onStream} give views of the same
 * memory, and never wait. After a close, calls on any of them throw {@link IllegalStateException}.
 */
public final class GpuBuffer implements AutoCloseable {
    final GpuRegion region;

    GpuBuffer(GpuRegion region) {
        this.region = region;
    }

    /** {@return the number of bytes, which for a selection is the size of its packed form} */
    public long byteSize() {
        return region.bytes();
    }

    /**
     * {@return the {@code CUdeviceptr} of the first byte, for kernels and other libraries}
     *
     * @throws IllegalStateException if this is a selection with gaps
     */
    public long address() {
        return region.address();
    }

    /** {@return the {@code CUstream} that calls are ordered against, where 0 is the default stream} */
    public long stream() {
        return region.stream();
    }

    /** {@return the same bytes, ordered against another {@code CUstream} of the GPU's context} */
    public GpuBuffer onStream(long stream) {
        return new GpuBuffer(region.on(stream));
    }

    /**
     * {@return a range of the bytes}
     *
     * @throws IndexOutOfBoundsException if it is not within this buffer
     */
    public GpuBuffer slice(long offset, long bytes) {
        return new GpuBuffer(region.slice(offset, bytes));
    }

    /**
     * {@return the bytes that a layout covers, in its order} The layout's origin is this buffer's start. A call reads or writes
     * their packed form, and leaves the gaps alone.
     *
     * @throws IndexOutOfBoundsException if the layout is not within this buffer
     * @throws IllegalStateException if this is itself a selection with gaps
     */
    public GpuBuffer select(Layout layout) {
        return new GpuBuffer(region.select(layout));
    }

    /** Fills host memory of the same size, of any arena or on the heap. Waits for the stream and the copy. */
    public void copyTo(MemorySegment destination) {
        region.copy(Direction.TO_HOST, destination);
    }

    /** Fills this buffer from host memory of the same size. Waits for the stream and the copy. */
    public void copyFrom(MemorySegment source) {
        region.copy(Direction.TO_DEVICE, source);
    }

    /**
     * Ends the use of the whole memory, by every view, and frees it if {@link Gpu#allocate} made it. Waits for copies under way, but
     * for no rank. A request that still needs the memory fails. Can be repeated.
     */
    @Override
    public void close() {
        region.close();
    }
}

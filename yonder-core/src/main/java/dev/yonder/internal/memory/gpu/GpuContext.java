package dev.yonder.internal.memory.gpu;

import java.lang.foreign.MemorySegment;
import java.util.OptionalLong;

/**
 * The driver's calls on one GPU. Any thread may make them, several at once, and its own current context is the same afterwards.
 * Addresses, streams and events are the driver's numbers. A refused call throws {@link dev.yonder.error.GpuException}.
 *
 * <p>Every call may wait for the device, so none is made under the engine lock.
 */
public interface GpuContext {
    /** The size of what {@link #export} writes. */
    int KEY_BYTES = 80;

    String name();

    /** Whether the context lives until {@link #close}. If not, it is another library's, which decides when it ends. */
    boolean isRetained();

    long allocate(long bytes);

    void free(long address);

    /** Throws {@link IllegalArgumentException} unless a range that is not empty is memory of this context's. */
    void checkOwn(long address, long bytes);

    /** Whether the address is one of a GPU's that the host cannot touch. */
    boolean isDeviceOnly(long address);

    /** Locks whole pages of the host, so that the device can copy to and from them by itself. */
    void pin(MemorySegment memory);

    void unpin(MemorySegment memory);

    /** Makes a stream that waits for no other. */
    long createStream();

    void destroyStream(long stream);

    /** Whether all the work in a stream is done. */
    boolean isIdle(long stream);

    long createEvent();

    void destroyEvent(long event);

    /** Has an event stand for the work that is in a stream now. */
    void record(long event, long stream);

    boolean isReached(long event);

    /** Queues a copy between rows on the device and packed bytes on the host. */
    void copy(long stream, Direction direction, Rows device, long hostAddress);

    /** Queues a copy within or between devices. */
    void copyOnDevice(long stream, long from, long to, long bytes);

    /** Queues a fill with zeros. */
    void zero(long stream, long address, long bytes);

    /** Writes a key with which another process of the host can reach an address, or leaves the key all zeros if it cannot. */
    void export(long address, MemorySegment key);

    /** Maps what another process has exported, and gives its address here. Gives nothing if this GPU cannot reach it. */
    OptionalLong map(MemorySegment key);

    void unmap(MemorySegment key, long address);

    /** Lets go of the context, once all that was made in it has been freed. */
    void close();

    enum Direction {
        TO_HOST,
        TO_DEVICE
    }

    /**
     * Runs of one length at equal distances.
     *
     * @param pitch the distance from the start of a run to that of the next, which is at least the width
     */
    record Rows(long start, long width, long count, long pitch) {}
}

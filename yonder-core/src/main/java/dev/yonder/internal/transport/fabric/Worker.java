package dev.yonder.internal.transport.fabric;

import dev.yonder.error.YonderException;
import dev.yonder.internal.memory.RawMemory;
import dev.yonder.internal.transport.fabric.BounceBuffers.Buffer;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * One lane of a network library, which carries records, puts and gets reliably and in any order. Guarded by the engine lock.
 *
 * <p>A call that starts an operation gives {@link #DONE}, a negative error, or the handle of a request. It never waits, and
 * never asks to be repeated.
 */
public interface Worker extends AutoCloseable {
    long DONE = 0;
    long UNDER_WAY = 1;

    /** Stands for the event descriptor of a library that has none. */
    int NO_DESCRIPTOR = -1;

    /**
     * What a library and its device can do.
     *
     * @param rdma whether the device reaches a peer's memory by itself. If not, software at the peer does that.
     * @param hoards whether the library keeps any number of records that have come before the receiver was ready
     * @param mostRecordBytes with the header, and at most {@link BounceBuffers#HUGE_BYTES}
     * @param inPlaceBytes the bytes of a record for {@link #sendInTwoParts}, or 0 if there is no such call
     * @param mostTransferBytes of one put or get, and at least {@link BounceBuffers#LARGE_BYTES}; or 0 if there are none
     */
    record Traits(boolean rdma, boolean hoards, int mostRecordBytes, int inPlaceBytes, long mostTransferBytes) {}

    /** What {@link #progress} finds. These may start operations, but must neither make progress nor close. */
    interface Events {
        /** A whole message in two parts, of which the second may be empty. Its memory is valid during the call only. */
        void arrived(RawMemory memory, long offset, long bytes, long restOffset, long restBytes);

        void failed(int rank, long error);
    }

    Traits traits();

    /** Holds memory that lives for as long as the library may touch it. */
    Arena arena();

    /** What a peer needs to {@link #connect}. */
    byte[] address();

    void listen(Events events);

    /** Receives and advances requests, and tells whether anything happened. */
    boolean progress();

    /** Whether {@link #progress} has left events for its next call. They do not make the event descriptor readable. */
    default boolean hasUnhandledEvents() {
        return false;
    }

    /** Whether each {@link #progress} hands over one record at most, whose memory stays valid until the next. */
    default boolean keepsLastRecord() {
        return false;
    }

    /** Whether the caller is inside a call of the library's, from which it must not connect or disconnect. */
    boolean isProgressing();

    /** The file descriptor that becomes readable at the first event after {@link #arm}. */
    int eventDescriptor();

    /** Asks for an event, and tells whether it is safe to sleep until then. */
    boolean arm();

    /**
     * Makes an endpoint, whose handle is not 0, and which connects in the background.
     *
     * @throws YonderException if the address is out of reach
     */
    long connect(int rank, byte[] address);

    /** Whether an endpoint may be closed before its {@link Handshake} is over. */
    default boolean closesInHandshake() {
        return false;
    }

    /** Closes an endpoint without asking the peer. Its requests then end soon, well or not. */
    long disconnect(long endpoint);

    /** Sends the start of a buffer, which holds a record of this kind. */
    long send(long endpoint, int kind, Buffer record, long bytes);

    /** Sends a record whose bytes of the stream stay in their place, which need not be registered. */
    default long sendInTwoParts(long endpoint, Buffer header, MemorySegment rest) {
        throw new UnsupportedOperationException("this library sends nothing in place");
    }

    long put(long endpoint, long local, long bytes, long memoryHandle, long remote, long key);

    long get(long endpoint, long local, long bytes, long memoryHandle, long remote, long key);

    /** When this and all earlier requests have ended, the endpoint takes records, and earlier puts are in the peer's memory. */
    long flush(long endpoint);

    /** Gives {@link #DONE}, {@link #UNDER_WAY} or an error. */
    long status(long request);

    /** Forgets a request, and gives its buffer back as soon as the library has let go of that. */
    void free(long request, @Nullable Buffer buffer);

    /** Describes an error as what happened to the peer, worded to follow "rank 3". */
    String describe(long error);

    /**
     * Pins memory for the device, and gives its handle.
     *
     * @throws YonderException if that is refused
     */
    long register(long address, long bytes);

    /** Does nothing once the worker is closed. */
    void deregister(long memoryHandle);

    /** What a peer needs to reach registered memory. */
    byte[] packKey(long memoryHandle);

    /** The address by which a peer refers to a location in registered memory. */
    long remoteAddress(long memoryHandle, long address);

    /**
     * Readies a peer's key for puts and gets on an endpoint.
     *
     * @throws YonderException if it is of no use here
     */
    long unpackKey(long endpoint, byte[] packed);

    /** Does nothing once the worker is closed. */
    void destroyKey(long key);

    /** Ends all operations, and frees the registrations and the arena. */
    @Override
    void close();
}

package dev.yonder.ucx;

import static dev.yonder.ucx.Constants.UCP_AM_FLAG_WHOLE_MSG;
import static dev.yonder.ucx.Constants.UCP_AM_HANDLER_PARAM_FIELD_CB;
import static dev.yonder.ucx.Constants.UCP_AM_HANDLER_PARAM_FIELD_FLAGS;
import static dev.yonder.ucx.Constants.UCP_AM_HANDLER_PARAM_FIELD_ID;
import static dev.yonder.ucx.Constants.UCP_AM_RECV_ATTR_FLAG_RNDV;
import static dev.yonder.ucx.Constants.UCP_AM_SEND_FLAG_EAGER;
import static dev.yonder.ucx.Constants.UCP_EP_CLOSE_FLAG_FORCE;
import static dev.yonder.ucx.Constants.UCP_EP_PARAM_FIELD_ERR_HANDLER;
import static dev.yonder.ucx.Constants.UCP_EP_PARAM_FIELD_ERR_HANDLING_MODE;
import static dev.yonder.ucx.Constants.UCP_EP_PARAM_FIELD_REMOTE_ADDRESS;
import static dev.yonder.ucx.Constants.UCP_ERR_HANDLING_MODE_PEER;
import static dev.yonder.ucx.Constants.UCP_OP_ATTR_FIELD_FLAGS;
import static dev.yonder.ucx.Constants.UCP_OP_ATTR_FIELD_MEMH;
import static dev.yonder.ucx.Constants.UCP_OP_ATTR_FLAG_NO_IMM_CMPL;
import static dev.yonder.ucx.Constants.UCP_WORKER_PARAM_FIELD_THREAD_MODE;
import static dev.yonder.ucx.Constants.UCS_ERR_BUSY;
import static dev.yonder.ucx.Constants.UCS_OK;
import static dev.yonder.ucx.Constants.UCS_THREAD_MODE_SERIALIZED;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A UCX worker, for one thread at a time. The calls that start an operation give 0 if it is done, an {@link Ucp#isError
 * error}, or a request.
 */
final class Worker implements AutoCloseable {
    private static final int MESSAGE_ID = 0;

    /** What {@link #progress} finds. These may start operations, but must neither make progress nor close. */
    interface Events {
        /** A whole message in two parts, of which the second may be empty. Its memory is valid during the call only. */
        void arrived(long address, long bytes, long rest, long restBytes);

        void failed(int rank, long status);
    }

    private final Ucp ucp;
    private final Arena arena;
    private final long handle;
    private final MemorySegment plain;
    private final MemorySegment forced;
    private final MemorySegment sending;
    private final MemorySegment unregistered;
    private final MemorySegment wiring;
    private final MemorySegment transferring;
    private final Set<Long> keys = new HashSet<>();
    private long onFailure;
    private boolean progressing;
    private @Nullable Throwable thrownInCallback;

    /** Makes a worker. The arena must outlive it. */
    Worker(Context context, Arena arena) {
        this.ucp = context.ucp;
        this.arena = arena;
        MemorySegment parameters = Context.structure(arena);
        MemorySegment out = arena.allocate(JAVA_LONG);
        Field.WORKER_MASK.set(parameters, UCP_WORKER_PARAM_FIELD_THREAD_MODE);
        Field.WORKER_THREAD_MODE.set(parameters, UCS_THREAD_MODE_SERIALIZED);
        ucp.check(ucp.workerCreate.call(context.handle, parameters.address(), out.address()), "make a worker");
        handle = out.get(JAVA_LONG, 0);
        plain = requestParameters(0, 0);
        forced = requestParameters(UCP_OP_ATTR_FIELD_FLAGS, UCP_EP_CLOSE_FLAG_FORCE);
        long sendMask = UCP_OP_ATTR_FIELD_FLAGS | UCP_OP_ATTR_FIELD_MEMH;
        sending = requestParameters(sendMask, UCP_AM_SEND_FLAG_EAGER);
        unregistered = requestParameters(UCP_OP_ATTR_FIELD_FLAGS, UCP_AM_SEND_FLAG_EAGER);
        wiring = requestParameters(sendMask | UCP_OP_ATTR_FLAG_NO_IMM_CMPL, UCP_AM_SEND_FLAG_EAGER);
        transferring = requestParameters(UCP_OP_ATTR_FIELD_MEMH, 0);
    }

    private MemorySegment requestParameters(long mask, long flags) {
        MemorySegment parameters = Context.structure(arena);
        Field.REQUEST_MASK.set(parameters, mask);
        Field.REQUEST_FLAGS.set(parameters, flags);
        return parameters;
    }

    void listen(Events events) {
        Native.Callback arrival = (_, header, headerBytes, data, bytes, details) -> {
            try {
                // No rank sends by UCX's rendezvous, in which the data is not there yet.
                long attributes = Native.MEMORY.get(JAVA_LONG, details + Field.ARRIVAL_ATTRIBUTES.offset);
                boolean whole = (attributes & UCP_AM_RECV_ATTR_FLAG_RNDV) == 0;
                if (whole && headerBytes > 0) {
                    events.arrived(header, headerBytes, data, bytes);
                } else if (whole) {
                    events.arrived(data, bytes, 0, 0);
                }
            } catch (RuntimeException | Error e) {
                thrownInCallback = e;
            }
            return (byte) UCS_OK;
        };
        Native.Callback failure = (rank, _, status, _, _, _) -> {
            try {
                events.failed((int) rank, status);
            } catch (RuntimeException | Error e) {
                thrownInCallback = e;
            }
            return (byte) UCS_OK;
        };
        onFailure = Native.pointerTo(failure, arena);
        MemorySegment parameters = Context.structure(arena);
        Field.HANDLER_MASK.set(
                parameters,
                UCP_AM_HANDLER_PARAM_FIELD_ID | UCP_AM_HANDLER_PARAM_FIELD_FLAGS | UCP_AM_HANDLER_PARAM_FIELD_CB);
        Field.HANDLER_ID.set(parameters, MESSAGE_ID);
        Field.HANDLER_FLAGS.set(parameters, UCP_AM_FLAG_WHOLE_MSG);
        Field.HANDLER_CALLBACK.set(parameters, Native.pointerTo(arrival, arena));
        ucp.check(ucp.workerSetHandler.call(handle, parameters.address()), "set a message handler");
    }

    byte[] address() {
        MemorySegment out = arena.allocate(JAVA_LONG, 2);
        ucp.check(ucp.workerAddress.call(handle, out.address(), out.address() + Long.BYTES), "give its address");
        byte[] address = Native.bytesAt(out.getAtIndex(JAVA_LONG, 0), out.getAtIndex(JAVA_LONG, 1));
        ucp.workerReleaseAddress.call(handle, out.getAtIndex(JAVA_LONG, 0));
        return address;
    }

    /** The file descriptor that becomes readable at the first event after {@link #arm}. */
    int eventDescriptor() {
        MemorySegment out = arena.allocate(JAVA_INT);
        ucp.check(ucp.workerDescriptor.call(handle, out.address()), "give an event descriptor");
        return out.get(JAVA_INT, 0);
    }

    /** Asks for an event, and tells whether it is safe to sleep until then. */
    boolean arm() {
        long result = ucp.workerArm.call(handle);
        if (Ucp.status(result) == UCS_ERR_BUSY) {
            return false;
        }
        ucp.check(result, "arm its event descriptor");
        return true;
    }

    /** Runs the callbacks that are due, and tells whether anything happened. */
    boolean progress() {
        progressing = true;
        int events = (int) ucp.workerProgress.call(handle);
        progressing = false;
        Throwable thrown = thrownInCallback;
        if (thrown != null) {
            thrownInCallback = null;
            throw Native.unchecked(thrown);
        }
        return events != 0;
    }

    boolean isProgressing() {
        return progressing;
    }

    /** Makes an endpoint, which connects in the background. */
    long connect(int rank, byte[] address) {
        try (Arena scratch = Arena.ofConfined()) {
            MemorySegment parameters = Context.structure(scratch);
            MemorySegment out = scratch.allocate(JAVA_LONG);
            Field.ENDPOINT_MASK.set(
                    parameters,
                    UCP_EP_PARAM_FIELD_REMOTE_ADDRESS
                            | UCP_EP_PARAM_FIELD_ERR_HANDLING_MODE
                            | UCP_EP_PARAM_FIELD_ERR_HANDLER);
            Field.ENDPOINT_ADDRESS.set(
                    parameters, scratch.allocateFrom(JAVA_BYTE, address).address());
            Field.ENDPOINT_ERROR_MODE.set(parameters, UCP_ERR_HANDLING_MODE_PEER);
            Field.ENDPOINT_ERROR_CALLBACK.set(parameters, onFailure);
            Field.ENDPOINT_ERROR_ARGUMENT.set(parameters, rank);
            ucp.check(ucp.endpointCreate.call(handle, parameters.address(), out.address()), "connect");
            return out.get(JAVA_LONG, 0);
        }
    }

    long send(long endpoint, long address, long bytes, long memoryHandle) {
        return ucp.send.call(endpoint, MESSAGE_ID, 0, 0, address, bytes, with(sending, memoryHandle));
    }

    /** Sends a short first part as the message's header, and the rest, which need not be registered, as its data. */
    long sendInTwoParts(long endpoint, long address, long bytes, MemorySegment rest) {
        return ucp.send.call(
                endpoint, MESSAGE_ID, address, bytes, rest.address(), rest.byteSize(), unregistered.address());
    }

    /** Sends as a request, before which UCX 1.13 pairs the endpoint with the peer's if it has not yet. */
    long sendWired(long endpoint, long address, long bytes, long memoryHandle) {
        return ucp.send.call(endpoint, MESSAGE_ID, 0, 0, address, bytes, with(wiring, memoryHandle));
    }

    long put(long endpoint, long local, long bytes, long memoryHandle, long remote, long key) {
        return ucp.put.call(endpoint, local, bytes, remote, key, with(transferring, memoryHandle), 0);
    }

    long get(long endpoint, long local, long bytes, long memoryHandle, long remote, long key) {
        return ucp.get.call(endpoint, local, bytes, remote, key, with(transferring, memoryHandle), 0);
    }

    private static long with(MemorySegment parameters, long memoryHandle) {
        Native.MEMORY.set(JAVA_LONG, parameters.address() + Field.REQUEST_MEMORY_HANDLE.offset, memoryHandle);
        return parameters.address();
    }

    long unpackKey(long endpoint, byte[] packed) {
        try (Arena scratch = Arena.ofConfined()) {
            MemorySegment out = scratch.allocate(JAVA_LONG);
            long buffer = scratch.allocateFrom(JAVA_BYTE, packed).address();
            ucp.check(ucp.keyUnpack.call(endpoint, buffer, out.address()), "unpack a memory key");
            keys.add(out.get(JAVA_LONG, 0));
            return out.get(JAVA_LONG, 0);
        }
    }

    /** Does nothing once the worker is closed. */
    void destroyKey(long key) {
        if (keys.remove(key)) {
            ucp.keyDestroy.call(key);
        }
    }

    /** Completes when the endpoint is connected, and all earlier puts are in the peer's memory. */
    long flush(long endpoint) {
        return ucp.endpointFlush.call(endpoint, plain.address());
    }

    /** Closes an endpoint without asking the peer. Its requests then complete as cancelled. */
    long disconnect(long endpoint) {
        return ucp.endpointClose.call(endpoint, forced.address());
    }

    @Override
    public void close() {
        Set.copyOf(keys).forEach(this::destroyKey);
        ucp.workerDestroy.call(handle);
    }
}

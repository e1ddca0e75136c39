package dev.yonder.ucx;

import static dev.yonder.ucx.Constants.UCS_INPROGRESS;
import static dev.yonder.ucx.Constants.UCS_OK;

import dev.yonder.error.YonderException;
import dev.yonder.ucx.Staging.Buffer;
import java.util.ArrayDeque;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** The UCX endpoint to one peer, and the requests that are under way on it, which retire in the order of their start. */
final class Endpoint {
    /** The staging memory that the stream to one peer may hold. */
    private static final int MOST_STAGED_BYTES = 1 << 20;

    final int rank;

    private final Lane lane;
    private final Runnable onRetired;
    private final ArrayDeque<Request> requests = new ArrayDeque<>();
    private final ArrayDeque<Request> spare = new ArrayDeque<>();
    private long handle;
    private long stagedBytes;
    private @Nullable String failure;

    /** Whether the lane has this endpoint in its list of those with requests. */
    boolean listed;

    Endpoint(Lane lane, int rank, Runnable onRetired) {
        this.onRetired = onRetired;
        this.lane = lane;
        this.rank = rank;
    }

    long handle() {
        return handle;
    }

    /** Whether operations may be started. */
    boolean isOpen() {
        return handle != 0 && failure == null;
    }

    boolean hasRoom() {
        return stagedBytes < MOST_STAGED_BYTES;
    }

    /** Whether a record is unsent. It may wait for the peer's process to make room, and all behind it would too. */
    boolean hasRecordsUnderWay() {
        return stagedBytes > 0;
    }

    boolean isIdle() {
        return requests.isEmpty();
    }

    /** Whether the endpoint is closed, and UCX has yet to cancel some of its requests. */
    boolean isCancelling() {
        return handle == 0 && !isIdle();
    }

    /** What went wrong first, reading on from "rank 3". */
    @Nullable
    String failure() {
        return failure;
    }

    void open(String address) {
        try {
            handle = lane.worker.connect(rank, Base64.getDecoder().decode(address.substring(Records.SCHEME.length())));
        } catch (YonderException e) {
            Alarm.requireSpareDescriptor();
            fail("cannot be reached: " + e.getMessage());
        }
    }

    /** Keeps the endpoint from being idle until it is connected and has sent everything. */
    void flush() {
        if (isOpen()) {
            follow(lane.worker.flush(handle), null);
        }
    }

    void fail(long status) {
        fail("is lost to UCX without having left (UCX says: " + lane.context.ucp.describe(status) + ")");
    }

    void fail(String cause) {
        if (failure == null) {
            failure = cause;
            lane.broke(rank);
        }
    }

    /** Follows a record that was just sent, and frees its buffer when UCX has done with it. */
    void follow(long result, @Nullable Buffer buffer) {
        follow(result, null, buffer, 0, buffer == null ? 0 : buffer.capacity());
    }

    /** Follows an operation that was just started, which may be a piece of a transfer. */
    void follow(long result, @Nullable Transfer transfer, @Nullable Buffer buffer, long offset, long bytes) {
        Request request = spare.isEmpty() ? new Request() : spare.removeLast();
        request.handle = result;
        request.transfer = transfer;
        request.buffer = buffer;
        request.offset = offset;
        request.bytes = bytes;
        stagedBytes += transfer == null ? bytes : 0;
        if (result == UCS_OK || Ucp.isError(result)) {
            end(request, result);
        } else {
            requests.addLast(request);
            lane.awaits(this);
        }
    }

    /** Retires the requests that are complete, and tells whether there were any. */
    boolean retire() {
        boolean any = false;
        for (Request request = requests.peekFirst(); request != null; request = requests.peekFirst()) {
            long status = status(request);
            if (status == UCS_INPROGRESS) {
                break;
            }
            lane.context.ucp.requestFree.call(request.handle);
            end(requests.removeFirst(), status);
            any = true;
        }
        if (any) {
            onRetired.run();
        }
        return any;
    }

    private long status(Request request) {
        return Ucp.status(lane.context.ucp.requestStatus.call(request.handle));
    }

    private void end(Request request, long status) {
        if (status != UCS_OK) {
            fail(status);
        }
        if (request.transfer == null) {
            stagedBytes -= request.bytes;
        } else {
            request.transfer.pieceEnded(status == UCS_OK, request.buffer, request.offset, request.bytes);
        }
        if (request.buffer != null) {
            lane.staging.giveBack(request.buffer);
        }
        spare.addLast(request);
    }

    /** Cancels what is under way. Not from within a callback. */
    void close() {
        long closing = handle;
        handle = 0;
        if (closing != 0) {
            follow(lane.worker.disconnect(closing), null);
        }
    }

    /** Leaves what is still under way to the worker's end. */
    void forgetRequests() {
        while (!requests.isEmpty()) {
            Request request = requests.removeFirst();
            lane.context.ucp.requestFree.call(request.handle);
            if (request.transfer != null) {
                request.transfer.unpin(request.buffer);
            }
        }
    }

    private static final class Request {
        long handle;
        long offset;
        long bytes;

        @Nullable
        Transfer transfer;

        @Nullable
        Buffer buffer;
    }
}

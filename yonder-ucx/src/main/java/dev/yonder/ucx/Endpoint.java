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
    /** The staging memory that one peer may hold. */
    private static final int MOST_STAGED_BYTES = 1 << 20;

    private final Lane lane;
    private final int rank;
    private final ArrayDeque<Request> requests = new ArrayDeque<>();
    private final ArrayDeque<Request> spare = new ArrayDeque<>();
    private long handle;
    private long stagedBytes;
    private @Nullable String failure;

    /** Whether the lane has this endpoint in its list of those with requests. */
    boolean listed;

    Endpoint(Lane lane, int rank) {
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

    boolean isIdle() {
        return requests.isEmpty();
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
            fail("cannot be reached: " + e.getMessage());
        }
    }

    void fail(long status) {
        fail("is lost to UCX without having left: " + lane.context.ucp.describe(status));
    }

    void fail(String cause) {
        if (failure == null) {
            failure = cause;
            lane.broke(rank);
        }
    }

    /** Follows an operation that was just started, and frees its buffer when UCX has done with it. */
    void follow(long result, @Nullable Buffer buffer) {
        if (Ucp.isError(result)) {
            fail(result);
        }
        if (result == 0 || Ucp.isError(result)) {
            if (buffer != null) {
                lane.staging.giveBack(buffer);
            }
            return;
        }
        Request request = spare.isEmpty() ? new Request() : spare.removeLast();
        request.handle = result;
        request.buffer = buffer;
        stagedBytes += buffer == null ? 0 : buffer.capacity();
        requests.addLast(request);
        lane.awaits(this);
    }

    /** Retires the requests that are complete, and tells whether there were any. */
    boolean retire() {
        Ucp ucp = lane.context.ucp;
        boolean any = false;
        for (Request request = requests.peekFirst(); request != null; request = requests.peekFirst()) {
            long status = Ucp.status(ucp.requestStatus.call(request.handle));
            if (status == UCS_INPROGRESS) {
                break;
            }
            ucp.requestFree.call(request.handle);
            requests.removeFirst();
            if (status != UCS_OK) {
                fail(status);
            }
            if (request.buffer != null) {
                stagedBytes -= request.buffer.capacity();
                lane.staging.giveBack(request.buffer);
            }
            spare.addLast(request);
            any = true;
        }
        return any;
    }

    /** Cancels what is under way. Not from within a callback. */
    void close() {
        long closing = handle;
        handle = 0;
        if (closing != 0) {
            follow(lane.worker.disconnect(closing), null);
        }
    }

    private static final class Request {
        long handle;

        @Nullable
        Buffer buffer;
    }
}

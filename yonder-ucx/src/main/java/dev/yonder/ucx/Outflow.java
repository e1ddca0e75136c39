package dev.yonder.ucx;

import static dev.yonder.ucx.Records.IN_PLACE_BYTES;

import dev.yonder.ucx.Staging.Buffer;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Cuts the stream to one peer into numbered {@link Records}, and hands them to UCX. */
final class Outflow {
    private final Lane lane;
    private final Endpoint endpoint;
    private final long proof;
    private final int mostBytes;
    private int nextSequence;

    /** What UCX is sending from the writer's own memory, which this reference keeps allocated. */
    private @Nullable MemorySegment inPlace;

    Outflow(Lane lane, Endpoint endpoint, int peer) {
        this.lane = lane;
        this.endpoint = endpoint;
        this.proof = lane.proof(lane.rank, peer);
        this.mostBytes = Records.mostStreamBytes(lane.context.rdma);
    }

    /**
     * Writes as a {@link dev.yonder.internal.transport.Link} does.
     *
     * @param steady whether UCX may read the payload after this returns
     */
    long write(MemorySegment packed, MemorySegment payload, boolean steady) {
        long total = packed.byteSize() + payload.byteSize();
        // A device would need the memory registered for each record, and its large puts do not come this way.
        long bytesInPlace = steady && !lane.context.rdma && lane.context.ucp.sendsInPlace
                ? payload.byteSize() / IN_PLACE_BYTES * IN_PLACE_BYTES
                : 0;
        long taken = 0;
        while (taken < total && endpoint.isOpen() && endpoint.hasRoom() && !readsPayload()) {
            if (inPlace != null) {
                inPlace = null;
                taken += IN_PLACE_BYTES;
            } else if (total - taken <= bytesInPlace) {
                sendInPlace(payload.asSlice(taken - packed.byteSize(), IN_PLACE_BYTES));
            } else {
                long count = Math.min(total - bytesInPlace - taken, mostBytes);
                Buffer buffer = lane.staging.take(Records.HEADER_BYTES + count);
                try {
                    copy(packed, payload, taken, buffer.address() + Records.HEADER_BYTES, count);
                } catch (IllegalStateException arenaClosed) {
                    lane.staging.giveBack(buffer);
                    if (taken == 0) {
                        throw arenaClosed;
                    }
                    break;
                }
                send(Records.DATA, buffer, count);
                taken += count;
            }
        }
        return taken;
    }

    /** Whether UCX may still read the writer's own memory. */
    boolean readsPayload() {
        return inPlace != null && endpoint.hasRecordsUnderWay();
    }

    /** Lets the collector have a payload that will not be written on, unless UCX may still read it. */
    void forgetPayload() {
        if (!readsPayload()) {
            inPlace = null;
        }
    }

    /** Copies a range of the two parts together. */
    private static void copy(MemorySegment packed, MemorySegment payload, long from, long to, long count) {
        if (!payload.scope().isAlive()) {
            throw new IllegalStateException("the payload's arena is closed");
        }
        long ofPacked = Math.clamp(packed.byteSize() - from, 0, count);
        if (ofPacked > 0) {
            MemorySegment.copy(packed, from, Native.MEMORY, to, ofPacked);
        }
        if (ofPacked < count) {
            MemorySegment.copy(
                    payload, from + ofPacked - packed.byteSize(), Native.MEMORY, to + ofPacked, count - ofPacked);
        }
    }

    /** Sends a record that carries no bytes of the stream. */
    void signal(int kind) {
        if (endpoint.isOpen()) {
            send(kind, lane.staging.take(Records.HEADER_BYTES), 0);
        }
    }

    private void send(int kind, Buffer buffer, long bytes) {
        Records.writeHeader(buffer.address(), proof, lane.rank, nextSequence++, kind);
        long size = Records.HEADER_BYTES + bytes;
        endpoint.follow(
                kind == Records.WIRED
                        ? lane.worker.sendWired(endpoint.handle(), buffer.address(), size, buffer.memoryHandle())
                        : lane.worker.send(endpoint.handle(), buffer.address(), size, buffer.memoryHandle()),
                buffer);
    }

    private void sendInPlace(MemorySegment bytes) {
        inPlace = bytes;
        Buffer header = lane.staging.take(Records.HEADER_BYTES);
        Records.writeHeader(header.address(), proof, lane.rank, nextSequence++, Records.DATA);
        endpoint.follow(
                lane.worker.sendInTwoParts(endpoint.handle(), header.address(), Records.HEADER_BYTES, bytes), header);
    }
}

package dev.yonder.ofi;

import static dev.yonder.ofi.Constants.FI_EAGAIN;

import dev.yonder.internal.transport.fabric.BounceBuffers;
import dev.yonder.internal.transport.fabric.BounceBuffers.Buffer;
import dev.yonder.internal.transport.fabric.RecordFormat;
import dev.yonder.internal.transport.fabric.Worker;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Records, reads and writes on one reliable unconnected endpoint. An endpoint's handle is its place in a list, from 1. */
final class OfiWorker implements Worker {
    /**
     * How long operations to a dead peer get to complete. The device may be using the caller's memory until they do.
     */
    private static final long DEVICE_GRACE_NANOS = TimeUnit.SECONDS.toNanos(1);

    /**
     * Bounds the drain at close. Peers soon run out of credit, so only traffic from outside the job could last this
     * long.
     */
    private static final long LONGEST_DRAIN_NANOS = TimeUnit.SECONDS.toNanos(5);

    private static final long SHORTEST_NAP_NANOS = 20_000;
    private static final long LONGEST_NAP_NANOS = 1_000_000;

    final Port port;

    private final Runnable closePort;
    private final Traits traits;
    private final long injectBytes;
    private final Regions regions;
    private final Calls calls;
    private final Operations operations;
    private final Outbox outbox;
    private final Inbox inbox;
    private final Completions completions;
    private final List<Destination> destinations = new ArrayList<>();
    private @Nullable Events events;
    private long napNanos;
    private long sleepLimitNanos = Long.MAX_VALUE;
    private boolean closed;

    /**
     * Wraps an open port, and creates no further libfabric endpoint or queue.
     *
     * @param closePort closes the port, now or later
     */
    OfiWorker(Port port, boolean rdma, Runnable closePort) {
        this.port = port;
        this.closePort = closePort;
        this.injectBytes = port.offer.injectBytes();
        this.traits = port.offer.traits(rdma);
        this.regions = new Regions(port);
        this.calls = new Calls(port);
        this.operations = new Operations(port.arena);
        this.outbox = new Outbox(calls, operations, port.offer.sendSlots());
        // A peer may differ in whether it uses RDMA, and without that its records are the longest.
        int recordBytes = port.offer.traits(false).mostRecordBytes();
        this.inbox = new Inbox(port, calls, operations, new BounceBuffers(this), recordBytes);
        this.completions = new Completions(port, this::completed);
    }

    @Override
    public Traits traits() {
        return traits;
    }

    @Override
    public Arena arena() {
        return port.arena;
    }

    @Override
    public byte[] address() {
        return port.address();
    }

    @Override
    public void listen(Events listener) {
        events = listener;
        inbox.widen(0);
        inbox.post();
    }

    /**
     * Posts more receive buffers. It is called when a running peer's records do not arrive, since all buffers may be
     * occupied.
     */
    void widenInbox(int peers) {
        inbox.widen(peers);
    }

    @Override
    public boolean progress() {
        inbox.post();
        boolean happened = completions.poll();
        happened |= outbox.hasBacklog() && outbox.retry();
        if (happened) {
            napNanos = 0;
        }
        return happened;
    }

    /**
     * A poll ends behind each record. If that ends a thread's wait, the thread can then post a receive before the next
     * record is handled, whose payload would otherwise be copied aside or be dropped and sent again.
     */
    private boolean completed(long context, long status, long bytes) {
        Operation operation = operations.byContext(context);
        if (operation.kind != Operation.Kind.RECEIVE) {
            outbox.completed(operation, status);
            return true;
        }
        // A receive fails if its sender dies in mid-record, or if a stranger's message is too long.
        inbox.recycle(operation);
        if (status == DONE && !closed && bytes <= operation.bytes) {
            Objects.requireNonNull(events)
                    .arrived(Objects.requireNonNull(operation.buffer).memory(), 0, bytes, 0, 0);
        }
        return false;
    }

    @Override
    public boolean hasUnhandledEvents() {
        return completions.hasUnhandled();
    }

    @Override
    public boolean keepsLastRecord() {
        return true;
    }

    @Override
    public boolean isProgressing() {
        return false;
    }

    @Override
    public int eventDescriptor() {
        return port.eventDescriptor;
    }

    @Override
    public boolean arm() {
        int result = port.eventDescriptor == NO_DESCRIPTOR ? -1 : port.tryWait();
        // The provider signals no event when its send queue has room again, so a backlog needs timed polling.
        boolean needsNap = result != 0 || outbox.hasBacklog();
        napNanos = Math.clamp(2 * napNanos, SHORTEST_NAP_NANOS, LONGEST_NAP_NANOS);
        sleepLimitNanos = needsNap ? napNanos : Long.MAX_VALUE;
        return result != -FI_EAGAIN;
    }

    /** How long the thread that called {@link #arm} may sleep before it must poll. */
    long sleepLimitNanos() {
        return sleepLimitNanos;
    }

    @Override
    public long connect(int rank, byte[] address) {
        destinations.add(new Destination(port.insert(address)));
        return destinations.size();
    }

    private Destination destination(long endpoint) {
        return destinations.get((int) endpoint - 1);
    }

    @Override
    public boolean closesInHandshake() {
        return true;
    }

    @Override
    public long disconnect(long endpoint) {
        outbox.disconnect(destination(endpoint), traits.rdma() ? DEVICE_GRACE_NANOS : 0);
        return DONE;
    }

    @Override
    public long send(long endpoint, int kind, Buffer record, long bytes) {
        Destination to = destination(endpoint);
        // Control records are never injected. A rank closes right after its last one, and so needs that one's
        // completion.
        boolean injected = bytes <= injectBytes && kind == RecordFormat.DATA;
        if (injected && to.backlog.isEmpty()) {
            long result = calls.inject(record.address(), bytes, to.address);
            if (result != -FI_EAGAIN) {
                return result;
            }
        }
        Operation.Kind way = injected ? Operation.Kind.INJECT : Operation.Kind.SEND;
        return outbox.start(operations.take(way, record.address(), bytes, record.memoryHandle()), to);
    }

    @Override
    public long put(long endpoint, long local, long bytes, long memoryHandle, long remote, long key) {
        return transfer(operations.take(Operation.Kind.WRITE, local, bytes, memoryHandle), endpoint, remote, key);
    }

    @Override
    public long get(long endpoint, long local, long bytes, long memoryHandle, long remote, long key) {
        return transfer(operations.take(Operation.Kind.READ, local, bytes, memoryHandle), endpoint, remote, key);
    }

    private long transfer(Operation operation, long endpoint, long remote, long key) {
        operation.remote = remote;
        operation.key = key;
        return outbox.start(operation, destination(endpoint));
    }

    /** A write completes only when it is in the peer's memory, so a flush has nothing to send. */
    @Override
    public long flush(long endpoint) {
        return Operations.BARRIER;
    }

    @Override
    public long status(long request) {
        return request == Operations.BARRIER ? DONE : outbox.status(operations.byHandle(request));
    }

    @Override
    public void free(long request, @Nullable Buffer buffer) {
        if (request != Operations.BARRIER) {
            outbox.free(operations.byHandle(request), buffer);
        }
    }

    @Override
    public String describe(long error) {
        return "is lost to libfabric without having left (libfabric says: " + port.library.describe(error) + ")";
    }

    @Override
    public long register(long address, long bytes) {
        return regions.register(address, bytes);
    }

    @Override
    public void deregister(long memoryHandle) {
        if (!closed) {
            regions.deregister(memoryHandle);
        }
    }

    @Override
    public byte[] packKey(long memoryHandle) {
        return Regions.packKey(memoryHandle);
    }

    @Override
    public long remoteAddress(long memoryHandle, long address) {
        return regions.remoteAddress(memoryHandle, address);
    }

    @Override
    public long unpackKey(long endpoint, byte[] packed) {
        return Regions.unpackKey(packed);
    }

    /** A libfabric key is a plain number, so there is nothing to free. */
    @Override
    public void destroyKey(long key) {}

    @Override
    public void close() {
        closed = true;
        try {
            drain();
        } finally {
            regions.beforeEndpointCloses();
            closePort.run();
        }
    }

    /** The shm provider of libfabric 1.22 crashes if it closes while it keeps records that no receive has taken. */
    private void drain() {
        long start = System.nanoTime();
        boolean more = true;
        while (more && System.nanoTime() - start < LONGEST_DRAIN_NANOS) {
            more = progress();
        }
    }
}

package dev.yonder.ofi;

import static dev.yonder.ofi.Constants.FI_EAGAIN;
import static dev.yonder.ofi.Constants.FI_ECANCELED;

import dev.yonder.internal.transport.fabric.BounceBuffers.Buffer;
import dev.yonder.internal.transport.fabric.Worker;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Hands a worker's sends, reads and writes to the provider, and keeps those for which that has no room yet. */
final class Outbox {
    /** Each peer may use 1/SHARES of the provider's send queue, so that a paused peer cannot fill it. */
    private static final int SHARES = 8;

    private static final int LEAST_SLOTS_PER_PEER = 8;

    private final Calls calls;
    private final Operations operations;
    private final long slotsPerPeer;
    private final List<Destination> backlogged = new ArrayList<>();

    Outbox(Calls calls, Operations operations, long slots) {
        this.calls = calls;
        this.operations = operations;
        this.slotsPerPeer = Math.max(LEAST_SLOTS_PER_PEER, slots / SHARES);
    }

    /** Posts an operation or adds it to the backlog, and returns its handle. */
    long start(Operation operation, Destination to) {
        operation.destination = to;
        if (!to.backlog.isEmpty()) {
            to.backlog.addLast(operation);
        } else if (!tryPost(operation, to)) {
            to.backlog.addLast(operation);
            backlogged.add(to);
        }
        return operation.handle;
    }

    /** A provider also answers {@code -FI_EAGAIN} while it connects, and some do so for ever if the peer is dead. */
    private boolean tryPost(Operation operation, Destination to) {
        long result = to.posted < slotsPerPeer ? calls.post(operation, to.address) : -FI_EAGAIN;
        if (result == 0 && operation.kind != Operation.Kind.INJECT) {
            operation.posted = true;
            to.posted++;
        } else if (result != -FI_EAGAIN) {
            operation.status = result;
        }
        return result != -FI_EAGAIN;
    }

    boolean hasBacklog() {
        return !backlogged.isEmpty();
    }

    /** Tells whether anything left the backlog. */
    boolean retry() {
        boolean any = false;
        for (int i = backlogged.size() - 1; i >= 0; i--) {
            Destination to = backlogged.get(i);
            while (!to.backlog.isEmpty() && tryPost(to.backlog.getFirst(), to)) {
                to.backlog.removeFirst();
                any = true;
            }
            if (to.backlog.isEmpty()) {
                backlogged.set(i, backlogged.getLast());
                backlogged.removeLast();
            }
        }
        return any;
    }

    void completed(Operation operation, long status) {
        operation.posted = false;
        operation.status = status;
        Objects.requireNonNull(operation.destination).posted--;
        if (operation.orphaned) {
            operations.giveBack(operation);
        }
    }

    /**
     * Cancels the backlog, and lets posted operations count as cancelled after the grace period. libfabric cannot
     * cancel an operation that has begun, and some providers never complete one to a dead peer.
     */
    void disconnect(Destination to, long graceNanos) {
        to.disconnected = true;
        to.givenUpNanos = System.nanoTime() + graceNanos;
        to.backlog.forEach(operation -> operation.status = -FI_ECANCELED);
        to.backlog.clear();
        backlogged.remove(to);
    }

    long status(Operation operation) {
        Destination to = Objects.requireNonNull(operation.destination);
        boolean givenUp = operation.posted && to.disconnected && System.nanoTime() - to.givenUpNanos >= 0;
        return givenUp ? -FI_ECANCELED : operation.status;
    }

    void free(Operation operation, @Nullable Buffer buffer) {
        operation.buffer = buffer;
        if (operation.status == Worker.UNDER_WAY) {
            operation.orphaned = true;
        } else {
            operations.giveBack(operation);
        }
    }
}

package dev.yonder.internal.protocol.gpu;

import dev.yonder.error.WaitInterruptedException;
import dev.yonder.internal.channel.Completion;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.HandlerThread;
import dev.yonder.internal.channel.Waiting;
import dev.yonder.internal.protocol.rendezvous.PiecewiseTransfers;
import dev.yonder.internal.protocol.rendezvous.Pull;
import dev.yonder.internal.protocol.tagged.Envelope;
import dev.yonder.internal.protocol.tagged.Receives;
import dev.yonder.internal.protocol.tagged.Reservation;
import java.util.function.Supplier;

/**
 * Tagged receives into GPU memory. Like a receive into host memory, each either gets its whole message or leaves it for
 * a later call.
 */
public final class GpuReceives {
    private final Engine engine;
    private final PiecewiseTransfers transfers;
    private final PeerLocks peerLocks = new PeerLocks();

    GpuReceives(Engine engine, PiecewiseTransfers transfers) {
        this.engine = engine;
        this.transfers = transfers;
    }

    /** Checks the arguments and waits for the buffer's stream. Returns a task that does the receive itself. */
    public Supplier<Envelope> prepare(Receives team, int rank, int tag, GpuRegion into, long timeoutNanos) {
        Reservation reservation = team.reserve(rank, tag, into.bytes());
        awaitWritable(into);
        return () -> {
            reservation.await(timeoutNanos);
            return land(reservation, into, timeoutNanos);
        };
    }

    public Envelope receive(Receives.Claim claim, GpuRegion into) {
        awaitWritable(into);
        return land(claim.reserve(into.bytes()), into, Waiting.FOREVER);
    }

    private static void awaitWritable(GpuRegion into) {
        HandlerThread.refuse("receive");
        into.checkWritable();
        into.awaitStream();
    }

    private Envelope land(Reservation reservation, GpuRegion into, long timeoutNanos) {
        ReceiveOperation operation = new ReceiveOperation(engine, transfers, peerLocks, reservation, into);
        if (reservation.isHere()) {
            operation.land(null);
            return operation.result();
        }
        engine.run(() -> operation.startLanding(null));
        try {
            await(operation, timeoutNanos);
        } catch (RuntimeException | Error e) {
            operation.abandon(e);
            if (!operation.hasLanded()) {
                throw e;
            }
            return operation.result();
        }
        operation.checkSucceeded();
        return operation.result();
    }

    /** Neither the time limit nor a first interrupt stops a message that keeps arriving. */
    private void await(ReceiveOperation operation, long timeoutNanos) {
        try {
            if (!engine.waiting().await(operation, timeoutNanos) && !awaitWhileProgressing(operation)) {
                throw engine.waiting().timedOut(operation, timeoutNanos);
            }
        } catch (WaitInterruptedException e) {
            Thread.interrupted();
            try {
                if (!awaitWhileProgressing(operation)) {
                    throw e;
                }
            } finally {
                Thread.currentThread().interrupt();
            }
        }
    }

    private boolean awaitWhileProgressing(ReceiveOperation operation) {
        for (int seen = -1; seen != operation.progress(); ) {
            seen = operation.progress();
            if (engine.waiting().await(operation, Pull.PATIENCE_NANOS)) {
                return true;
            }
        }
        return false;
    }

    /** Puts a received message back, because the call that it belongs to is about to throw. */
    public void putBack(Receives team, Envelope received, GpuRegion into) {
        team.putBack(received, into.slice(0, received.bytes()).copyOnHeap());
    }

    public Completion<Envelope> receiveAsync(Receives team, int rank, int tag, GpuRegion into) {
        into.checkWritable();
        Reservation reservation = team.reserve(rank, tag, into.bytes());
        ReceiveOperation operation = new ReceiveOperation(engine, transfers, peerLocks, reservation, into);
        Completion<?> matching = reservation.matching();
        return into.startBehindStream(engine, ready -> {
            reservation.post();
            matching.whenOver(() -> {
                if (matching.failure() == null) {
                    operation.startLanding(ready);
                } else {
                    operation.settle(matching.failure());
                }
            });
            return operation;
        });
    }
}

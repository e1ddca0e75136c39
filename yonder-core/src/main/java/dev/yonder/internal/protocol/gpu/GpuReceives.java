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

/** Tagged receives into a GPU. As a host's does, each either gets its message or leaves it whole for a later call. */
public final class GpuReceives {
    private final Engine engine;
    private final PiecewiseTransfers transfers;
    private final PeerTurns turns = new PeerTurns();

    GpuReceives(Engine engine, PiecewiseTransfers transfers) {
        this.engine = engine;
        this.transfers = transfers;
    }

    /** Refuses bad arguments and waits for the buffer's stream. Gives the rest of the receive. */
    public Supplier<Envelope> prepare(Receives team, int rank, int tag, Region into, long timeoutNanos) {
        Reservation reservation = team.reserve(rank, tag, into.bytes());
        awaitWritable(into);
        return () -> {
            reservation.await(timeoutNanos);
            return land(reservation, into, timeoutNanos);
        };
    }

    public Envelope receive(Receives.Claim claim, Region into) {
        awaitWritable(into);
        return land(claim.reserve(into.bytes()), into, Waiting.FOREVER);
    }

    private static void awaitWritable(Region into) {
        HandlerThread.refuse("receive");
        into.checkWritable();
        into.awaitStream();
    }

    private Envelope land(Reservation reservation, Region into, long timeoutNanos) {
        Receiving receiving = new Receiving(engine, transfers, turns, reservation, into);
        if (reservation.isHere()) {
            receiving.land(null);
            return receiving.result();
        }
        engine.run(() -> receiving.startLanding(null));
        try {
            await(receiving, timeoutNanos);
        } catch (RuntimeException | Error e) {
            receiving.abandon(e);
            if (!receiving.hasLanded()) {
                throw e;
            }
            return receiving.result();
        }
        receiving.checkSucceeded();
        return receiving.result();
    }

    /** Neither the time limit nor a first interrupt stops a message that keeps arriving. */
    private void await(Receiving receiving, long timeoutNanos) {
        try {
            if (!engine.waiting().await(receiving, timeoutNanos) && !awaitWhileProgressing(receiving)) {
                throw engine.waiting().timedOut(receiving, timeoutNanos);
            }
        } catch (WaitInterruptedException e) {
            Thread.interrupted();
            try {
                if (!awaitWhileProgressing(receiving)) {
                    throw e;
                }
            } finally {
                Thread.currentThread().interrupt();
            }
        }
    }

    private boolean awaitWhileProgressing(Receiving receiving) {
        for (int seen = -1; seen != receiving.progress(); ) {
            seen = receiving.progress();
            if (engine.waiting().await(receiving, Pull.PATIENCE_NANOS)) {
                return true;
            }
        }
        return false;
    }

    /** Undoes a receive whose call throws after all. */
    public void putBack(Receives team, Envelope received, Region into) {
        team.putBack(received, into.slice(0, received.bytes()).copyOnHeap());
    }

    public Completion<Envelope> receiveAsync(Receives team, int rank, int tag, Region into) {
        into.checkWritable();
        Reservation reservation = team.reserve(rank, tag, into.bytes());
        Receiving receiving = new Receiving(engine, transfers, turns, reservation, into);
        Completion<?> matching = reservation.matching();
        return into.startBehindStream(engine, ready -> {
            reservation.post();
            matching.whenOver(() -> {
                if (matching.failure() == null) {
                    receiving.startLanding(ready);
                } else {
                    receiving.settle(matching.failure());
                }
            });
            return receiving;
        });
    }
}

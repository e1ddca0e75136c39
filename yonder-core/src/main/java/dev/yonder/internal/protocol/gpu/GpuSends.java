package dev.yonder.internal.protocol.gpu;

import dev.yonder.error.WaitInterruptedException;
import dev.yonder.internal.channel.Completion;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.HandlerThread;
import dev.yonder.internal.protocol.gpu.Streams.Marker;
import dev.yonder.internal.protocol.rendezvous.PendingSends;
import dev.yonder.internal.protocol.rendezvous.PiecewiseTransfers;
import dev.yonder.internal.protocol.tagged.SendTarget;
import dev.yonder.internal.protocol.tagged.Sends;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Tagged sends from GPU memory. A small payload is copied to the host and sent eagerly. A large one stays on the GPU
 * and goes by rendezvous.
 */
public final class GpuSends {
    private final Engine engine;
    private final PiecewiseTransfers transfers;
    private final PeerLocks peerLocks = new PeerLocks();
    private final int eagerBytes;

    GpuSends(Engine engine, PiecewiseTransfers transfers) {
        this.engine = engine;
        this.transfers = transfers;
        this.eagerBytes = engine.settings().eagerBytes();
    }

    /** Sends, and returns when the data may be changed. A synchronous send is always offered. */
    public void send(Sends team, int rank, int tag, GpuRegion data, boolean synchronous) {
        HandlerThread.refuse("send");
        data.awaitStream();
        if (synchronous || data.bytes() > eagerBytes) {
            finish(engine.locked(() -> offer(team.addressee(rank, tag), data, null)));
        } else {
            team.send(rank, tag, data.copyOnHeap(), false);
        }
    }

    /** Sends while it receives, so that neither waits for the other. If the send fails, the receive is undone. */
    public <R> R sendDuring(Sends team, int rank, int tag, GpuRegion data, Supplier<R> receive, Consumer<R> undo) {
        data.awaitStream();
        Completion<?> send = data.bytes() > eagerBytes
                ? engine.locked(() -> offer(team.addressee(rank, tag), data, null))
                : team.sendAsync(rank, tag, data.copyOnHeap(), false);
        R received;
        try {
            received = receive.get();
        } catch (RuntimeException | Error e) {
            if (send instanceof GpuOffer offer) {
                offer.goOnFromCopy(e);
            }
            throw e;
        }
        try {
            if (send != null) {
                finish(send);
            }
        } catch (WaitInterruptedException e) {
            // The receive is done. If the send goes on from a copy, the call succeeds, and the thread stays
            // interrupted.
            if (Objects.requireNonNull(send).isOver() && send.failure() != null) {
                undo.accept(received);
                send.checkSucceeded();
            }
        } catch (RuntimeException | Error e) {
            undo.accept(received);
            throw e;
        }
        return received;
    }

    /** Waits for a send. However this ends, the user's buffer is free. */
    private void finish(Completion<?> send) {
        try {
            engine.waiting().result(send);
        } catch (RuntimeException | Error e) {
            if (send instanceof GpuOffer offer && e instanceof WaitInterruptedException) {
                offer.goOnFromCopy(e);
            } else if (send instanceof GpuOffer offer) {
                offer.abandon(e);
            }
            throw e;
        }
    }

    /** Starts a send, which takes its place among the sender's messages now. */
    public Completion<?> sendAsync(Sends team, int rank, int tag, GpuRegion data) {
        PendingSends pending = team.admitAsync(rank);
        return data.startBehindStream(engine, ready -> {
            SendTarget addressee = team.addressee(rank, tag);
            int target = addressee.peer().rank();
            return data.bytes() > eagerBytes
                    ? pending.addKeeping(target, 0, offer(addressee, data, ready))
                    : pending.addKeeping(target, data.bytes(), new GpuEagerSend(engine, addressee).start(data, ready));
        });
    }

    private GpuOffer offer(SendTarget addressee, GpuRegion data, @Nullable Marker ready) {
        GpuOffer offer = new GpuOffer(engine, transfers, peerLocks, addressee, data, ready);
        addressee.announce(offer.register(), data.bytes());
        return offer;
    }
}

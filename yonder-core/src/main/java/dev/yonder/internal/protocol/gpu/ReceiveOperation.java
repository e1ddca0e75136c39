package dev.yonder.internal.protocol.gpu;

import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.memory.Loan;
import dev.yonder.internal.memory.gpu.GpuContext;
import dev.yonder.internal.memory.gpu.GpuContext.Direction;
import dev.yonder.internal.protocol.gpu.Streams.Marker;
import dev.yonder.internal.protocol.rendezvous.Offer.Descriptor;
import dev.yonder.internal.protocol.rendezvous.PiecewiseFetch;
import dev.yonder.internal.protocol.rendezvous.PiecewiseTransfers;
import dev.yonder.internal.protocol.tagged.Envelope;
import dev.yonder.internal.protocol.tagged.Reservation;
import dev.yonder.internal.settings.Setting;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * One receive into GPU memory. A large message is copied directly from the sender's GPU where possible, and otherwise
 * staged through the host in pieces.
 */
final class ReceiveOperation extends StagedOperation<Envelope> {
    private final PiecewiseTransfers transfers;
    private final PeerLocks peerLocks;
    private final Reservation reservation;
    private final GpuRegion into;
    private final AtomicInteger pieces = new AtomicInteger();
    private volatile boolean landed;

    ReceiveOperation(
            Engine engine, PiecewiseTransfers transfers, PeerLocks peerLocks, Reservation reservation, GpuRegion into) {
        super(engine);
        this.transfers = transfers;
        this.peerLocks = peerLocks;
        this.reservation = reservation;
        this.into = into;
    }

    /** The pieces that have come. */
    int progress() {
        return pieces.get();
    }

    /** Whether the message is in the buffer, even if the receive was given up meanwhile. */
    boolean hasLanded() {
        return landed;
    }

    /** Starts copying the matched message into the buffer, on a thread of its own. Under the engine lock. */
    void startLanding(@Nullable Marker ready) {
        transfers.countReceives(1);
        whenOver(() -> transfers.countReceives(-1));
        forkLast(() -> land(ready));
    }

    /**
     * Copies the matched message into the buffer, with no lock. After a failure the message can be received again,
     * unless the sender failed.
     */
    void land(@Nullable Marker ready) {
        try {
            if (ready != null) {
                ready.await();
            }
            GpuRegion place = into.slice(0, result().bytes());
            place.checkWritable();
            Descriptor offered = reservation.offered();
            if (offered == null) {
                place.copyNow(Direction.TO_DEVICE, reservation.payload());
            } else {
                fetch(transfers.fetch(offered), place);
            }
            landed = true;
            reservation.consume();
        } finally {
            reservation.giveBack();
        }
    }

    private void fetch(PiecewiseFetch fetch, GpuRegion place) {
        try {
            if (!fetch.mustOpen() || !openAndCopy(fetch, place)) {
                peerLocks.run(fetch.rank(), () -> fetchPieces(fetch, place));
            }
        } catch (RuntimeException | Error e) {
            if (!fetch.giveUp()) {
                reservation.consume();
            }
            throw e;
        }
        fetch.finish();
    }

    /** Waits until the sender's stream has made the data. Tells whether it could then be copied from GPU to GPU. */
    private boolean openAndCopy(PiecewiseFetch fetch, GpuRegion place) {
        long leastBytes = engine.settings().number(Setting.GPU_IPC_BYTES);
        boolean share = leastBytes > 0
                && place.bytes() >= leastBytes
                && !place.hasGaps()
                && engine.locked(() -> engine.peer(fetch.rank()).sharedMemory() != null);
        MemorySegment key = Loan.onHeap(GpuContext.KEY_BYTES);
        fetch.open(share, key);
        return share && place.fillFromPeer(key) && fetch.wasWhole();
    }

    private void fetchPieces(PiecewiseFetch fetch, GpuRegion place) {
        Pipeline.run(place.gpu.pool, place.bytes(), (position, buffer) -> {
            fetch.read(position, buffer);
            place.write(position, buffer);
            pieces.incrementAndGet();
        });
    }

    @Override
    public Envelope result() {
        return reservation.matching().result();
    }

    @Override
    public boolean cancel() {
        return reservation.matching().cancel();
    }

    @Override
    public String describe() {
        return reservation.matching().describe() + ", into a GPU buffer";
    }

    @Override
    public Need need() {
        return reservation.matching().need();
    }

    @Override
    public int teamContext() {
        return reservation.matching().teamContext();
    }

    @Override
    public int awaitedRank() {
        return reservation.matching().awaitedRank();
    }
}

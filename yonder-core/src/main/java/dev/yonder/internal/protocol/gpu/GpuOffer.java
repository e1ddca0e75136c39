package dev.yonder.internal.protocol.gpu;

import dev.yonder.data.TransferPath;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.memory.Loan;
import dev.yonder.internal.memory.gpu.GpuContext;
import dev.yonder.internal.protocol.gpu.PinnedPool.Buffer;
import dev.yonder.internal.protocol.gpu.Streams.Marker;
import dev.yonder.internal.protocol.rendezvous.PiecewiseSource;
import dev.yonder.internal.protocol.rendezvous.PiecewiseTransfers;
import dev.yonder.internal.protocol.tagged.SendTarget;
import java.lang.foreign.MemorySegment;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The sender's side of a rendezvous whose data stays on the GPU until the receiver asks for it. The engine lock guards
 * the fields, but the steps run without it.
 */
final class GpuOffer extends StagedOperation.Plain implements PiecewiseSource {
    private final PiecewiseTransfers transfers;
    private final PeerLocks peerLocks;
    private final SendTarget addressee;
    private final int rank;
    private final OfferedPayload payload;

    /** Null if the sender has waited for its stream. */
    private final @Nullable Marker ready;

    private long id;
    private boolean needsCall = true;
    private TransferPath path = TransferPath.STREAMED;

    GpuOffer(
            Engine engine,
            PiecewiseTransfers transfers,
            PeerLocks peerLocks,
            SendTarget addressee,
            GpuRegion data,
            @Nullable Marker ready) {
        super(engine);
        this.transfers = transfers;
        this.peerLocks = peerLocks;
        this.addressee = addressee;
        this.rank = addressee.peer().rank();
        this.payload = new OfferedPayload(data);
        this.ready = ready;
    }

    /** Gives the number by which the receiver knows it. */
    long register() {
        id = transfers.add(this);
        whenOver(() -> {
            if (!transfers.isShared(id)) {
                payload.endSharing();
            }
            payload.close();
        });
        return id;
    }

    /**
     * Copies the data to the host when a blocking send ends early, so that the user may reuse the buffer. If that
     * fails, so does the message. Call it with no lock.
     */
    void goOnFromCopy(Throwable cause) {
        try {
            if (!isOver()) {
                payload.moveToHost();
            }
        } catch (RuntimeException | OutOfMemoryError e) {
            cause.addSuppressed(e);
            abandon(e);
        }
    }

    @Override
    public void sendAll(long pullId) {
        path = TransferPath.STREAMED;
        answer(pullId, () -> {
            awaitStream();
            peerLocks.run(
                    rank,
                    () -> Pipeline.run(payload.pool(), bytes(), (position, buffer) -> {
                        payload.read(position, buffer);
                        transfers.push(rank, pullId, position, buffer);
                    }));
            engine.run(() -> {
                transfers.endPush(rank, pullId);
                finish(null);
            });
        });
    }

    @Override
    public void open(long ticket, boolean share) {
        answer(ticket, () -> {
            awaitStream();
            MemorySegment key = Loan.onHeap(GpuContext.KEY_BYTES);
            if (share) {
                payload.export(key);
            }
            engine.run(() -> transfers.answer(rank, ticket, key));
        });
    }

    @Override
    public void sendRange(long ticket, long offset, long bytes) {
        needsCall = false;
        path = TransferPath.STREAMED;
        fork(() -> {
            try (Buffer buffer = orRefuse(ticket, () -> filled(offset, bytes))) {
                transfers.answerAndAwait(rank, ticket, buffer.first(bytes));
            }
        });
    }

    private Buffer filled(long offset, long bytes) {
        Buffer buffer = payload.pool().take(bytes);
        try {
            payload.read(offset, buffer.first(bytes));
            return buffer;
        } catch (RuntimeException | Error e) {
            buffer.close();
            throw e;
        }
    }

    @Override
    public boolean endSharing() {
        path = TransferPath.CROSS_MEMORY;
        return payload.endSharing();
    }

    @Override
    public void awaitAnotherReceive() {
        needsCall = true;
        payload.endSharing();
    }

    private void awaitStream() {
        if (ready != null) {
            ready.await();
        }
    }

    /** Starts a step that ends with the answer to a request. */
    private void answer(long ticket, Runnable step) {
        needsCall = false;
        fork(() -> orRefuse(ticket, () -> {
            step.run();
            return ticket;
        }));
    }

    /** Every request must get exactly one answer, so a step that throws before answering sends a refusal. */
    private <T> T orRefuse(long ticket, Supplier<T> step) {
        try {
            return step.get();
        } catch (RuntimeException | Error e) {
            engine.run(() -> transfers.refuse(rank, ticket, reason(e)));
            throw e;
        }
    }

    @Override
    public void finish(@Nullable RuntimeException failure) {
        if (failure == null && engine.meter().watchesTransfers()) {
            engine.meter().sentUnderLock(rank, path, bytes());
        }
        settle(failure);
    }

    @Override
    public void lost(int lostRank, boolean died) {
        if (lostRank == rank && (died || needsCall)) {
            settle(engine.roster().lost(rank, this));
        }
    }

    @Override
    void settled(@Nullable RuntimeException failure) {
        transfers.remove(id);
    }

    @Override
    public long bytes() {
        return payload.bytes();
    }

    @Override
    public boolean needsCall() {
        return needsCall;
    }

    @Override
    public String describe() {
        return "rank " + rank + " to take " + addressee.describe() + " (" + bytes() + " bytes on the GPU)";
    }

    @Override
    public Need need() {
        return needsCall ? Need.CALL_OF_RANK : Need.TRANSFER;
    }

    @Override
    public int teamContext() {
        return needsCall ? addressee.context() : NO_TEAM;
    }

    @Override
    public int awaitedRank() {
        return rank;
    }
}

package dev.yonder.internal.protocol.rendezvous;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.yonder.internal.channel.Completion;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.Peer;
import dev.yonder.internal.memory.Loan;
import dev.yonder.internal.protocol.rendezvous.Offer.Descriptor;
import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;

/** The receiver's side of a rendezvous that it takes a piece at a time. Any thread may call, with no lock; the calls wait. */
public final class PiecewiseFetch {
    private final Engine engine;
    private final Rendezvous rendezvous;
    private final PiecewiseTransfers transfers;
    private final Descriptor offered;
    private volatile boolean refused;

    PiecewiseFetch(Engine engine, Rendezvous rendezvous, PiecewiseTransfers transfers, Descriptor offered) {
        this.engine = engine;
        this.rendezvous = rendezvous;
        this.transfers = transfers;
        this.offered = offered;
    }

    /** The sender's rank in the job. */
    public int rank() {
        return offered.rank();
    }

    /** Whether the payload is a {@link PiecewiseSource}, which is opened before it is read. */
    public boolean mustOpen() {
        return offered.id() < 0;
    }

    public void open(boolean share, MemorySegment key) {
        check(ask(PiecewiseTransfers.OPEN, share ? 1 : 0, key));
    }

    /**
     * Releases the key from {@link #open}, and tells whether the memory that was read through it held the payload
     * throughout.
     */
    public boolean wasWhole() {
        MemorySegment whole = Loan.onHeap(1);
        check(ask(PiecewiseTransfers.CHECK, 0, whole));
        return whole.get(JAVA_BYTE, 0) != 0;
    }

    /** Fills a buffer from a position of the payload. */
    public void read(long position, MemorySegment buffer) {
        // An interrupted sender of host memory switches to a copy, which fails the pieces in flight. That happens at
        // most once, so one retry is enough.
        Completion<?> first = ask(PiecewiseTransfers.RANGE, position, buffer);
        check(first.failure() == null || mustOpen() ? first : ask(PiecewiseTransfers.RANGE, position, buffer));
    }

    private Completion<?> ask(int what, long argument, MemorySegment answer) {
        return transfers.await(rank(), answer, loan -> {
            Pull pull = rendezvous.expect(rank(), loan);
            pull.peer.post(PiecewiseTransfers.ASK, offered.id(), what, pull.ticket(), argument, answer.byteSize());
            pull.peer.push();
            return pull;
        });
    }

    private void check(Completion<?> answer) {
        if (answer.failure() != null) {
            refused = true;
            answer.checkSucceeded();
        }
    }

    /** Completes the sender's offer successfully. Never waits. */
    public void finish() {
        tell(sender -> sender.post(PiecewiseTransfers.ASK, offered.id(), PiecewiseTransfers.DONE));
    }

    /** Stops fetching, and tells whether the sender still has the payload for another receive. Never waits. */
    public boolean giveUp() {
        if (refused) {
            tell(_ -> rendezvous.decline(offered, "its source was closed or taken back"));
            return false;
        }
        tell(sender -> sender.post(PiecewiseTransfers.ASK, offered.id(), PiecewiseTransfers.LATER));
        return !engine.roster().isDead(rank());
    }

    private void tell(Consumer<Peer> frame) {
        engine.run(() -> {
            if (transfers.maySend()) {
                frame.accept(engine.peer(rank()));
                engine.peer(rank()).push();
            }
        });
    }
}

package dev.yonder.internal.protocol.rendezvous;

import dev.yonder.error.YonderException;
import dev.yonder.internal.channel.Completion;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.Frame;
import dev.yonder.internal.channel.Peer;
import dev.yonder.internal.channel.Traffic;
import dev.yonder.internal.channel.Wait;
import dev.yonder.internal.memory.Loan;
import dev.yonder.internal.protocol.rendezvous.Offer.Descriptor;
import dev.yonder.internal.protocol.rendezvous.PathSelector.Copier;

/** The receiver's side of a rendezvous. Guarded by the engine lock. */
public final class Pull extends Completion.Plain {
    /** A sender whose payload stands still for this long is taken for paused. */
    public static final long PATIENCE_NANOS = 500_000_000;

    final long id;
    final Peer peer;
    final Loan into;
    final long bytes;

    /** Whether a device may be writing the destination, in which case only its report ends the pull. */
    boolean reading;

    long offerId;

    /** Changes whenever some of the payload has come. A hint, which is read with no lock. */
    int progress;

    /** The progress at which a thread last waited in vain. */
    private volatile int stalledAt = -1;

    private final Engine engine;
    private final PathSelector paths;

    Pull(Engine engine, PathSelector paths, long id, int rank, Loan into, long bytes) {
        this.engine = engine;
        this.paths = paths;
        this.id = id;
        this.peer = engine.peer(rank);
        this.into = into;
        this.bytes = bytes;
    }

    /** The word with which a request names this pull. It is negative if the answer should be streamed at once. */
    public long ticket() {
        return paths.onlyStreams(peer) ? -id : id;
    }

    void start(Descriptor offered, boolean senderMayWrite, boolean receiveWasPosted) {
        offerId = offered.id();
        long place = senderMayWrite ? paths.placeToFill(peer, offered, into) : PoolMappings.NO_PLACE;
        Copier copier = place == PoolMappings.NO_PLACE ? paths.atReceiver(this, offered) : null;
        if (copier == null) {
            tell(Rendezvous.CLEAR_TO_SEND, place, receiveWasPosted);
        } else {
            // Any trouble sends the transfer down the streaming path, which finds out whose it is.
            Copier counted = (offset, count) -> {
                progress++;
                return copier.copy(offset, count);
            };
            new SlicedCopy(
                            engine,
                            peer,
                            this,
                            counted,
                            bytes,
                            () -> tell(Rendezvous.TAKEN, place, false),
                            this::askForStream)
                    .start();
        }
    }

    /** Waits for this pull, or for what follows from it, for as long as bytes keep coming. Tells whether that is over. With no lock. */
    public boolean awaitWhileProgressing(Wait end) {
        for (int seen = progress; seen != stalledAt || isOver() || engine.locked(() -> reading); seen = progress) {
            if (engine.waiting().await(end, PATIENCE_NANOS)) {
                return true;
            }
            stalledAt = seen;
        }
        return false;
    }

    /** Says that an offer has been read through the network. */
    void took(long readOfferId) {
        offerId = readOfferId;
        tell(Rendezvous.TAKEN, PoolMappings.NO_PLACE, false);
    }

    private void askForStream() {
        tell(Rendezvous.CLEAR_TO_SEND, PoolMappings.NO_PLACE, false);
    }

    private void tell(int type, long place, boolean receiveWasPosted) {
        peer.force(Traffic.CONTROL, type, 4, 0)
                .word(offerId)
                .word(id)
                .word(place)
                .word(receiveWasPosted ? 1 : 0)
                .send();
    }

    /** Hears of a piece that is in place. Word 2 says whether a verdict follows the last. */
    void landed(Frame piece) {
        progress++;
        if (piece.word(0) + piece.payloadBytes() == bytes && piece.word(2) == 0) {
            onStatus(Rendezvous.INTACT);
        }
    }

    void onStatus(long status) {
        if (status == Rendezvous.ASK_AGAIN) {
            askForStream();
        } else if (status != Rendezvous.INTACT) {
            fail(new YonderException(
                    "rank " + peer.rank() + " closed the arena of the source, or took the source back, in mid-send"));
        } else if (into.holds()) {
            succeed();
        } else {
            fail(new IllegalStateException("the destination's arena was closed in mid-receive, or it was taken back"));
        }
    }

    @Override
    public String describe() {
        return "the " + bytes + " bytes of a transfer from rank " + peer.rank();
    }

    @Override
    public Need need() {
        return Need.TRANSFER;
    }

    @Override
    public int awaitedRank() {
        return peer.rank();
    }
}

package dev.yonder.internal.protocol.rendezvous;

import dev.yonder.data.TransferPath;
import dev.yonder.error.YonderException;
import dev.yonder.internal.channel.BulkSend;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.Frame;
import dev.yonder.internal.channel.FrameTable;
import dev.yonder.internal.channel.FrameTable.BulkHandler;
import dev.yonder.internal.channel.FrameWriter;
import dev.yonder.internal.channel.LongMap;
import dev.yonder.internal.channel.Peer;
import dev.yonder.internal.channel.Traffic;
import dev.yonder.internal.channel.Wait;
import dev.yonder.internal.memory.Loan;
import dev.yonder.internal.memory.SpareBuffers;
import dev.yonder.internal.protocol.rendezvous.Offer.Descriptor;
import dev.yonder.internal.protocol.rendezvous.PathSelector.Copier;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The rendezvous protocol, which moves a payload above the eager limit once the receiver has a buffer for it. Guarded
 * by the engine lock.
 *
 * <p>The sender announces an {@link Offer}, which is MPI's request to send. The receiver answers CLEAR_TO_SEND, and
 * DATA pieces go from the sender's memory to the receiver's. On one host the receiver may instead read the sender's
 * memory itself, and answer TAKEN. Only the sender knows whether the source stayed valid while it was read, so it ends
 * the transfer with a STATUS frame. That frame is left out if the source cannot be freed, and the last DATA piece then
 * ends the transfer.
 *
 * <p>The receiver can also begin, with a request that names a {@link Pull}. The answer is OFFERED, REFUSED, or the DATA.
 */
public final class Rendezvous {
    static final int CLEAR_TO_SEND = FrameTable.MESSAGE + 2;
    static final int TAKEN = FrameTable.MESSAGE + 4;
    static final int DATA = FrameTable.MESSAGE + 3;
    static final int STATUS = FrameTable.MESSAGE + 5;
    static final int DECLINE = FrameTable.MESSAGE + 6;
    static final long INTACT = 0;
    static final long ASK_AGAIN = 1;

    private static final long CORRUPT = 2;
    private static final int OFFERED = FrameTable.MESSAGE + 20;
    private static final int REFUSED = FrameTable.MESSAGE + 21;

    private final Engine engine;
    private final LongMap<Offer> offers = new LongMap<>();
    private final LongMap<Pull> pulls = new LongMap<>();
    private final BlockPool pool;
    private final PoolMappings mappings;
    private final PathSelector paths;
    private final RemoteReads remoteReads;
    private final EarlyData earlyData;
    private @Nullable PiecewiseTransfers piecewise;
    private int openFetches;
    private final PendingSends pending;
    private final Set<Loan> outlasting = new HashSet<>();
    private final SpareBuffers packed = new SpareBuffers(Loan::allocate);
    private volatile int openPulls;
    private long lastId;

    public Rendezvous(Engine engine) {
        this.engine = engine;
        this.pool = new BlockPool(engine);
        this.mappings = new PoolMappings(engine, pool);
        this.paths = new PathSelector(engine, offers, mappings);
        this.remoteReads = new RemoteReads(engine, pool);
        this.earlyData = new EarlyData(engine, offers);
        this.pending = new PendingSends(engine);
        engine.frames().register(RemoteReads.READABLE, frame -> remoteReads.read(frame, named(frame, 0)));
        engine.frames().register(CLEAR_TO_SEND, this::send);
        engine.frames().register(TAKEN, frame -> {
            remoteReads.taken(frame.word(0));
            Offer offer = offers.get(frame.word(0));
            sendStatus(frame.peer(), offer, offer != null && offer.moved, frame.word(1));
        });
        engine.frames().register(STATUS, frame -> {
            // The pull may be over already, if early data completed it and the sender then withdrew the offer.
            if (pulls.get(frame.word(0)) != null) {
                named(frame, 0).onStatus(frame.word(1));
            }
        });
        // One handler serves both, since each lambda costs a cold JVM a class.
        FrameTable.Handler declineOrAsk = frame -> {
            Offer offer = offers.get(frame.word(0));
            if (frame.type() != DECLINE || frame.word(0) < 0) {
                piecewise().hear(frame);
            } else if (offer != null) {
                end(offer, RemoteFailures.read(frame, 1));
            }
        };
        engine.frames().register(DECLINE, declineOrAsk);
        engine.frames().register(PiecewiseTransfers.ASK, declineOrAsk);
        engine.frames().register(SlicedCopy.WAKE_UP, frame -> {});
        engine.frames().register(OFFERED, this::offered);
        engine.frames().register(REFUSED, frame -> named(frame, 0).fail(RemoteFailures.read(frame, 1)));
        engine.frames().registerBulk(DATA, new Pieces());
        engine.roster().listen(this::lost);
        engine.onInspection(packed::inspect);
    }

    /** The pool of memory that other ranks of the host can map, and so copy directly. Needs no lock. */
    public BlockPool pool() {
        return pool;
    }

    /** Lends room for the packed form of a large payload that has gaps. Needs no lock. */
    public Loan roomToPack(long bytes) {
        return packed.lend(bytes);
    }

    /** The transfers that one side makes a piece at a time. */
    public PiecewiseTransfers piecewise() {
        if (piecewise == null) {
            piecewise = new PiecewiseTransfers(engine, this, offers, earlyData);
        }
        return piecewise;
    }

    /** A receive that fetches a piece at a time counts as a pull, also between its pieces. */
    void countFetches(int change) {
        openFetches += change;
        openPulls = pulls.size() + openFetches;
    }

    public PendingSends pending() {
        return pending;
    }

    /** Whether an offer of the span with this base would be copied once, where a frame is copied twice. */
    public boolean needsOneCopy(Peer peer, Object base) {
        return paths.needsOneCopy(peer, base);
    }

    /**
     * Offers a payload to a rank that is alive. The caller then {@linkplain #announce announces} it in a frame of its own, not yet begun.
     *
     * @param needsCall whether the receiver's program must ask for it, which a rank that has left never does
     */
    public Offer offer(int rank, Loan source, boolean needsCall, Supplier<String> what) {
        long address = paths.addressFor(engine.peer(rank), source);
        Offer offer = new Offer(engine, ++lastId, rank, source, address, needsCall, what);
        offers.put(offer.id, offer);
        return offer;
    }

    /**
     * Appends an offer's descriptor to the header of the frame that announces it, and sends the frame with any early
     * data.
     */
    public void announce(Offer offer, FrameWriter frame) {
        earlyData.announce(offer, offer.describeIn(frame));
    }

    /** Keeps a payload for a later {@link #pull} by this rank itself. */
    public Descriptor offerToSelf(Loan payload) {
        Offer offer = offer(engine.rank(), payload, true, () -> "a message that was put back");
        return new Descriptor(engine.rank(), offer.id, offer.address, payload.bytes(), 0);
    }

    /** Fetches an offered payload into the start of a loan that is large enough. The caller recalls the loan. */
    public Pull pull(Descriptor offered, Loan into) {
        return pull(offered, into, false);
    }

    /**
     * Like {@link #pull(Descriptor, Loan)}.
     *
     * @param senderMayWrite whether the loan is of a block that stays taken until the pull is over, even if it is recalled
     */
    public Pull pull(Descriptor offered, Loan into, boolean senderMayWrite) {
        Pull pull = open(offered.rank(), into, offered.bytes());
        pull.unasked = true;
        if (!pull.isOver()) {
            pull.start(offered, senderMayWrite, earlyData.expect(pull, offered) ? earlyData : null);
        }
        return pull;
    }

    /** Prepares to fill a whole loan from a rank. The caller sends a request with the ticket, and recalls the loan. */
    public Pull expect(int rank, Loan into) {
        return open(rank, into, into.bytes());
    }

    /** Answers a request with a payload of the size that it asked for. */
    public Offer answer(int rank, long ticket, Loan source, String what) {
        Offer offer = offer(rank, source, false, () -> what);
        Peer peer = engine.peer(rank);
        if (ticket < 0) {
            stream(peer, offer, 0, -ticket);
        } else {
            offer.describeIn(peer.force(Traffic.CONTROL, OFFERED, 1 + Offer.WORDS, 0)
                            .word(ticket))
                    .end();
            peer.push();
        }
        return offer;
    }

    /** Answers a request with a failure. */
    public void refuse(int rank, long ticket, RuntimeException reason) {
        engine.peer(rank).post(REFUSED, RemoteFailures.textOf(reason), Math.abs(ticket), RemoteFailures.kindOf(reason));
    }

    /** Takes back an offer, and frees its memory at once. A pull of it fails. */
    public void withdraw(Offer offer) {
        end(offer, new YonderException("the message was withdrawn"));
    }

    /** Tells the sender that its payload will never be taken. */
    public void decline(Descriptor offered, String reason) {
        decline(offered, new YonderException("rank " + engine.rank() + " did not take a message: " + reason));
    }

    /** Ends an offer with a failure at its sender. */
    public void decline(Descriptor offered, RuntimeException reason) {
        engine.peer(offered.rank())
                .post(DECLINE, RemoteFailures.textOf(reason), offered.id(), RemoteFailures.kindOf(reason));
    }

    /** Makes {@link #close} recall a loan that outlives its pull, unless the loan has been recalled by then. */
    public void recallAtClose(Loan loan) {
        if (outlasting.add(loan)) {
            loan.beforeRecall(() -> outlasting.remove(loan));
        }
    }

    public boolean isPulling() {
        return openPulls > 0;
    }

    /** Whether a payload is arriving that a rank has sent of its own accord, and not because this rank asked for it. */
    public boolean isPullingOffersOf(int rank) {
        return pulls.values().stream().anyMatch(pull -> pull.peer.rank() == rank && pull.unasked);
    }

    /** A wait that is over when this rank is fetching nothing. */
    public Wait pullsEnded() {
        return Wait.until(() -> openPulls == 0, "large messages that are on their way here");
    }

    /** Whether this rank has an open offer that its receiver will take without a further call by the program. */
    public boolean isDelivering() {
        return offers.values().stream().anyMatch(offer -> !offer.needsCall)
                || (piecewise != null && piecewise.isDelivering());
    }

    /** The offers and pulls that have not ended. */
    public int openTransfers() {
        return offers.size() + openPulls + (piecewise == null ? 0 : piecewise.size());
    }

    /** Frees what was never taken, once nothing drives progress any more. */
    public void close() {
        offers.values().forEach(offer -> offer.source.recall());
        pulls.values().forEach(pull -> pull.into.recall());
        List.copyOf(outlasting).forEach(Loan::recall);
        if (piecewise != null) {
            piecewise.close();
        }
        packed.close();
        mappings.close();
        pool.close();
    }

    private Pull open(int rank, Loan into, long bytes) {
        Pull pull = new Pull(engine, paths, ++lastId, rank, into, bytes);
        if (pull.peer.isDead()) {
            pull.fail(engine.roster().lost(rank, pull));
            return pull;
        }
        pulls.put(pull.id, pull);
        openPulls = pulls.size() + openFetches;
        pull.whenOver(() -> forget(pull));
        return pull;
    }

    private void forget(Pull pull) {
        pulls.remove(pull.id);
        earlyData.ended(pull);
        openPulls = pulls.size() + openFetches;
    }

    private Pull named(Frame frame, int word) {
        Pull pull = pulls.get(frame.word(word));
        if (pull == null || pull.peer.rank() != frame.source()) {
            throw frame.malformed("answers no request");
        }
        return pull;
    }

    private void offered(Frame frame) {
        Pull pull = named(frame, 0);
        Descriptor offered = Descriptor.read(frame, 1);
        if (offered.bytes() != pull.bytes) {
            throw frame.malformed("offers " + offered.bytes() + " bytes where " + pull.bytes + " were asked for");
        }
        pull.start(offered, false, null);
    }

    private void send(Frame frame) {
        Offer offer = offers.get(frame.word(0));
        long pullId = frame.word(1);
        Peer peer = frame.peer();
        if (offer == null) {
            if (frame.word(0) < 0) {
                piecewise().hear(frame);
            } else {
                sendStatus(peer, null, false, pullId);
            }
            return;
        }
        // Early data may complete the receive, so the receiver can leave before this offer ends. That must not fail the
        // offer.
        offer.needsCall = false;
        Loan source = offer.source;
        Copier copier = paths.atSender(peer, source, frame.word(2));
        if (copier == null) {
            stream(peer, offer, earlyData.cleared(peer, offer, frame.word(3) != 0), pullId);
        } else {
            offer.path = TransferPath.MAPPED;
            // The copy can fail only if the source was freed, which the STATUS frame reports.
            Runnable status = () -> sendStatus(peer, offer, offer.source != source, pullId);
            new SlicedCopy(engine, peer, offer, copier, source.bytes(), status, status).start();
        }
    }

    /**
     * Whether the receiver needs a STATUS frame: the payload is empty, or its arena could be closed during the send.
     */
    static boolean needsStatus(Peer peer, Loan source) {
        return source.bytes() == 0 || BulkSend.maySpoil(peer, source);
    }

    private void stream(Peer peer, Offer offer, long from, long pullId) {
        if (from == 0 && remoteReads.invite(peer, offer, pullId)) {
            offer.path = TransferPath.DEVICE;
            return;
        }
        offer.path = TransferPath.STREAMED;
        Loan source = offer.source;
        // If the offer has moved to a copy, early data from the first source may have told the receiver to expect a
        // STATUS frame.
        boolean statusFollows = needsStatus(peer, source) || offer.moved;
        long bytes = source.bytes() - from;
        if (bytes == 0 && !statusFollows && !BulkSend.isUnderWay(peer, source)) {
            // Ending the offer here lets the poll stop before the peer's next message.
            endStreamed(peer, offer);
            return;
        }
        peer.enqueue(
                Traffic.BULK,
                new BulkSend(Traffic.BULK, DATA, source, from, bytes, from, pullId, statusFollows ? 1 : 0) {
                    @Override
                    public void written() {
                        if (statusFollows || !reachedEnd()) {
                            sendStatus(peer, offer, offer.source != source && !reachedEnd(), pullId);
                        } else {
                            endStreamed(peer, offer);
                        }
                    }
                });
    }

    private void endStreamed(Peer peer, Offer offer) {
        offer.count(peer);
        end(offer, null);
    }

    private void sendStatus(Peer peer, @Nullable Offer offer, boolean movedMeanwhile, long pullId) {
        long status = movedMeanwhile ? ASK_AGAIN : offer != null && offer.source.holds() ? INTACT : CORRUPT;
        if (offer != null && status == INTACT) {
            offer.count(peer);
        }
        peer.post(STATUS, pullId, status);
        if (offer != null && status != ASK_AGAIN) {
            end(
                    offer,
                    status == INTACT
                            ? null
                            : new IllegalStateException(
                                    "the source's arena was closed in mid-send, or it was taken back"));
        }
    }

    void end(Offer offer, @Nullable RuntimeException failure) {
        offers.remove(offer.id);
        offer.recall();
        offer.end(failure);
    }

    private void lost(int rank, boolean died) {
        if (piecewise != null) {
            piecewise.lost(rank, died);
        }
        for (Offer offer : offers.values()) {
            if (offer.rank == rank && (died || offer.needsCall)) {
                end(offer, engine.roster().lost(rank, offer));
            }
        }
        for (Pull pull : pulls.values()) {
            if (pull.peer.rank() == rank && died && !pull.reading) {
                pull.fail(engine.roster().lost(rank, pull));
            }
        }
    }

    /**
     * Handles DATA. Its header has the offset, the pull's number, and whether a STATUS frame follows the last piece.
     */
    private final class Pieces implements BulkHandler {
        @Override
        public Loan place(Frame piece) {
            return named(piece, 1).into;
        }

        @Override
        public void landed(Frame piece, @Nullable Loan place) {
            named(piece, 1).landed(piece);
        }
    }
}

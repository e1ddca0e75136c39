package dev.yonder.internal.protocol.rendezvous;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.yonder.data.TransferPath;
import dev.yonder.error.YonderException;
import dev.yonder.internal.channel.BulkSend;
import dev.yonder.internal.channel.Completion;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.Frame;
import dev.yonder.internal.channel.FrameTable;
import dev.yonder.internal.channel.LongMap;
import dev.yonder.internal.channel.Peer;
import dev.yonder.internal.channel.Traffic;
import dev.yonder.internal.memory.Loan;
import dev.yonder.internal.protocol.rendezvous.Offer.Descriptor;
import java.lang.foreign.MemorySegment;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The rendezvous of a payload that one side cannot hold in host memory as a whole, such as a GPU buffer. A
 * {@link PiecewiseSource} is offered with a negative number. A receiver with a buffer for all of it sends the usual
 * CLEAR_TO_SEND. A {@link PiecewiseFetch} instead sends an ASK for each part of any offer, and each part is a small
 * rendezvous of its own. Guarded by the engine lock, except in methods that wait.
 *
 * <pre>
 * ASK  offer, OPEN,  ticket, 1 to share    answered with a key
 *      offer, RANGE, ticket, offset, bytes answered with those bytes
 *      offer, CHECK, ticket                answered with one byte, 1 if what the key reached was the payload
 *      offer, DONE                         ends the offer
 *      offer, LATER                        leaves the offer to another receive
 * </pre>
 */
public final class PiecewiseTransfers {
    static final int ASK = FrameTable.MESSAGE + 17;
    static final int OPEN = 0;
    static final int RANGE = 1;
    static final int CHECK = 2;
    static final int DONE = 3;
    static final int LATER = 4;

    private final Engine engine;
    private final Rendezvous rendezvous;
    private final LongMap<Offer> offers;
    private final EarlyData earlyData;
    private final LongMap<PiecewiseSource> sources = new LongMap<>();

    /** The offers whose receivers may have mapped the payload. That can outlast an offer that fails. */
    private final LongMap<Sharing> shared = new LongMap<>();

    private long lastId;

    private record Sharing(long id, int rank, PiecewiseSource source) {}

    PiecewiseTransfers(Engine engine, Rendezvous rendezvous, LongMap<Offer> offers, EarlyData earlyData) {
        this.engine = engine;
        this.rendezvous = rendezvous;
        this.offers = offers;
        this.earlyData = earlyData;
    }

    /** Registers a source, and gives the offer number to announce. */
    public long add(PiecewiseSource source) {
        sources.put(--lastId, source);
        return lastId;
    }

    public void remove(long id) {
        sources.remove(id);
    }

    /** Whether the receiver may still read through a key. If so, {@link PiecewiseSource#endSharing} is called when that ends. */
    public boolean isShared(long id) {
        return shared.get(id) != null;
    }

    private void noteSharing(Frame frame, @Nullable PiecewiseSource source) {
        long id = frame.word(0);
        boolean asks = frame.type() == ASK;
        if (asks && frame.word(1) == OPEN && frame.word(3) != 0 && source != null) {
            shared.put(id, new Sharing(id, frame.source(), source));
        } else if (frame.type() == Rendezvous.DECLINE || (asks && frame.word(1) != OPEN && frame.word(1) != RANGE)) {
            endSharing(shared.get(id));
        }
    }

    /** An offer that is still open lets go of the memory by itself. */
    private void endSharing(@Nullable Sharing sharing) {
        if (sharing != null) {
            shared.remove(sharing.id);
            if (sources.get(sharing.id) == null) {
                sharing.source.endSharing();
            }
        }
    }

    /** Prepares to fetch an offer. Needs no lock. */
    public PiecewiseFetch fetch(Descriptor offered) {
        return new PiecewiseFetch(engine, rendezvous, this, offered);
    }

    /**
     * Counts the receives that are matched but not complete. They count as pulls, so the rank does not leave before
     * they end.
     */
    public void countReceives(int change) {
        rendezvous.countFetches(change);
    }

    /** Takes an ASK, or a CLEAR_TO_SEND or DECLINE that names a negative number. */
    void hear(Frame frame) {
        PiecewiseSource source = sources.get(frame.word(0));
        noteSharing(frame, source);
        if (frame.type() == Rendezvous.DECLINE) {
            if (source != null) {
                source.finish(RemoteFailures.read(frame, 1));
            }
        } else if (frame.type() == Rendezvous.CLEAR_TO_SEND) {
            if (source != null) {
                source.sendAll(frame.word(1));
            } else {
                refuse(frame.source(), frame.word(1), takenBack());
            }
        } else if (source != null) {
            ask(source, frame);
        } else {
            ask(offers.get(frame.word(0)), frame);
        }
    }

    private void ask(PiecewiseSource source, Frame frame) {
        switch ((int) frame.word(1)) {
            case OPEN -> source.open(frame.word(2), frame.word(3) != 0);
            case RANGE -> source.sendRange(frame.word(2), frame.word(3), rangeBytes(frame, source.bytes()));
            case CHECK -> {
                MemorySegment whole = Loan.onHeap(1);
                whole.set(JAVA_BYTE, 0, (byte) (source.endSharing() ? 1 : 0));
                part(frame.source(), frame.word(2), Loan.of(whole));
            }
            case LATER -> source.awaitAnotherReceive();
            case DONE -> source.finish(null);
            default -> throw frame.malformed("asks nothing that is known");
        }
    }

    private void ask(@Nullable Offer offer, Frame frame) {
        if (frame.word(1) == DONE) {
            if (offer != null) {
                offer.path = TransferPath.STREAMED;
                offer.count(frame.peer());
                rendezvous.end(offer, null);
            }
        } else if (frame.word(1) == LATER) {
            if (offer != null) {
                offer.needsCall = true;
            }
        } else if (offer == null || !offer.source.holds()) {
            refuse(frame.source(), frame.word(2), takenBack());
        } else {
            offer.needsCall = false;
            earlyData.cleared(frame.peer(), offer, false);
            Loan whole = offer.source;
            Loan slice = whole.slice(frame.word(3), rangeBytes(frame, whole.bytes()));
            Runnable recall = slice::recall;
            whole.beforeRecall(recall);
            part(frame.source(), frame.word(2), slice).whenOver(() -> whole.forget(recall));
        }
    }

    private static long rangeBytes(Frame frame, long payloadBytes) {
        long offset = frame.word(3);
        long bytes = frame.word(4);
        if (frame.word(1) != RANGE || offset < 0 || bytes <= 0 || bytes > payloadBytes - offset) {
            throw frame.malformed("asks for no range of the " + payloadBytes + " bytes that were offered");
        }
        return bytes;
    }

    private RuntimeException takenBack() {
        return new IllegalStateException("its sender closed the source, or took the message back");
    }

    private Offer part(int rank, long ticket, Loan source) {
        Offer part = rendezvous.answer(rank, ticket, source, "a piece of a message");
        part.isPiece = true;
        return part;
    }

    /** Answers a request with memory that nobody changes any more. */
    public void answer(int rank, long ticket, MemorySegment bytes) {
        checkMaySend(rank);
        part(rank, ticket, Loan.of(bytes));
    }

    /** Answers a request, and waits until the buffer is free. */
    public void answerAndAwait(int rank, long ticket, MemorySegment buffer) {
        await(rank, buffer, loan -> part(rank, ticket, loan)).checkSucceeded();
    }

    public void refuse(int rank, long ticket, RuntimeException reason) {
        if (maySend()) {
            rendezvous.refuse(
                    rank,
                    ticket,
                    new YonderException("rank " + engine.rank() + " could not send a message: " + reason.getMessage()));
            engine.peer(rank).push();
        }
    }

    /** Sends one piece to a receiver that has asked for all, and waits until the buffer is free. */
    public void push(int rank, long pullId, long position, MemorySegment buffer) {
        await(rank, buffer, loan -> new Push(engine.peer(rank)).start(pullId, position, loan))
                .checkSucceeded();
    }

    /** Tells a receiver that every piece has been pushed. */
    public void endPush(int rank, long pullId) {
        checkMaySend(rank);
        engine.peer(rank).post(Rendezvous.STATUS, pullId, Rendezvous.INTACT);
        engine.peer(rank).push();
    }

    /**
     * Starts a transfer on the library's own memory, waits for it, and gives the finished transfer. The caller holds no
     * lock.
     */
    Completion.Plain await(int rank, MemorySegment memory, Function<Loan, Completion.Plain> start) {
        Loan loan = Loan.of(memory);
        if (memory.isNative()) {
            loan.vouchForArena();
        }
        try {
            Completion.Plain transfer = engine.locked(() -> {
                checkMaySend(rank);
                return start.apply(loan);
            });
            engine.waiting().await(transfer);
            return transfer;
        } finally {
            engine.run(loan::recall);
        }
    }

    /** Whether frames may still be sent. A transfer's thread can still be running when the rank closes its links. */
    boolean maySend() {
        return engine.isRunning() && !engine.isFinishing();
    }

    private void checkMaySend(int rank) {
        engine.checkRunning();
        if (engine.isFinishing()) {
            throw new IllegalStateException("rank " + engine.rank() + " has left the job");
        }
        if (engine.peer(rank).isDead()) {
            throw engine.roster().lost(rank, "rank " + engine.rank() + " needed it for a piece of a message");
        }
    }

    void lost(int rank, boolean died) {
        shared.values().stream().filter(sharing -> sharing.rank == rank).forEach(this::endSharing);
        sources.values().forEach(source -> source.lost(rank, died));
    }

    boolean isDelivering() {
        return !sources.values().stream().allMatch(PiecewiseSource::needsCall);
    }

    int size() {
        return sources.size();
    }

    void close() {
        shared.values().forEach(this::endSharing);
        sources.values()
                .forEach(source ->
                        source.finish(new IllegalStateException("rank " + engine.rank() + " has left the job")));
    }

    /** One piece of DATA on its way into the link. */
    private final class Push extends Completion.Plain {
        private final Peer peer;

        Push(Peer peer) {
            this.peer = peer;
        }

        Push start(long pullId, long position, Loan piece) {
            // The last word says that a STATUS frame will end the pull, so the pieces may be sent in any order.
            peer.enqueue(
                    Traffic.BULK,
                    new BulkSend(Traffic.BULK, Rendezvous.DATA, piece, 0, piece.bytes(), position, pullId, 1) {
                        @Override
                        public void written() {
                            succeed();
                        }

                        @Override
                        public void dropped(Peer dead) {
                            fail(engine.roster().lost(dead.rank(), Push.this));
                        }
                    });
            return this;
        }

        @Override
        public String describe() {
            return "room to send a piece of a message to rank " + peer.rank();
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
}

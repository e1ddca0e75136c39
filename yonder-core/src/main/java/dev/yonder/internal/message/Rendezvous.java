package dev.yonder.internal.message;

import dev.yonder.error.YonderException;
import dev.yonder.internal.channel.BulkSend;
import dev.yonder.internal.channel.Completion;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.Frame;
import dev.yonder.internal.channel.FrameTable;
import dev.yonder.internal.channel.Peer;
import dev.yonder.internal.channel.Traffic;
import dev.yonder.internal.channel.Wait;
import dev.yonder.internal.memory.Loan;
import dev.yonder.internal.message.Offer.Descriptor;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Moves payloads that are too large to send unasked, once the receiver has a place for them. Guarded by the engine lock.
 *
 * <p>The sender announces an {@link Offer}. The receiver answers CLEAR_TO_SEND, and DATA pieces go from the sender's memory
 * to the receiver's; or, on one host, it reads the sender's memory itself and answers TAKEN. Either way the sender ends with
 * a VERDICT, since only it can know that the source was still lent while it was read.
 */
public final class Rendezvous {
    private static final int CLEAR_TO_SEND = FrameTable.MESSAGE + 2;
    private static final int DATA = FrameTable.MESSAGE + 3;
    private static final int TAKEN = FrameTable.MESSAGE + 4;
    private static final int VERDICT = FrameTable.MESSAGE + 5;
    private static final int DECLINE = FrameTable.MESSAGE + 6;

    private static final long WHOLE = 0;
    private static final long ASK_AGAIN = 1;
    private static final long SPOILED = 2;

    /** A direct copy frees the engine lock this often. */
    private static final long SLICE_BYTES = 1 << 20;

    private final Engine engine;
    private final Registry<Offer> offers = new Registry<>();
    private final Registry<Pull> pulls = new Registry<>();
    private volatile int openPulls;
    private long lastId;

    public Rendezvous(Engine engine) {
        this.engine = engine;
        engine.frames().register(CLEAR_TO_SEND, this::stream);
        engine.frames().register(TAKEN, frame -> {
            Offer offer = offers.get(frame.word(0));
            judge(frame.peer(), offer, offer != null && offer.moved, frame.word(1));
        });
        engine.frames().register(VERDICT, frame -> pull(frame, 0).judged(frame.word(1)));
        engine.frames().register(DECLINE, frame -> {
            Offer offer = offers.get(frame.word(0));
            if (offer != null) {
                end(offer, new YonderException("rank " + frame.source() + " did not take a message: " + frame.text()));
            }
        });
        engine.frames().registerBulk(DATA, piece -> pull(piece, 1).into);
        engine.roster().listen(this::lost);
    }

    /**
     * Offers a payload to a rank that is alive. The caller then announces it in a frame of its own.
     *
     * @param needsCall whether the receiver's program must ask for it, which a rank that has left never does
     */
    public Offer offer(int rank, Loan source, boolean needsCall, String what) {
        Offer offer = new Offer(engine, ++lastId, rank, source, needsCall, what);
        offers.put(offer.id, offer);
        return offer;
    }

    /** Fetches an offered payload into the start of a loan that is large enough. The caller recalls the loan. */
    public Completion.Plain pull(Descriptor offered, Loan into) {
        Pull pull = new Pull(++lastId, offered, into);
        pulls.put(pull.id, pull);
        openPulls = pulls.size();
        pull.start();
        return pull;
    }

    /** Tells the sender that its payload will never be taken. */
    public void decline(Descriptor offered, String reason) {
        engine.peer(offered.rank()).post(DECLINE, reason, offered.id());
    }

    /** A wait that is over when this rank is fetching nothing. */
    public Wait pullsEnded() {
        return Wait.until(() -> openPulls == 0, "large messages that are on their way here");
    }

    /** Frees what was never taken, once nothing drives progress any more. */
    public void close() {
        offers.values().forEach(offer -> offer.source.recall());
    }

    private Pull pull(Frame frame, int word) {
        Pull pull = pulls.get(frame.word(word));
        if (pull == null || pull.offered.rank() != frame.source()) {
            throw frame.malformed("answers no request");
        }
        return pull;
    }

    private void stream(Frame frame) {
        Offer offer = offers.get(frame.word(0));
        long pullId = frame.word(1);
        Peer peer = frame.peer();
        if (offer == null) {
            judge(peer, null, false, pullId);
            return;
        }
        Loan source = offer.source;
        peer.enqueue(Traffic.BULK, new BulkSend(Traffic.BULK, DATA, source, 0, source.bytes(), 0, pullId) {
            @Override
            public void written() {
                judge(peer, offer, offer.source != source, pullId);
            }
        });
    }

    private void judge(Peer peer, @Nullable Offer offer, boolean movedMeanwhile, long pullId) {
        long verdict = movedMeanwhile ? ASK_AGAIN : offer != null && offer.source.holds() ? WHOLE : SPOILED;
        peer.post(VERDICT, pullId, verdict);
        if (offer != null && verdict != ASK_AGAIN) {
            end(
                    offer,
                    verdict == WHOLE ? null : new IllegalStateException("the source's arena was closed in mid-send"));
        }
    }

    private void end(Offer offer, @Nullable RuntimeException failure) {
        offers.remove(offer.id);
        offer.recall();
        offer.end(failure);
    }

    private void lost(int rank, boolean died) {
        for (Offer offer : offers.values()) {
            if (offer.rank == rank && (died || offer.needsCall)) {
                end(offer, engine.roster().lost(rank, offer));
            }
        }
        for (Pull pull : pulls.values()) {
            if (pull.offered.rank() == rank && died) {
                pull.finish(engine.roster().lost(rank, pull));
            }
        }
    }

    private final class Pull extends Completion.Plain {
        final long id;
        final Descriptor offered;
        final Loan into;
        private final Peer peer;
        private long copied;

        Pull(long id, Descriptor offered, Loan into) {
            this.id = id;
            this.offered = offered;
            this.into = into;
            this.peer = engine.peer(offered.rank());
        }

        void start() {
            if (peer.isDead()) {
                finish(engine.roster().lost(peer.rank(), this));
            } else if (peer.rank() == engine.rank()
                    || (offered.address() != 0
                            && into.address() != 0
                            && peer.link().readsMemory())) {
                engine.later(this::copySlice);
            } else {
                ask(CLEAR_TO_SEND);
            }
        }

        private void ask(int type) {
            peer.post(type, offered.id(), id);
            peer.push();
        }

        private void copySlice() {
            long bytes = Math.min(SLICE_BYTES, offered.bytes() - copied);
            if (isOver()) {
                return;
            }
            if (!into.holds() || !read(into.memory().asSlice(copied, bytes))) {
                ask(CLEAR_TO_SEND);
                return;
            }
            copied += bytes;
            if (copied < offered.bytes()) {
                engine.later(this::copySlice);
            } else {
                ask(TAKEN);
            }
        }

        /** Any trouble sends the transfer down the streaming path, which finds out whose it is. */
        private boolean read(MemorySegment slice) {
            try {
                if (peer.rank() != engine.rank()) {
                    return peer.link().readMemory(offered.address() + copied, slice);
                }
                Offer own = offers.get(offered.id());
                if (own == null || !own.source.holds()) {
                    return false;
                }
                MemorySegment.copy(own.source.memory(), copied, slice, 0, slice.byteSize());
                return true;
            } catch (IllegalStateException arenaClosed) {
                return false;
            }
        }

        void judged(long verdict) {
            if (verdict == ASK_AGAIN) {
                ask(CLEAR_TO_SEND);
            } else if (verdict != WHOLE) {
                finish(new YonderException("rank " + peer.rank() + " closed the arena of a message in mid-send"));
            } else {
                finish(
                        into.holds()
                                ? null
                                : new IllegalStateException("the destination's arena was closed in mid-receive"));
            }
        }

        void finish(@Nullable RuntimeException failure) {
            pulls.remove(id);
            openPulls = pulls.size();
            end(failure);
        }

        @Override
        public String describe() {
            return "the " + offered.bytes() + " bytes of a message from rank " + peer.rank();
        }

        @Override
        public int awaitedRank() {
            return peer.rank();
        }
    }
}

package dev.yonder.internal.protocol.collective;

import dev.yonder.internal.channel.Completion;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.Frame;
import dev.yonder.internal.channel.FrameTable;
import dev.yonder.internal.channel.FrameWriter;
import dev.yonder.internal.channel.Peer;
import dev.yonder.internal.channel.Traffic;
import dev.yonder.internal.memory.Loan;
import dev.yonder.internal.memory.Operand;
import dev.yonder.internal.protocol.rendezvous.Offer;
import dev.yonder.internal.protocol.rendezvous.Offer.Descriptor;
import dev.yonder.internal.protocol.rendezvous.Rendezvous;
import dev.yonder.internal.protocol.team.Members;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The sends and receives of a team's collectives. Every rank runs its calls in order, so a sender's messages arrive in
 * the order in which they are needed. Ranks here are job ranks. Methods are called under the engine lock.
 *
 * <p>A frame's header words are the team's context and the call's number, signature and extent. A SMALL frame then has the
 * payload, and a LARGE one an offer. An UNMETERED frame is a SMALL one that needs no credit.
 *
 * <p>As a completion, this object is over whenever no transfer is open. A poll on its behalf stops there, so a peer's message
 * for the next call stays in the link until its receive is posted.
 */
final class Transfers extends Completion.Plain {
    static final int UNMETERED = FrameTable.COLLECTIVE + 2;
    static final int SMALL = FrameTable.COLLECTIVE + 3;
    static final int LARGE = FrameTable.COLLECTIVE + 4;

    private static final int WORDS = 4;
    private static final int MOST_SPARES = 32;
    private static final int MOST_MEDIUM_SPARES = 4;

    private final Engine engine;
    private final Rendezvous rendezvous;
    private final CallSequence sequence;
    private final int context;
    private final int eagerBytes;
    private final int mediumBytes;
    private final Runnable whenIdle;
    private final MatchQueues posted = new MatchQueues();
    private final MatchQueues unexpected = new MatchQueues();
    private final List<Offer> offers = new ArrayList<>();
    private final List<Loan> pulls = new ArrayList<>();

    /** The call that has transfers open. */
    private @Nullable Call owner;

    private int open;

    /** The first of a list of entries to reuse. */
    private @Nullable UnmatchedTransfer spare;

    private int spares;

    Transfers(Engine engine, Rendezvous rendezvous, Members members, CallSequence sequence, Runnable whenIdle) {
        this.engine = engine;
        this.rendezvous = rendezvous;
        this.sequence = sequence;
        this.context = members.context();
        this.eagerBytes = engine.settings().eagerBytes();
        this.mediumBytes = engine.settings().mediumBytes();
        this.whenIdle = whenIdle;
        succeed();
    }

    /** Whether all transfers have ended well. Needs no lock. */
    boolean haveSucceeded() {
        return isOver() && failure() == null;
    }

    /** A one-way send above the eager limit is always an offer, since it must wait for its receive. */
    void send(Call call, int rank, Operand data, long offset, long bytes, boolean oneWay) {
        Peer peer = engine.peer(rank);
        FrameWriter frame = begin(peer, bytes, oneWay);
        if (frame == null) {
            offer(call, peer, data.slice(offset, bytes));
            return;
        }
        describe(call, frame);
        if (data.hasArrayRange(offset, bytes)) {
            frame.span(data.base(), data.address() + offset, bytes);
        } else if (bytes > 0) {
            frame.payload(data.segment(), offset, bytes);
        }
        frame.send();
    }

    /** Gives null for a payload that must be offered. */
    private @Nullable FrameWriter begin(Peer peer, long bytes, boolean oneWay) {
        if (bytes <= eagerBytes) {
            return sequence.includesLeavers()
                    ? peer.force(Traffic.CONTROL, UNMETERED, WORDS, (int) bytes)
                    : peer.force(Traffic.COLLECTIVE, SMALL, WORDS, (int) bytes);
        }
        return bytes > mediumBytes || oneWay || sequence.includesLeavers()
                ? null
                : peer.beginMedium(Traffic.COLLECTIVE, SMALL, WORDS, (int) bytes);
    }

    private void describe(Call call, FrameWriter frame) {
        frame.word(context).word(call.number).word(call.signature).word(call.extent);
    }

    private void offer(Call call, Peer peer, MemorySegment data) {
        // The rendezvous ends an offer whose receiver is lost later.
        sequence.breakIfLost(call, peer.rank());
        if (call.isOver()) {
            return;
        }
        Offer offer = rendezvous.offer(peer.rank(), Loan.of(data), true, () -> "its part of " + call.name());
        offers.add(offer);
        opened(call);
        FrameWriter frame = peer.force(Traffic.COLLECTIVE, LARGE, WORDS + Offer.WORDS, 0);
        describe(call, frame);
        rendezvous.announce(offer, frame);
        follow(call, offer, () -> offers.remove(offer));
    }

    void receive(Call call, int rank, Operand into, long offset, long bytes) {
        UnmatchedTransfer entry = unexpected.take(rank);
        if (entry == null) {
            entry = newEntry(rank, bytes);
            entry.into = into;
            entry.offset = offset;
            posted.add(entry);
            opened(call);
        } else {
            takeUnexpected(call, entry, into, offset, bytes);
        }
    }

    private void takeUnexpected(Call call, UnmatchedTransfer entry, Operand into, long offset, long bytes) {
        int rank = entry.source;
        if (sequence.belongs(call, rank, entry.number, entry.signature, entry.extent)
                && fits(call, rank, entry.bytes, bytes)) {
            Descriptor offered = entry.offered;
            if (offered != null) {
                opened(call);
                pull(call, offered, into.slice(offset, bytes));
            } else if (bytes > 0) {
                entry.payload.copyTo(0, into, offset, bytes);
            }
        } else if (!call.isOver()) {
            // A member has died, which is about to fail the call. Until then it must not go on.
            opened(call);
        }
        recycle(entry);
    }

    void arrive(Frame frame, boolean large) {
        int source = frame.source();
        if (!sequence.agrees(source, frame.word(1), frame.word(2), frame.word(3))) {
            return;
        }
        Descriptor offered = large ? Descriptor.read(frame, WORDS) : null;
        long bytes = offered != null ? offered.bytes() : frame.payloadBytes();
        UnmatchedTransfer receive = posted.take(source);
        Call call = owner;
        if (receive == null || call == null) {
            keep(frame, offered, bytes);
        } else if ((frame.word(1) == call.number
                        || sequence.belongs(call, source, frame.word(1), frame.word(2), frame.word(3)))
                && fits(call, source, bytes, receive.bytes)) {
            deliver(call, frame, offered, receive);
        }
    }

    private void keep(Frame frame, @Nullable Descriptor offered, long bytes) {
        UnmatchedTransfer entry = newEntry(frame.source(), bytes);
        entry.number = frame.word(1);
        entry.signature = frame.word(2);
        entry.extent = frame.word(3);
        entry.offered = offered;
        if (offered == null && bytes > 0) {
            entry.makeRoom((int) bytes);
            copyPayload(frame, entry.payload, 0, bytes);
        }
        unexpected.add(entry);
    }

    private void deliver(Call call, Frame frame, @Nullable Descriptor offered, UnmatchedTransfer receive) {
        Operand into = receive.into;
        long offset = receive.offset;
        long bytes = receive.bytes;
        recycle(receive);
        if (offered != null) {
            pull(call, offered, into.slice(offset, bytes));
            return;
        }
        try {
            copyPayload(frame, into, offset, bytes);
        } catch (IllegalStateException arenaClosed) {
            sequence.giveUp(call, arenaClosed);
            return;
        }
        ended();
    }

    private static void copyPayload(Frame frame, Operand into, long offset, long bytes) {
        if (into.hasArrayRange(offset, bytes)) {
            frame.copyPayloadToSpan(into.base(), into.address() + offset);
        } else if (bytes > 0) {
            frame.copyPayload(into.segment(), offset);
        }
    }

    /** Tells whether a rank has sent as much as is expected, and breaks the team if not. */
    boolean fits(Call call, int source, long sent, long expected) {
        if (sent != expected) {
            sequence.mismatch(
                    call.number,
                    "in " + call.name() + ", rank " + source + " sent " + sent + " bytes where rank " + engine.rank()
                            + " expected " + expected);
        }
        return sent == expected;
    }

    private void pull(Call call, Descriptor offered, MemorySegment into) {
        Loan loan = Loan.of(into);
        pulls.add(loan);
        follow(call, rendezvous.pull(offered, loan), () -> pulls.remove(loan));
    }

    private void follow(Call call, Completion.Plain transfer, Runnable forget) {
        transfer.whenOver(() -> {
            RuntimeException failure = transfer.failure();
            if (failure == null) {
                forget.run();
                ended();
            } else if (!call.isOver()) {
                // The cause may be a death or a BROKEN frame that is about to be handled. Failing later lets that
                // better error win.
                engine.later(() -> {
                    if (!call.isOver()) {
                        sequence.giveUp(call, failure);
                    }
                });
            }
        });
    }

    private void opened(Call call) {
        owner = call;
        open++;
        reset();
    }

    private void ended() {
        if (--open == 0) {
            succeed();
            whenIdle.run();
        }
    }

    private UnmatchedTransfer newEntry(int source, long bytes) {
        UnmatchedTransfer entry = spare;
        if (entry == null) {
            entry = new UnmatchedTransfer();
        } else {
            spare = entry.next;
            spares--;
        }
        entry.source = source;
        entry.bytes = bytes;
        return entry;
    }

    private void recycle(UnmatchedTransfer entry) {
        entry.into = entry.payload;
        entry.offered = null;
        if (spares < (entry.payload.bytes() > eagerBytes ? MOST_MEDIUM_SPARES : MOST_SPARES)) {
            entry.next = spare;
            spare = entry;
            spares++;
        }
    }

    @Override
    public String describe() {
        return owner == null ? "the end of a collective that has failed" : owner.describe();
    }

    @Override
    public int awaitedRank() {
        return owner == null ? NOBODY : owner.awaitedRank();
    }

    /**
     * Reports the ranks that the transfers wait for. They are collected first, because the action may fail the call.
     */
    void forEachAwaited(boolean withOffers, IntConsumer action) {
        Set<Integer> ranks = new TreeSet<>();
        posted.forEachSource(ranks::add);
        if (withOffers) {
            offers.forEach(offer -> ranks.add(offer.awaitedRank()));
        }
        ranks.forEach(action::accept);
    }

    /** Lets go of all memory, after a failure. No later call of the team gets as far as a transfer. */
    void abandon(RuntimeException cause) {
        fail(cause);
        posted.clear();
        owner = null;
        pulls.forEach(Loan::recall);
        pulls.clear();
        List<Offer> withdrawn = List.copyOf(offers);
        offers.clear();
        for (Offer offer : withdrawn) {
            sequence.tellBreakage(offer.awaitedRank());
            rendezvous.withdraw(offer);
        }
    }
}

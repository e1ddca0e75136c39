package dev.yonder.internal.protocol.collective;

import dev.yonder.internal.channel.Completion;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.FrameWriter;
import dev.yonder.internal.channel.Peer;
import dev.yonder.internal.channel.Traffic;
import dev.yonder.internal.memory.Loan;
import dev.yonder.internal.message.Offer;
import dev.yonder.internal.message.Offer.Descriptor;
import dev.yonder.internal.settings.Setting;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntConsumer;

/** The sends and receives that one call has started and that have not ended. Ranks are the job's. Under the engine lock. */
final class Transfers {
    private final Pipeline pipeline;
    private final Engine engine;
    private final Execution call;
    private final Map<Integer, ArrayDeque<MemorySegment>> posted = new HashMap<>();
    private final Set<Offer> offers = new LinkedHashSet<>();
    private final Set<Loan> pulls = new LinkedHashSet<>();

    Transfers(Pipeline pipeline, Execution call) {
        this.pipeline = pipeline;
        this.engine = pipeline.engine;
        this.call = call;
    }

    boolean isIdle() {
        return posted.isEmpty() && offers.isEmpty() && pulls.isEmpty();
    }

    void send(int rank, MemorySegment data) {
        Peer peer = engine.peer(rank);
        if (data.byteSize() <= engine.settings().integer(Setting.EAGER_BYTES)) {
            begin(peer, Parcel.SMALL, 0, (int) data.byteSize())
                    .payload(data, 0, data.byteSize())
                    .end();
        } else {
            Offer offer = pipeline.rendezvous.offer(rank, Loan.of(data), true, () -> "its part of " + call.name());
            offers.add(offer);
            offer.describeIn(begin(peer, Parcel.LARGE, Offer.WORDS, 0)).end();
            follow(offer, () -> offers.remove(offer));
        }
        peer.push();
    }

    private FrameWriter begin(Peer peer, int type, int moreWords, int payloadBytes) {
        return peer.force(Traffic.COLLECTIVE, type, Parcel.WORDS + moreWords, payloadBytes)
                .word(pipeline.members.context())
                .word(call.number)
                .word(call.signature)
                .word(call.extent);
    }

    void receive(int rank, MemorySegment into) {
        Parcel parcel = pipeline.takeEarly(rank);
        if (parcel == null) {
            posted.computeIfAbsent(rank, _ -> new ArrayDeque<>(2)).addLast(into);
        } else {
            deliver(parcel, into);
        }
    }

    boolean awaits(int rank) {
        return posted.containsKey(rank);
    }

    /** Hands a parcel to the receive that {@link #awaits} it. */
    void accept(Parcel parcel) {
        MemorySegment into = Pipeline.takeFirst(posted, parcel.source());
        if (into != null) {
            deliver(parcel, into);
        }
    }

    private void deliver(Parcel parcel, MemorySegment into) {
        if (!fits(parcel, into)) {
            return;
        }
        Descriptor offered = parcel.offered();
        if (offered != null) {
            Loan loan = Loan.of(into);
            pulls.add(loan);
            follow(pipeline.rendezvous.pull(offered, loan), () -> pulls.remove(loan));
        } else if (into.byteSize() > 0) {
            into.copyFrom(parcel.payload());
        }
    }

    private boolean fits(Parcel parcel, MemorySegment into) {
        Sequence sequence = pipeline.sequence;
        if (!sequence.agrees(parcel.source(), parcel.number(), parcel.signature(), parcel.extent())) {
            return false;
        }
        if (parcel.number() != call.number) {
            sequence.passedOver(call, parcel.source(), parcel.signature());
        } else if (parcel.bytes() != into.byteSize()) {
            sequence.mismatch(
                    call.number,
                    "in " + call.name() + ", rank " + parcel.source() + " sent " + parcel.bytes() + " bytes where rank "
                            + engine.rank() + " expected " + into.byteSize());
        }
        return !call.isOver();
    }

    private void follow(Completion.Plain transfer, Runnable forget) {
        transfer.whenOver(() -> {
            RuntimeException failure = transfer.failure();
            if (failure == null) {
                forget.run();
                call.advance();
            } else if (!call.isOver()) {
                // A death or a breach that caused this may be about to take effect, and says more.
                engine.later(() -> call.giveUp(failure));
            }
        });
    }

    void forEachAwaited(IntConsumer action) {
        List.copyOf(posted.keySet()).forEach(action::accept);
        List.copyOf(offers).forEach(offer -> action.accept(offer.awaitedRank()));
    }

    /** Lets go of all memory, after a failure. */
    void abandon() {
        pulls.forEach(Loan::recall);
        for (Offer offer : List.copyOf(offers)) {
            pipeline.sequence.tellBreach(offer.awaitedRank());
            pipeline.rendezvous.withdraw(offer);
        }
    }
}

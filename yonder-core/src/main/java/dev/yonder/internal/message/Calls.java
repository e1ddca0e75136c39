package dev.yonder.internal.message;

import dev.yonder.error.HandlerException;
import dev.yonder.error.LimitExceededException;
import dev.yonder.internal.channel.Completion;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.Frame;
import dev.yonder.internal.channel.FrameTable;
import dev.yonder.internal.channel.Peer;
import dev.yonder.internal.channel.Shortcut;
import dev.yonder.internal.channel.Traffic;
import dev.yonder.internal.channel.Turn;
import dev.yonder.internal.memory.Detour;
import dev.yonder.internal.memory.Loan;
import dev.yonder.internal.message.Holds.Hold;
import dev.yonder.internal.message.Offer.Descriptor;
import dev.yonder.internal.settings.Setting;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Active messages whose sender awaits a reply. A reply is control traffic and needs no credit, so it always has room.
 * Once the replies that wait fill a pool's worth, a caller's further calls are held until its own have left.
 *
 * <p>Calls are numbered, but for one at a time that goes by a shortcut: the lone call. With no number in it, its frame and 8
 * bytes of payload fit half a cache line.
 */
final class Calls {
    static final int LONE_CALL = FrameTable.MESSAGE + 13;
    static final long LONE_KIND = Shortcut.kind(Traffic.HANDLER, LONE_CALL);

    /** Stands for the lone call's number, in its reply. */
    static final long LONE_ID = -1;

    private static final int REPLY = FrameTable.MESSAGE + 7;
    private static final int LARGE_REPLY = FrameTable.MESSAGE + 8;
    private static final int FAILURE = FrameTable.MESSAGE + 9;
    private static final long REPLY_KIND = Shortcut.kind(Traffic.CONTROL, REPLY);

    private final Engine engine;
    private final Rendezvous rendezvous;
    private final Ledger ledger;
    private final int eagerBytes;
    private final Registry<Call> open = new Registry<>();
    private final long mostWaitingBytes;

    /** For each caller that is behind, the departure of its last reply. Only the handler thread uses this. */
    private final Map<Integer, Completion<?>> slowCallers = new HashMap<>();

    private long lastId = Delivery.NO_CALL;
    private @Nullable Call lone;
    private int loneReplyBytes;
    private long offeredBytes;

    Calls(Engine engine, Rendezvous rendezvous, Ledger ledger) {
        this.engine = engine;
        this.rendezvous = rendezvous;
        this.ledger = ledger;
        this.eagerBytes = engine.settings().integer(Setting.EAGER_BYTES);
        this.mostWaitingBytes = engine.settings().number(Setting.FLOW_POOL_BYTES);
        engine.frames().registerMessage(REPLY, frame -> {
            Call call = answered(frame);
            call.reply = Loan.onHeap(frame.payloadBytes());
            frame.copyPayload(call.reply, 0);
            call.finish(null);
        });
        engine.frames().register(LARGE_REPLY, frame -> answered(frame).fetch(Descriptor.read(frame, 1)));
        engine.frames().register(FAILURE, frame -> {
            Call call = answered(frame);
            call.finish(new HandlerException(
                    "handler '" + call.name + "' threw on rank " + frame.source() + ": " + frame.text()));
        });
        engine.roster().listen(this::lost);
    }

    /** Whether the lone call awaits its reply. Under the engine lock. */
    boolean hasLoneCall() {
        return lone != null;
    }

    /** Prepares for the reply to the lone call, which has just been sent. Under the engine lock. */
    Call expectLone(int rank, String name, Shortcut shortcut) {
        Call call = new Call(LONE_ID, rank, name, shortcut);
        lone = call;
        // While the call is under way there is time to spare, and the reply is likely to be as long as the last.
        call.reply = Loan.onHeap(loneReplyBytes);
        return call;
    }

    /** Prepares for the reply to a message that is about to be sent. Under the engine lock. */
    Call expect(int rank, String name) {
        Call call = new Call(++lastId, rank, name, null);
        open.put(call.id, call);
        return call;
    }

    /** Forgets a call whose message could not be sent. Under the engine lock. */
    void forget(Call call) {
        remove(call.id);
    }

    private @Nullable Call remove(long id) {
        if (id != LONE_ID) {
            return open.remove(id);
        }
        Call call = lone;
        lone = null;
        return call;
    }

    void reply(Delivery request, MemorySegment payload) {
        if (payload.byteSize() > eagerBytes || !replyByShortcut(request, payload)) {
            replyAnyhow(request, payload, Detour.HOPS);
        }
    }

    private boolean replyByShortcut(Delivery request, MemorySegment payload) {
        Shortcut shortcut = request.peer.shortcut();
        if (shortcut == null) {
            return false;
        }
        shortcut.lockToSend();
        try {
            boolean sent = shortcut.send(REPLY_KIND, request.callId, payload);
            if (sent) {
                ledger.sent(request.peer.rank());
            }
            return sent;
        } finally {
            shortcut.unlockAfterSending();
        }
    }

    private void replyAnyhow(Delivery request, MemorySegment payload, int hops) {
        if (hops > 0) {
            replyAnyhow(request, payload, hops - 1);
            return;
        }
        if (payload.byteSize() > eagerBytes) {
            Loan copy = Loan.copyOf(payload);
            engine.run(() -> offerReply(request, copy));
            return;
        }
        engine.lock();
        try {
            if (!engine.isClosed()) {
                request.peer
                        .force(Traffic.CONTROL, REPLY, 1, (int) payload.byteSize())
                        .word(request.callId)
                        .payload(payload, 0, payload.byteSize())
                        .end();
                sendOff(request.peer);
            }
        } finally {
            engine.unlock();
        }
    }

    private void offerReply(Delivery request, Loan copy) {
        Peer peer = request.peer;
        if (peer.isDead() || engine.isClosed()) {
            copy.recall();
            ledger.sent(peer.rank());
            return;
        }
        Offer offer = rendezvous.offer(peer.rank(), copy, false, "a reply");
        offer.describeIn(peer.force(Traffic.CONTROL, LARGE_REPLY, 1 + Offer.WORDS, 0)
                        .word(request.callId))
                .end();
        // The request keeps its credit for as long as the copy is kept.
        int cost = request.cost;
        request.cost = 0;
        long bytes = copy.bytes();
        offeredBytes += bytes;
        offer.whenOver(() -> {
            offeredBytes -= bytes;
            peer.release(Traffic.HANDLER, cost);
        });
        if (isCrowded()) {
            slowCallers.put(peer.rank(), offer);
        }
        sendOff(peer);
    }

    void replyWithFailure(Delivery request, Throwable failure) {
        String text = Traces.of(failure);
        engine.run(() -> {
            // Stopping interrupts the handler. The caller must hear of the death, and not of that.
            if (!engine.isClosed()) {
                request.peer.post(FAILURE, text, request.callId);
                sendOff(request.peer);
            }
        });
    }

    private void sendOff(Peer caller) {
        ledger.sent(caller.rank());
        caller.push();
        if (caller.isBackedUp() && isCrowded()) {
            slowCallers.putIfAbsent(caller.rank(), new Turn(engine, caller, Traffic.CONTROL).enqueue());
        }
    }

    private boolean isCrowded() {
        return engine.spilledBytes(Traffic.CONTROL) + offeredBytes > mostWaitingBytes;
    }

    /** Whether a caller may have a {@link #holdFor}. On the handler thread. */
    boolean isBehind(Peer caller) {
        return !slowCallers.isEmpty() && slowCallers.containsKey(caller.rank());
    }

    /** What a caller's next call has to wait for before its handler runs, if anything. On the handler thread. */
    @Nullable
    Hold holdFor(Peer caller) {
        Completion<?> departure = slowCallers.isEmpty() ? null : slowCallers.remove(caller.rank());
        return departure == null || departure.isOver() ? null : new Hold(departure, null);
    }

    private Call answered(Frame frame) {
        Call call = remove(frame.word(0));
        if (call == null || call.rank != frame.source()) {
            throw frame.malformed("answers no call");
        }
        return call;
    }

    private void lost(int rank, boolean died) {
        for (Call call :
                Stream.concat(open.values().stream(), Stream.ofNullable(lone)).toList()) {
            if (died && call.rank == rank) {
                forget(call);
                call.fail(engine.roster().lost(rank, call));
            }
        }
    }

    final class Call extends Completion<MemorySegment> {
        final long id;
        private final int rank;
        private final String name;
        private final @Nullable Shortcut shortcut;
        private MemorySegment reply = MemorySegment.NULL;

        private Call(long id, int rank, String name, @Nullable Shortcut shortcut) {
            this.id = id;
            this.rank = rank;
            this.name = name;
            this.shortcut = shortcut;
        }

        @Override
        @SuppressWarnings("ReferenceEquality") // There is one object for each call.
        public void hurry() {
            if (shortcut == null) {
                return;
            }
            engine.lock();
            try {
                if (lone == this) {
                    takeReply(shortcut);
                }
            } finally {
                shortcut.unlockAfterTaking();
            }
        }

        /** The reply is counted before the wait, while there is time. Nobody can see that during this hold. */
        private void takeReply(Shortcut from) {
            ledger.handled(rank);
            int bytes = from.await(REPLY_KIND, LONE_ID, eagerBytes);
            if (bytes != reply.byteSize()) {
                // Taken back before the allocation, which may fail.
                ledger.handled(rank, -1);
                if (bytes < 0) {
                    return;
                }
                reply = Loan.onHeap(bytes);
                loneReplyBytes = bytes;
                ledger.handled(rank);
            }
            from.take(bytes, reply, 0);
            lone = null;
            succeed();
        }

        private void fetch(Descriptor offered) {
            try {
                reply = Loan.onHeap(offered.bytes());
            } catch (OutOfMemoryError | ArithmeticException e) {
                String reason = "the reply of " + offered.bytes() + " bytes does not fit the caller's heap";
                rendezvous.decline(offered, reason);
                finish(new LimitExceededException(reason));
                return;
            }
            Completion.Plain pull = rendezvous.pull(offered, Loan.of(reply));
            pull.whenOver(() -> finish(pull.failure()));
        }

        private void finish(@Nullable RuntimeException failure) {
            ledger.handled(rank);
            end(failure);
        }

        @Override
        public MemorySegment result() {
            return reply;
        }

        @Override
        public String describe() {
            return "the reply of handler '" + name + "' on rank " + rank;
        }

        @Override
        public int awaitedRank() {
            return rank;
        }
    }
}

package dev.yonder.internal.protocol.active;

import dev.yonder.error.HandlerException;
import dev.yonder.error.LimitExceededException;
import dev.yonder.internal.channel.Completion;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.Frame;
import dev.yonder.internal.channel.FrameTable;
import dev.yonder.internal.channel.LongMap;
import dev.yonder.internal.channel.Peer;
import dev.yonder.internal.channel.QueuedSend;
import dev.yonder.internal.channel.Traffic;
import dev.yonder.internal.memory.CollectedMemory;
import dev.yonder.internal.memory.FaultPoints;
import dev.yonder.internal.memory.Loan;
import dev.yonder.internal.protocol.active.HeldMessages.Hold;
import dev.yonder.internal.protocol.rendezvous.Offer;
import dev.yonder.internal.protocol.rendezvous.Offer.Descriptor;
import dev.yonder.internal.protocol.rendezvous.Rendezvous;
import dev.yonder.internal.protocol.team.MessageCounts;
import dev.yonder.internal.settings.Setting;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Active messages whose sender awaits a reply. Replies are control traffic and need no credit, so their memory is
 * bounded here: once unsent replies exceed the flow pool's size, a caller's next call is held until its earlier replies
 * have left.
 */
final class RemoteCalls {

    private static final int REPLY = FrameTable.MESSAGE + 7;
    private static final int LARGE_REPLY = FrameTable.MESSAGE + 8;
    private static final int FAILURE = FrameTable.MESSAGE + 9;

    private final Engine engine;
    private final Rendezvous rendezvous;
    private final MessageCounts counts;
    private final int eagerBytes;
    private final LongMap<Call> open = new LongMap<>();
    private final CollectedMemory replies = new CollectedMemory();
    private final long mostWaitingBytes;

    /**
     * For each caller with unsent replies, the operation that ends when the last has left. Deferred replies add from
     * any thread.
     */
    private final Map<Integer, Completion<?>> slowCallers = new ConcurrentHashMap<>();

    private long lastId = Delivery.NO_CALL;
    private long offeredBytes;

    RemoteCalls(Engine engine, Rendezvous rendezvous, MessageCounts counts) {
        this.engine = engine;
        this.rendezvous = rendezvous;
        this.counts = counts;
        this.eagerBytes = engine.settings().eagerBytes();
        this.mostWaitingBytes = engine.settings().number(Setting.FLOW_POOL_BYTES);
        engine.frames().registerMessage(REPLY, frame -> {
            Call call = answered(frame);
            LimitExceededException noRoom = call.makeRoom(frame.payloadBytes());
            if (noRoom == null) {
                frame.copyPayload(call.reply, 0);
            }
            call.finish(noRoom);
        });
        engine.frames().register(LARGE_REPLY, frame -> answered(frame).fetch(Descriptor.read(frame, 1)));
        engine.frames().register(FAILURE, frame -> {
            Call call = answered(frame);
            call.finish(new HandlerException(
                    "handler '" + call.name + "' threw on rank " + frame.source() + ": " + frame.text()));
        });
        engine.roster().listen(this::lost);
    }

    /** Makes a call that has not been sent, whose reply is to be a whole byte array or native memory. Needs no lock. */
    Call prepare(int rank, String name, boolean asArray) {
        return new Call(rank, name, asArray);
    }

    /** The number that the next {@link #expect} gives its call. Under the engine lock. */
    long nextId() {
        return lastId + 1;
    }

    /**
     * Registers a call that has just been sent, so that its reply can be matched. Does nothing for null. Under the
     * engine lock.
     */
    void expect(@Nullable Call call) {
        if (call != null) {
            call.id = ++lastId;
            open.put(call.id, call);
        }
    }

    DeferredReply defer(Delivery request) {
        return new DeferredReply(engine, this, request);
    }

    void reply(Delivery request, MemorySegment payload) {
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
                pushReply(request.peer);
            }
        } finally {
            engine.unlock();
        }
    }

    private void offerReply(Delivery request, Loan copy) {
        Peer peer = request.peer;
        if (peer.isDead() || engine.isClosed()) {
            copy.recall();
            counts.sent(peer.rank());
            return;
        }
        Offer offer = rendezvous.offer(peer.rank(), copy, false, () -> "a reply");
        rendezvous.announce(
                offer,
                peer.force(Traffic.CONTROL, LARGE_REPLY, 1 + Offer.WORDS, 0).word(request.callId));
        // Keep the request's credit until the reply's copy is freed, so that flow control bounds the copies.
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
        pushReply(peer);
    }

    void replyWithFailure(Delivery request, Throwable failure) {
        String text = StackTraces.of(failure);
        engine.run(() -> {
            // Stopping the rank interrupts the handler. The caller must then be told of the rank's death, not of the
            // interrupt.
            if (!engine.isClosed()) {
                request.peer.post(FAILURE, text, request.callId);
                pushReply(request.peer);
            }
        });
    }

    private void pushReply(Peer caller) {
        counts.sent(caller.rank());
        caller.push();
        if (caller.isBackedUp() && isCrowded()) {
            slowCallers.putIfAbsent(caller.rank(), new QueuedSend(engine, caller, Traffic.CONTROL).enqueue());
        }
    }

    private boolean isCrowded() {
        return engine.queuedBytes(Traffic.CONTROL) + offeredBytes > mostWaitingBytes;
    }

    /** What a caller's next call has to wait for before its handler runs, if anything. On the handler thread. */
    @Nullable
    Hold holdFor(Peer caller) {
        Completion<?> departure = slowCallers.isEmpty() ? null : slowCallers.remove(caller.rank());
        return departure == null || departure.isOver() ? null : new Hold(departure, null);
    }

    private Call answered(Frame frame) {
        Call call = open.remove(frame.word(0));
        if (call == null || call.rank != frame.source()) {
            throw frame.malformed("answers no call");
        }
        return call;
    }

    private void lost(int rank, boolean died) {
        for (Call call : open.values()) {
            if (died && call.rank == rank) {
                open.remove(call.id);
                call.fail(engine.roster().lost(rank, call));
            }
        }
    }

    final class Call extends Completion<MemorySegment> {
        private long id;
        private final int rank;
        private final String name;
        private final boolean asArray;
        private MemorySegment reply = MemorySegment.NULL;

        private Call(int rank, String name, boolean asArray) {
            this.asArray = asArray;
            this.rank = rank;
            this.name = name;
        }

        /** Allocates the reply, or gives the failure. */
        private @Nullable LimitExceededException makeRoom(long bytes) {
            try {
                reply = asArray ? newArray(bytes) : replies.allocate(bytes);
                return null;
            } catch (OutOfMemoryError | IllegalArgumentException e) {
                return new LimitExceededException(
                        "the reply of " + bytes + " bytes does not fit the caller's memory; see "
                                + (asArray ? "-Xmx" : "-XX:MaxDirectMemorySize"));
            }
        }

        /** No JVM makes an array of the largest length, so a longer reply fails as one that does not fit. */
        private static MemorySegment newArray(long bytes) {
            FaultPoints.allocation();
            return MemorySegment.ofArray(new byte[(int) Math.min(bytes, Integer.MAX_VALUE)]);
        }

        private void fetch(Descriptor offered) {
            LimitExceededException noRoom = makeRoom(offered.bytes());
            if (noRoom != null) {
                rendezvous.decline(offered, String.valueOf(noRoom.getMessage()));
                finish(noRoom);
                return;
            }
            Completion.Plain pull = rendezvous.pull(offered, Loan.of(reply).allowPinning());
            pull.whenOver(() -> finish(pull.failure()));
        }

        private void finish(@Nullable RuntimeException failure) {
            counts.handled(rank);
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
        public Need need() {
            return Need.HANDLER;
        }

        @Override
        public int awaitedRank() {
            return rank;
        }
    }
}

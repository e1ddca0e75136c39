package dev.yonder.internal.protocol.active;

import dev.yonder.error.WaitInterruptedException;
import dev.yonder.internal.channel.Completion;
import dev.yonder.internal.channel.EagerSend;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.Frame;
import dev.yonder.internal.channel.FrameTable;
import dev.yonder.internal.channel.FrameWriter;
import dev.yonder.internal.channel.HandlerThread;
import dev.yonder.internal.channel.LongMap;
import dev.yonder.internal.channel.Peer;
import dev.yonder.internal.channel.QueuedSend;
import dev.yonder.internal.channel.Traffic;
import dev.yonder.internal.channel.Wait;
import dev.yonder.internal.memory.Loan;
import dev.yonder.internal.protocol.active.RemoteCalls.Call;
import dev.yonder.internal.protocol.rendezvous.Offer;
import dev.yonder.internal.protocol.rendezvous.Offer.Descriptor;
import dev.yonder.internal.protocol.rendezvous.Rendezvous;
import dev.yonder.internal.protocol.team.CloseTracker;
import dev.yonder.internal.protocol.team.Members;
import dev.yonder.internal.protocol.team.MessageCounts;
import dev.yonder.internal.settings.Setting;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A rank's table of user handlers, and the sending of messages to them.
 *
 * <p>An EAGER frame has the endpoint's key, a call's number if a reply is awaited, and the payload. A LARGE frame has the
 * key, the call's number or none, and an offer.
 */
public final class ActiveMessages {
    private static final int EAGER = FrameTable.MESSAGE + 10;
    private static final int LARGE = FrameTable.MESSAGE + 11;

    /** The most closed handlers that may wait for a quiesce to free them. They do not count as open ones. */
    public static final int MOST_CLOSED = 1 << 16;

    private final Engine engine;
    private final Rendezvous rendezvous;
    private final CloseTracker closeTracker;
    private final MessageCounts counts;
    private final RemoteCalls calls;
    private final Invocation invocation;
    private final HandlerQueue queue;
    private final HandlerBacklog backlog;
    private final ForwardingBackpressure backpressure;
    private final int eagerBytes;
    private final LongMap<HandlerEndpoint> endpoints = new LongMap<>();
    private final List<HandlerEndpoint> closedEverywhere = new ArrayList<>();
    private int open;

    public ActiveMessages(Engine engine, Rendezvous rendezvous, CloseTracker closeTracker, MessageCounts counts) {
        this.engine = engine;
        this.rendezvous = rendezvous;
        this.closeTracker = closeTracker;
        this.counts = counts;
        this.calls = new RemoteCalls(engine, rendezvous, counts);
        this.invocation = new Invocation(calls);
        this.backlog = new HandlerBacklog(engine);
        this.backpressure = new ForwardingBackpressure(engine, backlog);
        this.queue = new HandlerQueue(engine, rendezvous, counts, calls, backpressure, invocation);
        this.eagerBytes = engine.settings().eagerBytes();
        engine.frames()
                .registerMessage(
                        EAGER,
                        frame -> queue.add(
                                frame, endpoint(frame), frame.words() > 1 ? frame.word(1) : Delivery.NO_CALL, null));

        engine.frames()
                .register(LARGE, frame -> queue.add(frame, endpoint(frame), frame.word(1), Descriptor.read(frame, 2)));
    }

    private HandlerEndpoint endpoint(Frame frame) {
        HandlerEndpoint endpoint = endpoints.get(frame.word(0));
        if (endpoint == null || endpoint.members().teamRank(frame.source()) < 0) {
            throw frame.malformed(
                    "names no handler; one that all members have closed is gone after their next quiesce");
        }
        return endpoint;
    }

    /** Adds a handler, unless the table is full. Peers must not send to it before this returns. */
    public boolean add(HandlerEndpoint endpoint) {
        return engine.locked(() -> {
            if (open >= engine.settings().integer(Setting.HANDLERS) || endpoints.size() - open >= MOST_CLOSED) {
                return false;
            }
            open++;
            closeTracker.open(endpoint.key());
            endpoints.put(endpoint.key(), endpoint);
            queue.start();
            return true;
        });
    }

    /** Takes back a handler that was added but that no rank has used. */
    public void discard(HandlerEndpoint endpoint) {
        engine.run(() -> {
            open--;
            endpoints.remove(endpoint.key());
            closeTracker.discard(endpoint.key());
        });
    }

    /** Closes this rank's use of a handler, which goes on handling what its peers send. */
    public void close(HandlerEndpoint endpoint) {
        engine.run(() -> {
            open--;
            if (engine.isRunning()) {
                closeTracker.close(endpoint.members(), endpoint.key(), () -> closedEverywhere.add(endpoint));
            }
        });
    }

    /**
     * Called as a team starts to quiesce. Gives an action to run once the team is quiet, which removes the handlers of
     * the team and its sub-teams that every member had closed before this call. Only then is no message to them in
     * flight.
     */
    public Runnable sweep(Members members) {
        List<HandlerEndpoint> swept = engine.locked(() -> closedEverywhere.stream()
                .filter(endpoint ->
                        members.includes(endpoint.members(), engine.roster().membership()))
                .toList());
        return () -> engine.run(() -> {
            swept.forEach(endpoint -> endpoints.remove(endpoint.key()));
            closedEverywhere.removeIf(endpoint -> endpoints.get(endpoint.key()) == null);
        });
    }

    /** The number of handlers in the table, open or closed. */
    public int kept() {
        return engine.locked(endpoints::size);
    }

    /** Whether {@link ForwardingBackpressure} is holding any sender back, for tests. */
    public boolean slowsASender() {
        return engine.locked(backpressure::holdsAny);
    }

    public Invocation invocation() {
        return invocation;
    }

    /** Whether the caller is a handler, which may still send to a closed endpoint to finish work that is under way. */
    public boolean mayFinish(HandlerEndpoint endpoint) {
        return HandlerThread.isCurrent() && engine.locked(() -> endpoints.get(endpoint.key()) != null);
    }

    /** A wait that is over when all that has arrived so far from a team's members is handled. */
    public Wait caughtUp(Members senders) {
        return engine.locked(() -> queue.caughtUp(rank -> senders.teamRank(rank) >= 0));
    }

    /** Sends a copy of a payload. In a handler this never waits. */
    public void send(HandlerEndpoint endpoint, int teamRank, MemorySegment payload) {
        send(endpoint, endpoint.members().jobRank(teamRank), payload, null);
    }

    /** Sends like {@link #send}, and gives the reply's completion, whose result is a whole byte array or native memory. */
    public Completion<MemorySegment> call(
            HandlerEndpoint endpoint, int teamRank, MemorySegment payload, boolean asArray) {
        int rank = endpoint.members().jobRank(teamRank);
        Call call = calls.prepare(rank, endpoint.name(), asArray);
        send(endpoint, rank, payload, call);
        return call;
    }

    /** Sends a payload that is borrowed until the completion ends. */
    public Completion.Plain sendAsync(HandlerEndpoint endpoint, int teamRank, MemorySegment given) {
        int rank = endpoint.members().jobRank(teamRank);
        MemorySegment payload = Loan.borrow(given);
        Loan.checkReadable(payload);
        if (!HandlerThread.isCurrent()) {
            rendezvous.pending().admit(rank);
        }
        if (payload.byteSize() > eagerBytes) {
            return engine.locked(() -> noteAsync(rank, payload, offer(endpoint, rank, Loan.of(payload), null)));
        }
        return engine.locked(() -> {
            Peer peer = livePeer(endpoint, rank);
            // Count the message now, so that a quiesce cannot finish while it waits for room.
            counts.sent(rank);
            EagerSend send = new EagerSend(engine, peer, Traffic.HANDLER, EAGER, endpoint.key(), payload);
            send.whenOver(() -> {
                if (send.failure() != null) {
                    counts.unsent(rank);
                }
            });
            return noteAsync(rank, payload, send.start());
        });
    }

    private Completion.Plain noteAsync(int rank, MemorySegment payload, Completion.Plain send) {
        if (HandlerThread.isCurrent() && !send.isOver()) {
            backlog.borrow(payload.byteSize(), send);
            backpressure.note(invocation.sender(), rank, send);
            return send;
        }
        return rendezvous.pending().add(rank, payload, send);
    }

    private void send(HandlerEndpoint endpoint, int rank, MemorySegment payload, @Nullable Call call) {
        boolean inHandler = HandlerThread.isCurrent();
        WaitInterruptedException interrupt = null;
        if (!inHandler) {
            try {
                backlog.holdBack();
            } catch (WaitInterruptedException e) {
                // An interrupted send still delivers its message. The caller cannot tell this wait from the later one,
                // so the same must hold here.
                interrupt = e;
            }
        }
        deliver(endpoint, rank, payload, call, inHandler);
        if (interrupt != null) {
            throw interrupt;
        }
    }

    private void deliver(
            HandlerEndpoint endpoint, int rank, MemorySegment payload, @Nullable Call call, boolean inHandler) {
        if (payload.byteSize() > eagerBytes) {
            sendLarge(endpoint, rank, payload, call, inHandler);
            return;
        }
        QueuedSend queued = sendEager(endpoint, rank, payload, call, inHandler);
        if (queued != null) {
            queued.awaitCopySent();
        }
    }

    /** Gives the queue entry to wait for, if the message had to be queued and the caller is not a handler. */
    private @Nullable QueuedSend sendEager(
            HandlerEndpoint endpoint, int rank, MemorySegment payload, @Nullable Call call, boolean inHandler) {
        int bytes = (int) payload.byteSize();
        int words = call == null ? 1 : 2;
        engine.lock();
        try {
            Peer peer = livePeer(endpoint, rank);
            FrameWriter direct = peer.begin(Traffic.HANDLER, EAGER, words, bytes);
            long queuedBefore = direct != null ? 0 : engine.queuedBytes(Traffic.HANDLER);
            FrameWriter frame = direct != null ? direct : peer.force(Traffic.HANDLER, EAGER, words, bytes);
            frame.word(endpoint.key());
            if (call != null) {
                frame.word(calls.nextId());
            }
            frame.payload(payload, 0, bytes).end();
            counts.sent(rank);
            if (direct != null) {
                peer.pushOrBatch();
            }
            // Registering the call after sending is safe, because no reply is read until this thread unlocks or polls.
            calls.expect(call);
            if (direct != null) {
                engine.pollBetweenSends(peer);
                return null;
            }
            if (inHandler) {
                backlog.grew(0);
                backpressure.note(invocation.sender(), rank, null);
                return null;
            }
            QueuedSend queued = new QueuedSend(engine, peer, Traffic.HANDLER).enqueue();
            backlog.leaveOut(engine.queuedBytes(Traffic.HANDLER) - queuedBefore, queued);
            return queued;
        } finally {
            engine.unlock();
        }
    }

    private void sendLarge(
            HandlerEndpoint endpoint, int rank, MemorySegment payload, @Nullable Call call, boolean inHandler) {
        Loan source = inHandler ? Loan.copyOf(payload) : Loan.toRead(payload);
        Offer offer = engine.locked(() -> offer(endpoint, rank, source, call));
        if (!inHandler) {
            offer.await();
            return;
        }
        engine.run(() -> {
            offer.whenOver(() -> backlog.shrank(source.bytes()));
            backlog.grew(source.bytes());
            backpressure.note(invocation.sender(), rank, offer);
        });
    }

    private Offer offer(HandlerEndpoint endpoint, int rank, Loan source, @Nullable Call call) {
        Peer peer;
        try {
            peer = livePeer(endpoint, rank);
        } catch (RuntimeException | Error e) {
            source.recall();
            throw e;
        }
        Offer offer = rendezvous.offer(rank, source, false, () -> "a message for handler '" + endpoint.name() + "'");
        rendezvous.announce(
                offer,
                peer.force(Traffic.HANDLER, LARGE, 2 + Offer.WORDS, 0)
                        .word(endpoint.key())
                        .word(call == null ? Delivery.NO_CALL : calls.nextId()));
        counts.sent(rank);
        calls.expect(call);
        return offer;
    }

    /**
     * Refuses a send from a rank that is leaving, except from a handler, whose sends leaving waits for. Under the
     * engine lock.
     */
    public void checkMaySend() {
        engine.checkRunning();
        if (engine.roster().isLeaving() && !HandlerThread.isCurrent()) {
            throw new IllegalStateException("rank " + engine.rank() + " is leaving the job");
        }
    }

    private Peer livePeer(HandlerEndpoint endpoint, int rank) {
        checkMaySend();
        if (engine.roster().isDead(rank)) {
            throw engine.roster()
                    .lost(rank, "rank " + engine.rank() + " had a message for its handler '" + endpoint.name() + "'");
        }
        return engine.peer(rank);
    }

    /** The thread that runs handlers, once there is one. Under the engine lock. */
    public Optional<Thread> handlerThread() {
        return Optional.ofNullable(queue.thread());
    }

    /** Ends the handler thread, after the engine has stopped. */
    public void stop(boolean idle) {
        queue.stop(idle);
    }
}

package dev.yonder.internal.protocol.tagged;

import dev.yonder.data.Layout;
import dev.yonder.internal.channel.Completion;
import dev.yonder.internal.channel.EagerSend;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.Frame;
import dev.yonder.internal.channel.FrameWriter;
import dev.yonder.internal.channel.HandlerThread;
import dev.yonder.internal.channel.Peer;
import dev.yonder.internal.channel.QueuedSend;
import dev.yonder.internal.channel.Traffic;
import dev.yonder.internal.memory.Loan;
import dev.yonder.internal.memory.Spans;
import dev.yonder.internal.protocol.rendezvous.Offer;
import dev.yonder.internal.protocol.rendezvous.PendingSends;
import dev.yonder.internal.protocol.rendezvous.Rendezvous;
import dev.yonder.internal.protocol.team.Members;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** The calls with which a thread sends one team's tagged messages. Ranks are the team's. */
public final class Sends {
    /**
     * A rendezvous lets the receiver copy out while the sender copies in. Above this size that is worth its round trip, unless
     * both have other copies to make, or share a core.
     */
    private static final int LEAST_PIPELINED_BYTES = 64 << 10;

    private final Engine engine;
    private final Rendezvous rendezvous;
    private final PendingSends pending;
    private final TeamMessages team;
    private final Members members;
    private final int eagerBytes;
    private final int mediumBytes;

    Sends(Engine engine, Rendezvous rendezvous, TeamMessages team) {
        this.engine = engine;
        this.rendezvous = rendezvous;
        this.pending = rendezvous.pending();
        this.team = team;
        this.members = team.members();
        this.eagerBytes = engine.settings().eagerBytes();
        this.mediumBytes = engine.settings().mediumBytes();
    }

    /** Sends, and returns when the data may be changed. A synchronous send always goes by rendezvous. */
    public void send(int rank, int tag, MemorySegment data, boolean synchronous) {
        HandlerThread.refuse("send");
        Completion.Plain rest = start(rank, tag, Spans.base(data), data.address(), data.byteSize(), synchronous, false);
        if (rest != null) {
            finish(rest);
        }
    }

    /**
     * Starts a blocking send. Gives null if it is done, and otherwise an operation to pass to {@link #finish} or
     * {@link #leave}.
     *
     * @param exchanging whether the caller is receiving too
     */
    Completion.@Nullable Plain start(
            int rank, int tag, Object base, long address, long bytes, boolean synchronous, boolean exchanging) {
        int target = members.jobRank(rank);
        long header = header(tag);
        if (synchronous || bytes > eagerBytes) {
            boolean pipelined = !exchanging
                    && bytes > LEAST_PIPELINED_BYTES
                    && !engine.waiting().isCrowded();
            return !synchronous && !pipelined && trySendMedium(target, header, base, address, bytes)
                    ? null
                    : offer(target, header, Loan.toRead(Spans.segment(base, address, bytes)), false);
        }
        engine.lock();
        try {
            Peer peer = reachable(target, header);
            FrameWriter frame = peer.force(Traffic.TAGGED, TaggedFrames.EAGER, 1, (int) bytes);
            frame.word(header).span(base, address, bytes).send();
            if (frame.isQueued()) {
                return new QueuedSend(engine, peer, Traffic.TAGGED).enqueue();
            }
            engine.pollBetweenSends(peer);
            return null;
        } finally {
            engine.unlock();
        }
    }

    void finish(Completion.Plain rest) {
        if (rest instanceof Offer offer) {
            offer.await();
        } else {
            ((QueuedSend) rest).awaitCopySent();
        }
    }

    /** Frees the data of a send that nobody will wait for. The message still goes. */
    void leave(Completion.Plain rest) {
        if (rest instanceof Offer offer) {
            offer.leave(true);
        }
    }

    /** Starts a send that borrows the data. Gives null if the data is free already. */
    public Completion.@Nullable Plain sendAsync(int rank, int tag, MemorySegment data, boolean synchronous) {
        return startAsync(rank, tag, Spans.base(data), data.address(), data.byteSize(), synchronous);
    }

    private Completion.@Nullable Plain startAsync(
            int rank, int tag, Object given, long address, long bytes, boolean synchronous) {
        long header = header(tag);
        Object base = Spans.isFreeToBorrow(given) ? given : Loan.borrow(Spans.segment(given, address, bytes));
        int target = members.jobRank(rank);
        pending.admit(target);
        if (synchronous || bytes > eagerBytes) {
            Spans.checkReadable(base);
            return !synchronous && trySendMedium(target, header, base, address, bytes)
                    ? null
                    : offer(target, header, Loan.of(Spans.segment(base, address, bytes)), true);
        }
        engine.lock();
        try {
            Peer peer = reachable(target, header);
            if (!EagerSend.tryNow(peer, Traffic.TAGGED, TaggedFrames.EAGER, header, base, address, bytes)) {
                return enqueue(peer, header, Spans.segment(base, address, bytes));
            }
            peer.pushOrBatch();
            engine.pollBetweenSends(peer);
            return null;
        } finally {
            engine.unlock();
        }
    }

    /** Sends a payload above the eager limit unasked, if that is possible now and costs less than an offer. */
    private boolean trySendMedium(int target, long header, Object base, long address, long bytes) {
        if (bytes > mediumBytes) {
            return false;
        }
        engine.lock();
        try {
            Peer peer = reachable(target, header);
            FrameWriter frame = rendezvous.needsOneCopy(peer, base)
                    ? null
                    : peer.beginMedium(Traffic.TAGGED, TaggedFrames.EAGER, 1, (int) bytes);
            if (frame == null) {
                return false;
            }
            frame.word(header).span(base, address, bytes).send();
            engine.pollBetweenSends(peer);
            return true;
        } finally {
            engine.unlock();
        }
    }

    private Completion.Plain enqueue(Peer peer, long header, MemorySegment data) {
        Loan.checkReadable(data);
        return pending.add(
                peer.rank(),
                data,
                new EagerSend(engine, peer, Traffic.TAGGED, TaggedFrames.EAGER, header, data).enqueue());
    }

    /** Sends what a layout covers, packed, and waits as a plain send does. */
    public void send(int rank, int tag, MemorySegment data, Layout layout) {
        HandlerThread.refuse("send");
        int target = members.jobRank(rank);
        long header = header(tag);
        check(data, layout);
        if (layout.isContiguous()) {
            send(rank, tag, data.asSlice(layout.lowestByte(), layout.bytes()), false);
        } else if (!tryPackInFrame(target, header, data, layout, true)) {
            if (layout.bytes() > eagerBytes) {
                engine.waiting().result(offerPacked(target, header, data, layout));
            } else {
                send(rank, tag, packOnHeap(data, layout), false);
            }
        }
    }

    /** Starts a send of a packed copy of what a layout covers. Gives null if the send is over already. */
    public Completion.@Nullable Plain sendAsync(int rank, int tag, MemorySegment data, Layout layout) {
        int target = members.jobRank(rank);
        long header = header(tag);
        pending.admit(target);
        check(data, layout);
        if (tryPackInFrame(target, header, data, layout, false)) {
            return null;
        }
        return layout.bytes() > eagerBytes
                ? offerPacked(target, header, data, layout)
                : sendAsync(rank, tag, packOnHeap(data, layout), false);
    }

    private static void check(MemorySegment data, Layout layout) {
        layout.requireWithin(0, data.byteSize());
        Loan.checkReadable(data);
    }

    /** Sends a small or medium message if there is room for it now. */
    private boolean tryPackInFrame(int target, long header, MemorySegment data, Layout layout, boolean blocking) {
        if (layout.bytes() > mediumBytes) {
            return false;
        }
        int bytes = (int) layout.bytes();
        engine.lock();
        try {
            Peer peer = reachable(target, header);
            FrameWriter frame = bytes > eagerBytes
                    ? peer.beginMedium(Traffic.TAGGED, TaggedFrames.EAGER, 1, bytes)
                    : peer.begin(Traffic.TAGGED, TaggedFrames.EAGER, 1, bytes);
            if (frame == null) {
                return false;
            }
            layout.pack(data, 0, 0, frame.word(header).memory(), frame.skip(bytes), bytes);
            if (blocking) {
                frame.send();
            } else {
                frame.end();
                peer.pushOrBatch();
            }
            engine.pollBetweenSends(peer);
            return true;
        } finally {
            engine.unlock();
        }
    }

    private static MemorySegment packOnHeap(MemorySegment data, Layout layout) {
        MemorySegment packed = Loan.onHeap(layout.bytes());
        layout.pack(data, 0, 0, packed, 0, layout.bytes());
        return packed;
    }

    private Offer offerPacked(int target, long header, MemorySegment data, Layout layout) {
        Loan copy = rendezvous.roomToPack(layout.bytes());
        try {
            layout.pack(data, 0, 0, copy.memory(), 0, layout.bytes());
        } catch (RuntimeException | Error e) {
            copy.recall();
            throw e;
        }
        return engine.locked(() -> pending.addCopy(target, copy.bytes(), offer(target, header, copy, false)));
    }

    private Offer offer(int target, long header, Loan source, boolean counted) {
        engine.lock();
        try {
            Peer peer = reachable(target, header);
            Offer offer = rendezvous.offer(
                    target, source, true, () -> "a message with tag " + Frame.low(header) + members.whichTeam());
            offer.awaitReceiveIn(members.context());
            rendezvous.announce(
                    offer,
                    peer.force(Traffic.TAGGED, TaggedFrames.LARGE, 1 + Offer.WORDS, 0)
                            .word(header));
            return counted ? pending.add(target, source.memory(), offer) : offer;
        } catch (RuntimeException | Error e) {
            source.recall();
            throw e;
        } finally {
            engine.unlock();
        }
    }

    /** Waits for room for an async send that the caller starts itself, and gives the count to which it then adds the send. */
    public PendingSends admitAsync(int rank) {
        pending.admit(members.jobRank(rank));
        return pending;
    }

    /** Checks a send's arguments and gives its target. The caller starts the send without releasing the engine lock. */
    public SendTarget addressee(int rank, int tag) {
        long header = header(tag);
        return new SendTarget(reachable(members.jobRank(rank), header), header);
    }

    private long header(int tag) {
        if (tag < 0) {
            throw new IllegalArgumentException("a message's tag must be 0 or more, not " + tag);
        }
        return Frame.pair(members.context(), tag);
    }

    private Peer reachable(int target, long header) {
        team.checkOpen();
        if (engine.roster().isLost(target)) {
            throw engine.roster()
                    .lost(target, "rank " + engine.rank() + " had a send for it with tag " + Frame.low(header));
        }
        return engine.peer(target);
    }
}

package dev.yonder.internal.protocol.tagged;

import dev.yonder.data.Layout;
import dev.yonder.error.WaitInterruptedException;
import dev.yonder.internal.channel.Burst;
import dev.yonder.internal.channel.Completion;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.Frame;
import dev.yonder.internal.channel.HandlerThread;
import dev.yonder.internal.channel.Peer;
import dev.yonder.internal.channel.Shortcut;
import dev.yonder.internal.channel.Traffic;
import dev.yonder.internal.channel.Turn;
import dev.yonder.internal.channel.Waiting;
import dev.yonder.internal.memory.Loan;
import dev.yonder.internal.message.EagerSend;
import dev.yonder.internal.message.Members;
import dev.yonder.internal.message.Offer;
import dev.yonder.internal.message.Rendezvous;
import dev.yonder.internal.protocol.tagged.Receive.Mode;
import dev.yonder.internal.settings.Setting;
import java.lang.foreign.MemorySegment;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The calls with which a thread sends and receives one team's tagged messages. Ranks are the team's. */
public final class TaggedMessages {
    /** Any source or any tag. */
    public static final int ANY = MatchTable.ANY;

    private static final long LONE = Shortcut.kind(Traffic.TAGGED, TaggedFrames.EAGER);

    private final Engine engine;
    private final Rendezvous rendezvous;
    private final TeamMessages team;
    private final Members members;
    private final int eagerBytes;
    private final Burst burst;
    private final @Nullable Peer[] peers;

    TaggedMessages(Engine engine, Rendezvous rendezvous, TeamMessages team) {
        this.engine = engine;
        this.burst = engine.burst();
        this.peers = engine.directory().peers();
        this.rendezvous = rendezvous;
        this.team = team;
        this.members = team.members();
        this.eagerBytes = engine.settings().integer(Setting.EAGER_BYTES);
    }

    /** Sends, and returns when the data may be changed. A synchronous send always goes by rendezvous. */
    public void send(int rank, int tag, MemorySegment data, boolean synchronous) {
        HandlerThread.refuse("send");
        int target = members.jobRank(rank);
        long header = header(tag);
        if (synchronous || data.byteSize() > eagerBytes) {
            offer(target, header, Loan.toRead(data)).await();
        } else if (!sendByShortcut(target, header, data)) {
            sendEagerly(target, header, data);
        }
    }

    private boolean sendByShortcut(int target, long header, MemorySegment data) {
        Shortcut shortcut = Shortcut.to(peers, target);
        if (shortcut == null) {
            return false;
        }
        shortcut.lockToSend();
        try {
            return !team.isClosed() && shortcut.send(LONE, header, data);
        } finally {
            shortcut.unlockAfterSending();
        }
    }

    private void sendEagerly(int target, long header, MemorySegment data) {
        Turn turn;
        engine.lock();
        try {
            Peer peer = reachable(target, header);
            if (EagerSend.tryNow(peer, Traffic.TAGGED, TaggedFrames.EAGER, header, data)) {
                peer.push();
                return;
            }
            turn = spill(peer, header, data);
        } finally {
            engine.unlock();
        }
        engine.waiting().result(turn);
    }

    private Turn spill(Peer peer, long header, MemorySegment data) {
        peer.force(Traffic.TAGGED, TaggedFrames.EAGER, 1, (int) data.byteSize())
                .word(header)
                .payload(data, 0, data.byteSize())
                .end();
        return new Turn(engine, peer, Traffic.TAGGED).enqueue();
    }

    /** Starts a send that borrows the data. Gives null if the data is free already. */
    public Completion.@Nullable Plain sendAsync(int rank, int tag, MemorySegment data, boolean synchronous) {
        long header = header(tag);
        Loan.checkBorrowable(data);
        return !synchronous && burst.add(team, rank, header, data) ? null : startSend(rank, header, data, synchronous);
    }

    private Completion.@Nullable Plain startSend(int rank, long header, MemorySegment data, boolean synchronous) {
        int target = members.jobRank(rank);
        if (synchronous || data.byteSize() > eagerBytes) {
            Loan.checkReadable(data);
            return offer(target, header, Loan.of(data));
        }
        engine.lock();
        try {
            Peer peer = reachable(target, header);
            if (EagerSend.tryNow(peer, Traffic.TAGGED, TaggedFrames.EAGER, header, data)) {
                burst.packed(team, peer, rank, header, data.byteSize(), true);
                return null;
            }
            Loan.checkReadable(data);
            return new EagerSend(engine, peer, Traffic.TAGGED, TaggedFrames.EAGER, header, data).enqueue();
        } finally {
            engine.unlock();
        }
    }

    /** Starts a send of a packed copy of what a layout covers. Gives null if the send is over already. */
    public Completion.@Nullable Plain sendPacked(int rank, int tag, MemorySegment data, Layout layout) {
        int target = members.jobRank(rank);
        long header = header(tag);
        layout.requireWithin(0, data.byteSize());
        Loan.checkReadable(data);
        Loan packed = Loan.allocate(layout.bytes());
        layout.pack(data, 0, 0, packed.memory(), 0, layout.bytes());
        return layout.bytes() > eagerBytes
                ? offer(target, header, packed)
                : sendAsync(rank, tag, packed.memory(), false);
    }

    private Offer offer(int target, long header, Loan source) {
        engine.lock();
        try {
            Peer peer = reachable(target, header);
            Offer offer = rendezvous.offer(target, source, true, "a message with tag " + Frame.low(header));
            offer.describeIn(peer.force(Traffic.TAGGED, TaggedFrames.LARGE, 1 + Offer.WORDS, 0)
                            .word(header))
                    .end();
            peer.push();
            return offer;
        } catch (RuntimeException e) {
            source.recall();
            throw e;
        } finally {
            engine.unlock();
        }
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

    /** Receives into memory of any kind. After a timeout nothing has been received. */
    public Envelope receive(int rank, int tag, MemorySegment into, @Nullable Layout layout, long timeoutNanos) {
        HandlerThread.refuse("receive");
        return finish(post(fill(rank, tag, into, layout)), timeoutNanos);
    }

    /**
     * Receives a message that is the next frame from its rank, now or within a microsecond. With nothing posted and nothing
     * kept, that frame can match no other receive.
     *
     * @return its size, or a negative number if the caller must {@link #receive}
     */
    public int receiveAtOnce(int rank, int tag, MemorySegment into) {
        HandlerThread.refuse("receive");
        Shortcut shortcut = rank == ANY || tag < 0 ? null : Shortcut.to(peers, members.jobRank(rank));
        if (shortcut == null) {
            return Shortcut.NOT_TAKEN;
        }
        Loan.checkWritable(into);
        engine.lock();
        try {
            int bytes = !team.isClosed() && team.hasNothingToMatch()
                    ? shortcut.await(LONE, Frame.pair(members.context(), tag), into.byteSize())
                    : Shortcut.NOT_TAKEN;
            if (bytes >= 0) {
                shortcut.take(bytes, into, 0);
            }
            return bytes;
        } finally {
            shortcut.unlockAfterTaking();
        }
    }

    /** Starts a receive that borrows the destination. */
    public Completion<Envelope> receiveAsync(int rank, int tag, MemorySegment into, @Nullable Layout layout) {
        Loan.checkBorrowable(into);
        return post(fill(rank, tag, into, layout));
    }

    /** Sends and receives at once, so that neither waits for the other. */
    public Envelope sendAndReceive(
            int target, int sendTag, MemorySegment data, int source, int tag, MemorySegment into) {
        HandlerThread.refuse("sendAndReceive");
        Receive receive = fill(source, tag, into, null);
        if (data.byteSize() <= eagerBytes) {
            Completion.Plain queued =
                    sendAsync(target, sendTag, Loan.copyOf(data).memory(), false);
            Envelope received = finish(post(receive), Waiting.FOREVER);
            if (queued != null) {
                awaitUnlessInterrupted(() -> engine.waiting().result(queued));
            }
            return received;
        }
        Offer offer = offer(members.jobRank(target), header(sendTag), Loan.toRead(data));
        Envelope received;
        try {
            received = finish(post(receive), Waiting.FOREVER);
        } catch (RuntimeException e) {
            engine.run(offer::moveToCopy);
            throw e;
        }
        awaitUnlessInterrupted(offer::await);
        return received;
    }

    private static void awaitUnlessInterrupted(Runnable awaitSend) {
        try {
            awaitSend.run();
        } catch (WaitInterruptedException e) {
            // To throw would lose what was received. The send goes on from a copy, and the thread stays interrupted.
        }
    }

    /** Waits for a message, and gives it in an array of its size. */
    public byte[] receiveBytes(int rank, int tag) {
        HandlerThread.refuse("receiveBytes");
        Receive wish = wish(Mode.CLAIM_FOR_ARRAY, rank, tag, MemorySegment.NULL, null);
        await(post(wish), Waiting.FOREVER);
        byte[] array = new byte[(int) wish.result().bytes()];
        new Claim(wish).receive(MemorySegment.ofArray(array), null);
        return array;
    }

    /** Waits for a message and leaves it where it is. Gives null after a timeout. */
    public @Nullable Envelope probe(int rank, int tag, long timeoutNanos) {
        Receive probe = wish(Mode.PROBE, rank, tag, MemorySegment.NULL, null);
        return find(probe, timeoutNanos) ? probe.result() : null;
    }

    /** Waits for a message and takes it out of matching. Gives null after a timeout. */
    public @Nullable Claim claim(int rank, int tag, long timeoutNanos) {
        Receive claim = wish(Mode.CLAIM, rank, tag, MemorySegment.NULL, null);
        return find(claim, timeoutNanos) ? new Claim(claim) : null;
    }

    /** A mere look waits for nobody, so it does not fail because a rank has left. */
    private boolean find(Receive wish, long timeoutNanos) {
        if (timeoutNanos > 0) {
            return await(post(wish), timeoutNanos);
        }
        BooleanSupplier look = () -> engine.locked(() -> {
            team.checkOpen();
            return team.match(wish);
        });
        return look.getAsBoolean() || (!engine.waiting().test(wish) && look.getAsBoolean());
    }

    private Receive fill(int rank, int tag, MemorySegment into, @Nullable Layout layout) {
        Loan.checkWritable(into);
        if (layout != null) {
            layout.requireWithin(0, into.byteSize());
            layout.requireNoOverlap();
        }
        return wish(Mode.FILL, rank, tag, into, layout);
    }

    private Receive wish(Mode mode, int rank, int tag, MemorySegment into, @Nullable Layout layout) {
        if (tag < ANY) {
            throw new IllegalArgumentException("a tag must be 0 or more, or ANY_TAG, not " + tag);
        }
        return new Receive(team, mode, rank == ANY ? ANY : members.jobRank(rank), tag, into, layout);
    }

    private Receive post(Receive receive) {
        engine.lock();
        try {
            team.post(receive);
            return receive;
        } finally {
            engine.unlock();
        }
    }

    private Envelope finish(Receive receive, long timeoutNanos) {
        if (!await(receive, timeoutNanos)) {
            throw engine.waiting().timedOut(receive, timeoutNanos);
        }
        Arrival claimed = receive.claimed;
        return claimed == null ? receive.result() : accept(claimed, receive);
    }

    /** Finishes a matched message on the calling thread. */
    private Envelope accept(Arrival arrival, Receive wish) {
        Loan place =
                wish.layout == null ? Loan.toWrite(wish.into.asSlice(0, arrival.bytes)) : Loan.allocate(arrival.bytes);
        try {
            Receive receive = new Receive(team, Mode.FILL, wish.source, wish.tag, place.memory(), null);
            engine.run(() -> team.deliver(arrival, receive));
            await(receive, Waiting.FOREVER);
            if (wish.layout == null) {
                place.settle(arrival.bytes);
            } else {
                wish.fill(0, place.memory(), 0, arrival.bytes);
            }
            return receive.result();
        } finally {
            engine.run(place::recall);
        }
    }

    /**
     * Waits for a receive, and tells whether it was matched in time. Neither a timeout nor a first interrupt stops a message
     * that is already arriving, since that would lose it. However this ends, the destination is no longer in use.
     */
    private boolean await(Receive receive, long timeoutNanos) {
        try {
            if (!receive.isOver() && !awaitMatch(receive, timeoutNanos)) {
                return false;
            }
        } catch (RuntimeException e) {
            engine.run(() -> {
                receive.cancel();
                receive.fail(e);
            });
            throw e;
        }
        receive.checkSucceeded();
        return true;
    }

    private boolean awaitMatch(Receive receive, long timeoutNanos) {
        Waiting waiting = engine.waiting();
        try {
            if (timeoutNanos == 0 ? waiting.test(receive) : waiting.await(receive, timeoutNanos)) {
                return true;
            }
            if (engine.locked(receive::cancel)) {
                return false;
            }
            waiting.await(receive);
        } catch (WaitInterruptedException e) {
            if (engine.locked(receive::cancel)) {
                throw e;
            }
            Thread.interrupted();
            waiting.await(receive);
            Thread.currentThread().interrupt();
        }
        return true;
    }

    /** A message that was taken out of matching, and can be received once. */
    public final class Claim {
        private final Receive claim;

        private Claim(Receive claim) {
            this.claim = claim;
            engine.run(() -> team.holdClaim(claim));
        }

        public Envelope envelope() {
            return claim.result();
        }

        public Envelope receive(MemorySegment into, @Nullable Layout layout) {
            HandlerThread.refuse("receive");
            Receive wish = fill(ANY, ANY, into, layout);
            return accept(engine.locked(() -> take(wish)), wish);
        }

        public Completion<Envelope> receiveAsync(MemorySegment into, @Nullable Layout layout) {
            Loan.checkBorrowable(into);
            Receive receive = fill(ANY, ANY, into, layout);
            engine.run(() -> team.deliver(take(receive), receive));
            return receive;
        }

        private Arrival take(Receive receive) {
            engine.checkRunning();
            Arrival arrival = claim.claimed;
            if (arrival == null) {
                throw new IllegalStateException("this message has been received, or its team closed");
            }
            if (arrival.bytes > receive.capacity()) {
                if (team.dropsOversized) {
                    team.releaseClaim(claim);
                    team.discard(arrival);
                }
                throw receive.tooSmall(arrival.peer.rank(), arrival.tag, arrival.bytes);
            }
            team.releaseClaim(claim);
            return arrival;
        }
    }
}

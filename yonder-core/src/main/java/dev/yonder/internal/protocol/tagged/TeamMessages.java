package dev.yonder.internal.protocol.tagged;

import dev.yonder.error.LimitExceededException;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.Frame;
import dev.yonder.internal.channel.Peer;
import dev.yonder.internal.channel.Traffic;
import dev.yonder.internal.memory.BufferPool.Buffer;
import dev.yonder.internal.memory.Loan;
import dev.yonder.internal.protocol.rendezvous.Offer.Descriptor;
import dev.yonder.internal.protocol.rendezvous.Rendezvous;
import dev.yonder.internal.protocol.tagged.Receive.Mode;
import dev.yonder.internal.protocol.team.ClosedMembers;
import dev.yonder.internal.protocol.team.LostMembers;
import dev.yonder.internal.protocol.team.Members;
import dev.yonder.internal.settings.Setting;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * Matches one team's messages with its receives, and fails the receives that can never match. Guarded by the engine
 * lock.
 */
final class TeamMessages {

    final boolean dropsOversized;
    final ClosedMembers closedMembers;

    private final boolean waitsAlone;
    private final Engine engine;
    private final Rendezvous rendezvous;
    private final Members members;
    private final LostMembers lostMembers;
    private final MatchTable table = new MatchTable();
    private final List<Receive> probes = new ArrayList<>();
    private final Set<Receive> claims = new HashSet<>();

    /** The large messages whose payload nothing fetches yet, wherever they are. */
    private final Set<UnexpectedMessage> unfetched = new HashSet<>();
    /** Team ranks whose death a receive from any rank has reported. */
    private final BitSet reportedDeaths = new BitSet();

    private long arrivals;
    private int waiting;
    private boolean waitedAtInspection;
    private boolean postedSinceWatch;
    private boolean closed;

    /**
     * Whether a receive from any rank would have failed, except that this rank's messages to itself were still in
     * flight.
     */
    private boolean awaitsOwnMessages;

    TeamMessages(Engine engine, Rendezvous rendezvous, Members members, CloseNotices closeNotices) {
        this.engine = engine;
        this.rendezvous = rendezvous;
        this.members = members;
        this.closedMembers = new ClosedMembers(engine, TaggedFrames.WATCH, closeNotices, members.context());
        this.lostMembers = new LostMembers(engine.roster(), members);
        this.dropsOversized = engine.settings().is(Setting.OVERSIZED, "drop");
        this.waitsAlone = engine.settings().is(Setting.ALONE, "wait");
    }

    Members members() {
        return members;
    }

    /** Lends room for a message that a receive then spreads over a layout. Needs no lock. */
    Loan roomToUnpack(long bytes) {
        return rendezvous.roomToPack(bytes);
    }

    /** Takes a message whose payload is in its frame. */
    void arriveEagerly(Frame frame, int tag) {
        Peer peer = frame.peer();
        Receive receive = table.firstReceive(peer.rank(), tag);
        if (receive != null && receive.tryFill(frame)) {
            unpost(receive);
            receive.matched(peer.rank(), tag, frame.payloadBytes());
            receive.arrivalOrder = arrivals++;
            receive.succeed();
            peer.release(Traffic.TAGGED, frame.cost());
        } else {
            arrive(new UnexpectedMessage(
                    peer, tag, frame.payloadBytes(), frame.cost(), frame.keepPayload(engine.pool()), null));
        }
    }

    /** Matches or keeps a message whose payload has been copied out of its frame, or is still with its sender. */
    void arrive(UnexpectedMessage arrival) {
        arrival.order = arrivals++;
        if (arrival.offered != null) {
            unfetched.add(arrival);
        }
        offer(arrival);
    }

    /** Starts to fetch a rank's large messages that no receive is taking, and tells whether the fetch of all has begun. */
    boolean keepAllFrom(int rank) {
        boolean all = true;
        for (UnexpectedMessage arrival : List.copyOf(unfetched)) {
            if (arrival.peer.rank() != rank) {
                continue;
            }
            if (table.holds(arrival) || claims.stream().anyMatch(claim -> arrival.equals(claim.claimed))) {
                unfetched.remove(arrival);
                PayloadFetch.keep(engine, rendezvous, arrival);
            } else {
                all = false;
            }
        }
        return all;
    }

    /** Returns a claimed message to matching. */
    void unclaim(Receive claim) {
        UnexpectedMessage arrival = claim.claimed;
        releaseClaim(claim);
        if (arrival != null) {
            putBack(arrival);
        }
    }

    /** Returns a copy of a message that has been received to its old place. */
    void putBack(Envelope envelope, MemorySegment payload) {
        long bytes = envelope.bytes();
        Buffer copy = null;
        Descriptor offered = null;
        if (bytes <= engine.largestPayload()) {
            copy = engine.pool().take((int) bytes);
            copy.memory().copyFrom(copy.offset(), payload, 0, bytes);
        } else {
            offered = rendezvous.offerToSelf(Loan.copyOf(payload.asSlice(0, bytes)));
        }
        UnexpectedMessage arrival = new UnexpectedMessage(
                engine.peer(members.jobRank(envelope.rank())), envelope.tag(), bytes, 0, copy, offered);
        arrival.order = envelope.order();
        putBack(arrival);
    }

    /** Returns a message to matching, as if it had never been taken out. */
    void putBack(UnexpectedMessage arrival) {
        if (closed) {
            drop(arrival);
        } else {
            offer(arrival);
        }
    }

    /** Gives a message to the first receive that can take it, or else keeps it. */
    private void offer(UnexpectedMessage arrival) {
        int source = arrival.peer.rank();
        for (Receive receive; (receive = table.firstReceive(source, arrival.tag)) != null; ) {
            unpost(receive);
            if (arrival.bytes > receive.capacity()) {
                receive.fail(receive.tooSmall(source, arrival.tag, arrival.bytes));
                if (dropsOversized) {
                    discard(arrival);
                    return;
                }
            } else if (!receive.isAlive()) {
                receive.arenaWasClosed();
            } else if (hand(arrival, receive)) {
                return;
            }
        }
        keep(arrival);
    }

    private void keep(UnexpectedMessage arrival) {
        table.keep(arrival);
        for (int i = 0; i < probes.size(); ) {
            Receive probe = probes.get(i);
            if (match(probe)) {
                unpost(probe);
            } else {
                i++;
            }
        }
    }

    /** Matches a receive with the earliest unexpected message, or else leaves it to wait for one. */
    void post(Receive receive) {
        checkOpen();
        if (match(receive) || (lostMembers.any() && failIfHopeless(receive))) {
            return;
        }
        if (receive.mode == Mode.PROBE) {
            probes.add(receive);
        } else {
            table.post(receive);
        }
        waiting++;
        postedSinceWatch = true;
    }

    /**
     * Matches a receive with the earliest unexpected message, and tells whether there was one. A large one may still be
     * arriving.
     */
    boolean match(Receive receive) {
        UnexpectedMessage arrival = table.firstArrival(receive.source, receive.tag);
        if (arrival == null) {
            return false;
        }
        if (receive.mode == Mode.PROBE) {
            receive.matched(arrival.peer.rank(), arrival.tag, arrival.bytes);
            receive.succeed();
        } else if (arrival.bytes > receive.capacity()) {
            receive.fail(receive.tooSmall(arrival.peer.rank(), arrival.tag, arrival.bytes));
            if (dropsOversized) {
                table.remove(arrival);
                discard(arrival);
            }
        } else {
            table.remove(arrival);
            if (!hand(arrival, receive)) {
                table.keep(arrival);
            }
        }
        return true;
    }

    boolean isPosted(Receive receive) {
        return table.isPosted(receive);
    }

    boolean unpost(Receive receive) {
        boolean wasPosted = receive.mode == Mode.PROBE ? probes.remove(receive) : table.unpost(receive);
        if (wasPosted && --waiting == 0) {
            waitedAtInspection = false;
        }
        return wasPosted;
    }

    /**
     * Delivers a message that has left the match table to a receive. Gives false if the receive failed and the message
     * is intact.
     */
    boolean hand(UnexpectedMessage arrival, Receive receive) {
        receive.matched(arrival.peer.rank(), arrival.tag, arrival.bytes);
        receive.arrivalOrder = arrival.order;
        Buffer buffer = arrival.buffer;
        if (!receive.mayFill() || (buffer == null && receive.needsOwnerToFetch())) {
            receive.claimed = arrival;
            receive.succeed();
            return true;
        }
        if (arrival.fetch != null) {
            arrival.fetch.resume(receive);
        } else if (buffer == null) {
            return fetch(arrival, receive);
        } else if (receive.fill(buffer, arrival.bytes)) {
            receive.succeed();
        } else {
            return false;
        }
        free(arrival);
        return true;
    }

    private boolean fetch(UnexpectedMessage arrival, Receive receive) {
        try {
            var _ = new PayloadFetch(engine, rendezvous, arrival, receive);
        } catch (OutOfMemoryError e) {
            receive.fail(new LimitExceededException("there is no memory to unpack a message of " + arrival.bytes
                    + " bytes into a layout; the message stays"));
            return false;
        }
        free(arrival);
        return true;
    }

    /**
     * Drops a message that has left the match table. A large one is still fetched, so that its send completes normally.
     */
    void discard(UnexpectedMessage arrival) {
        if (arrival.offered != null) {
            Loan place = Loan.allocate(arrival.bytes);
            rendezvous.pull(arrival.offered, place).whenOver(place::recall);
        } else if (arrival.fetch != null) {
            arrival.fetch.discard();
        }
        free(arrival);
    }

    void free(UnexpectedMessage arrival) {
        if (arrival.buffer != null) {
            engine.pool().giveBack(arrival.buffer);
        } else {
            unfetched.remove(arrival);
        }
        arrival.peer.release(Traffic.TAGGED, arrival.cost);
    }

    /**
     * Fails a receive that can never be matched. One from any rank also fails, once, for each member's death: the program
     * may be waiting for just that member.
     */
    private boolean failIfHopeless(Receive receive) {
        int goneRank = receive.source == MatchTable.ANY ? goneRankAmongAll() : receive.source;
        if (goneRank == MatchTable.ANY || !closedMembers.isGone(goneRank)) {
            return false;
        }
        unpost(receive);
        receive.fail(closedMembers.failure(goneRank, "the team", receive.describe()));
        return true;
    }

    private int goneRankAmongAll() {
        for (int dead : engine.roster().dead()) {
            int member = members.teamRank(dead);
            if (member >= 0 && !reportedDeaths.get(member)) {
                reportedDeaths.set(member);
                return dead;
            }
        }
        return waitsAlone ? MatchTable.ANY : lastOfAllGone();
    }

    /** Gives one of the other members if all are gone and no message can come, and otherwise any. */
    private int lastOfAllGone() {
        int lost = MatchTable.ANY;
        for (int member = 0; member < members.size(); member++) {
            if (member != members.rank()) {
                lost = members.jobRank(member);
                if (!closedMembers.isGone(lost)) {
                    return MatchTable.ANY;
                }
            }
        }
        if (engine.isSendingToItself()) {
            awaitsOwnMessages = true;
            return MatchTable.ANY;
        }
        return lost;
    }

    void failHopeless() {
        waitingReceives().forEach(this::failIfHopeless);
        postedSinceWatch = true;
    }

    /**
     * Asks to be told if a rank that a receive has long waited for leaves or closes the team. For a receive from any
     * rank, watching one live member is enough.
     */
    void inspect() {
        // A receive does not look for closed members as it is posted, which keeps that path short.
        if (awaitsOwnMessages || (postedSinceWatch && closedMembers.any())) {
            awaitsOwnMessages = false;
            failHopeless();
        }
        if (waitedAtInspection && postedSinceWatch) {
            postedSinceWatch = false;
            for (Receive receive : waitingReceives()) {
                int awaited = receive.source == MatchTable.ANY ? nextLiveMember() : receive.source;
                engine.roster().watch(awaited);
                closedMembers.watch(awaited);
            }
        }
        waitedAtInspection = waiting > 0;
    }

    private int nextLiveMember() {
        int step = 1;
        while (closedMembers.isGone(members.jobRank((members.rank() + step) % members.size()))) {
            step++;
        }
        return members.jobRank((members.rank() + step) % members.size());
    }

    private List<Receive> waitingReceives() {
        List<Receive> all = waiting == 0 ? new ArrayList<>() : table.receives();
        all.addAll(probes);
        return all;
    }

    /**
     * Gives a hint for the long-wait warning, if unexpected messages may have used up the credit that the awaited one
     * needs.
     */
    String crowding() {
        return table.keptCost() < engine.settings().number(Setting.FLOW_POOL_BYTES) / 2
                ? ""
                : ", while messages that it has not received take " + table.keptCost() + " bytes, and senders stop at "
                        + engine.settings().describe(Setting.FLOW_POOL_BYTES);
    }

    void checkOpen() {
        engine.checkRunning();
        if (closed) {
            throw new IllegalStateException("the team is closed");
        }
    }

    /** Records a claimed message, so that closing the team frees its buffer and releases its sender. */
    void holdClaim(Receive claim) {
        claims.add(claim);
        if (closed) {
            dropClaims();
        }
    }

    void releaseClaim(Receive claim) {
        claims.remove(claim);
        claim.claimed = null;
    }

    private void dropClaims() {
        for (Receive claim : List.copyOf(claims)) {
            drop(Objects.requireNonNull(claim.claimed));
            releaseClaim(claim);
        }
    }

    private void drop(UnexpectedMessage arrival) {
        TaggedFrames.drop(engine, rendezvous, arrival.offered);
        if (arrival.fetch != null) {
            arrival.fetch.discard();
        }
        free(arrival);
    }

    /** Fails the waiting receives, and drops the messages that have come. */
    void close() {
        closed = true;
        closedMembers.announce();
        for (Receive receive : waitingReceives()) {
            unpost(receive);
            receive.fail(new IllegalStateException("the team was closed during " + receive.describe()));
        }
        for (UnexpectedMessage arrival; (arrival = table.firstArrival(MatchTable.ANY, MatchTable.ANY)) != null; ) {
            table.remove(arrival);
            drop(arrival);
        }
        dropClaims();
    }
}

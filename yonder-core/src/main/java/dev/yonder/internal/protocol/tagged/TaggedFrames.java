package dev.yonder.internal.protocol.tagged;

import dev.yonder.error.PeerFailedException;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.Frame;
import dev.yonder.internal.channel.FrameTable;
import dev.yonder.internal.channel.LongMap;
import dev.yonder.internal.channel.Traffic;
import dev.yonder.internal.protocol.rendezvous.Offer.Descriptor;
import dev.yonder.internal.protocol.rendezvous.Rendezvous;
import dev.yonder.internal.protocol.team.Members;
import org.jspecify.annotations.Nullable;

/**
 * Routes a rank's tagged frames to their teams. Word 0 of a frame has the team's context in its high half and the tag
 * in its low half. An EAGER frame goes on with the payload, and a LARGE frame with an offer.
 */
public final class TaggedFrames {
    static final int EAGER = FrameTable.TAGGED;
    static final int LARGE = FrameTable.TAGGED + 1;

    /** Asks for a CLOSED once the receiver has closed the team. Word 0 of both is the context. */
    static final int WATCH = FrameTable.TAGGED + 4;

    static final int CLOSED = FrameTable.TAGGED + 5;

    private final Engine engine;
    private final Rendezvous rendezvous;
    private final CloseNotices closeNotices;
    private final LongMap<TeamMessages> teams = new LongMap<>();

    public TaggedFrames(Engine engine, Rendezvous rendezvous) {
        this.engine = engine;
        this.rendezvous = rendezvous;
        this.closeNotices = new CloseNotices(engine);
        engine.frames().registerMessage(EAGER, frame -> route(frame, null));
        engine.frames().register(LARGE, frame -> route(frame, Descriptor.read(frame, 1)));
        FrameTable.Handler closing = this::hearOfClosing;
        engine.frames().register(WATCH, closing);
        engine.frames().register(CLOSED, closing);
        engine.roster().listen((_, _) -> teams.values().forEach(TeamMessages::failHopeless));
        engine.onInspection(() -> {
            teams.values().forEach(TeamMessages::inspect);
            closeNotices.inspect();
        });
    }

    /** Opens a team's messages. No member may send before all have done this. */
    public TaggedMessages open(Members members) {
        TeamMessages team = new TeamMessages(engine, rendezvous, members, closeNotices);
        engine.run(() -> teams.put(members.context(), team));
        return new TaggedMessages(new Sends(engine, rendezvous, team), new Receives(engine, team));
    }

    /** Closes a team's messages on this rank. Under the engine lock. */
    public void close(Members members) {
        TeamMessages team = teams.remove(members.context());
        if (team != null) {
            closeNotices.closing(members);
            team.close();
        }
    }

    /** Closes every team's messages on this rank. Under the engine lock. */
    public void closeAll() {
        teams.values().forEach(team -> close(team.members()));
    }

    /**
     * Fetches the large messages of a rank that leaves alone into the library's memory, unless a receive is taking them. Tells
     * whether all that it has offered is here. Under the engine lock.
     */
    public boolean keepAllFrom(int rank) {
        boolean started = true;
        for (TeamMessages team : teams.values()) {
            started &= team.keepAllFrom(rank);
        }
        return started && !rendezvous.isPullingOffersOf(rank);
    }

    /** A team is open on all members before any of them gets it, so one that is missing has been closed. */
    private void hearOfClosing(Frame frame) {
        int context = (int) frame.word(0);
        TeamMessages team = teams.get(context);
        if (team == null && frame.type() == WATCH) {
            closeNotices.tell(frame.peer(), context);
        } else if (team != null && frame.type() == WATCH) {
            team.closedMembers.watchedBy(frame.source());
        } else if (team != null) {
            team.closedMembers.add(frame.source());
            team.failHopeless();
        }
    }

    private void route(Frame frame, @Nullable Descriptor offered) {
        long header = frame.word(0);
        if (Frame.low(header) < 0) {
            throw frame.malformed("has a negative tag");
        }
        TeamMessages team = teams.get(Frame.high(header));
        if (team != null && offered == null) {
            team.arriveEagerly(frame, Frame.low(header));
        } else if (team != null && offered != null) {
            team.arrive(new UnexpectedMessage(
                    frame.peer(), Frame.low(header), offered.bytes(), frame.cost(), null, offered));
        } else {
            drop(engine, rendezvous, offered);
            frame.peer().release(Traffic.TAGGED, frame.cost());
        }
    }

    /**
     * Declines a large message to a closed team. A leaving rank does not, because its LEFT frame fails the send soon
     * after.
     */
    static void drop(Engine engine, Rendezvous rendezvous, @Nullable Descriptor offered) {
        if (offered != null && !engine.roster().isLeaving()) {
            rendezvous.decline(
                    offered,
                    PeerFailedException.ofClosed(
                            engine.rank(),
                            "rank " + engine.rank() + " closed the team while rank " + offered.rank()
                                    + " waited for it to take a message"));
        }
    }
}

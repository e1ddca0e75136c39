package dev.yonder.internal.protocol.collective;

import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.Frame;
import dev.yonder.internal.channel.Wait;
import dev.yonder.internal.message.Members;
import dev.yonder.internal.message.Registry;

/** Routes a rank's collective frames to their teams. Frames for a team that every member has closed are dropped. */
public final class CollectiveFrames {
    private final Engine engine;
    private final Registry<Collectives> teams = new Registry<>();

    public CollectiveFrames(Engine engine) {
        this.engine = engine;
        engine.frames().register(ScalarExchange.VALUE, frame -> {
            long header = frame.word(0);
            Collectives team = teams.get(Frame.high(header));
            if (team != null) {
                team.scalar.arrive(frame, Frame.low(header));
            }
        });
        engine.frames().register(Sequence.INQUIRE, frame -> {
            Collectives team = teams.get(frame.word(0));
            if (team != null) {
                team.sequence.agrees(frame.source(), frame.word(1), frame.word(2));
            }
        });
        engine.frames().register(Sequence.BROKEN, frame -> {
            Collectives team = teams.get(frame.word(0));
            if (team != null) {
                team.sequence.hearBroken(frame);
            }
        });
        engine.roster().listen((rank, died) -> teams.values().forEach(team -> team.sequence.lost(rank, died)));
        engine.onInspection(() -> teams.values().forEach(team -> team.sequence.inspect()));
    }

    /**
     * Opens a team's collectives. No member may enter one before all have done this.
     *
     * @param includesLeavers whether ranks that have left take part
     */
    public Collectives open(Members members, boolean includesLeavers) {
        Collectives team = new Collectives(engine, members, includesLeavers);
        engine.run(() -> teams.put(members.context(), team));
        return team;
    }

    /** Forgets a team that no member uses any more. Under the engine lock. */
    public void forget(Members members) {
        teams.remove(members.context());
    }

    /** A wait that is over when no collective of this rank is under way. */
    public Wait idle() {
        return Wait.until(
                () -> engine.locked(() -> teams.values().stream().allMatch(team -> team.sequence.isIdle())),
                "collectives that it started and did not await");
    }
}

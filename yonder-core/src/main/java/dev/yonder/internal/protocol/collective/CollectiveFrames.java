package dev.yonder.internal.protocol.collective;

import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.Frame;
import dev.yonder.internal.channel.LongMap;
import dev.yonder.internal.channel.Traffic;
import dev.yonder.internal.channel.Wait;
import dev.yonder.internal.memory.Loan;
import dev.yonder.internal.memory.SpareBuffers;
import dev.yonder.internal.protocol.rendezvous.Rendezvous;
import dev.yonder.internal.protocol.team.Members;
import java.util.function.ObjLongConsumer;

/** Routes a rank's collective frames to their teams. Frames for a team that every member has closed are dropped. */
public final class CollectiveFrames {
    private final Engine engine;
    private final Rendezvous rendezvous;
    private final SlotPool slotPool;
    private final SpareBuffers scratch = new SpareBuffers(Loan::allocateNative);
    private final LongMap<Collectives> teams = new LongMap<>();

    public CollectiveFrames(Engine engine, Rendezvous rendezvous) {
        this.engine = engine;
        this.rendezvous = rendezvous;
        this.slotPool = new SlotPool(engine);
        engine.frames().registerMessage(Transfers.UNMETERED, frame -> route(frame, false));
        engine.frames().registerMessage(Transfers.SMALL, frame -> routeMetered(frame, false));
        engine.frames().register(Transfers.LARGE, frame -> routeMetered(frame, true));
        engine.onInspection(scratch::inspect);
        engine.frames().register(Slots.WAKE, frame -> {
            Collectives team = teams.get(frame.word(0));
            if (team != null) {
                team.execution.wake();
            }
        });
        engine.frames().register(CallSequence.INQUIRE, frame -> {
            Collectives team = teams.get(frame.word(0));
            if (team != null) {
                team.sequence.agrees(frame.source(), frame.word(1), frame.word(2), frame.word(3));
            }
        });
        engine.frames().register(CallSequence.BROKEN, frame -> {
            Collectives team = teams.get(frame.word(0));
            if (team != null) {
                team.sequence.hearBroken(frame);
            }
        });
        engine.frames().register(ShrinkAgreement.SIGNAL, frame -> {
            Collectives team = teams.get(frame.word(0));
            if (team != null) {
                team.agreement((int) frame.word(1)).hear(frame);
            }
        });
        engine.roster().listen((rank, died) -> teams.values().forEach(team -> team.lost(rank, died)));
        engine.onInspection(() -> teams.values().forEach(Collectives::inspect));
    }

    private void routeMetered(Frame frame, boolean large) {
        route(frame, large);
        // The credit goes back at once, since holding it could stall another team. Early data stays bounded because a
        // sender is at most one batch ahead.
        frame.peer().release(Traffic.COLLECTIVE, frame.cost());
    }

    private void route(Frame frame, boolean large) {
        Collectives team = teams.get(frame.word(0));
        if (team != null) {
            team.execution.transfers.arrive(frame, large);
        }
    }

    /**
     * Opens a team's collectives. No member may enter one before all have done this.
     *
     * @param includesLeavers whether ranks that have left take part
     */
    public Collectives open(Members members, boolean includesLeavers) {
        Collectives team = new Collectives(engine, rendezvous, scratch, slotPool, members, includesLeavers);
        engine.run(() -> teams.put(members.context(), team));
        return team;
    }

    /** Forgets a team that no member uses any more. Under the engine lock. */
    public void forget(Members members) {
        Collectives team = teams.remove(members.context());
        if (team != null) {
            team.closeUncollectedSuccessor();
        }
    }

    /** A wait that is over when no collective of this rank is under way. */
    public Wait idle() {
        return Wait.until(
                () -> engine.locked(() -> teams.values().stream().allMatch(team -> team.sequence.isIdle())),
                "collectives that it started and did not await");
    }

    /** Gives each team with the number of collectives that this rank has entered on it. Under the engine lock. */
    public void forEachTeam(ObjLongConsumer<Members> action) {
        teams.values().forEach(team -> action.accept(team.members(), team.sequence.entered()));
    }

    /** Whether any of a team's first {@code calls} collectives is still running on this rank. Under the engine lock. */
    public boolean isRunningAnyOf(long context, long calls) {
        Collectives team = teams.get(context);
        return team != null && team.sequence.isRunningAnyOf(calls);
    }

    /** The number of teams that this rank still keeps. Under the engine lock. */
    public int teams() {
        return teams.size();
    }

    /** The shared memory that this rank's teams hold for their slots. */
    public long slotBytes() {
        return slotPool.takenBytes();
    }

    /** Frees all memory, once the engine has stopped. Under the engine lock. */
    public void close() {
        teams.values().forEach(Collectives::stop);
        scratch.close();
    }
}

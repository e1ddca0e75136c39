package dev.yonder.internal.runtime;

import dev.yonder.error.PeerFailedException;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.Roster;
import dev.yonder.internal.channel.Wait;
import dev.yonder.internal.protocol.collective.Collective;
import dev.yonder.internal.protocol.collective.Collectives;
import dev.yonder.internal.protocol.team.Members;
import dev.yonder.internal.runtime.failure.SurvivorQuiescence;
import java.util.function.BooleanSupplier;

/** How a rank leaves so that nothing is lost: it finishes its own work, serves until all have left, and ends its streams. */
final class CollectiveLeave {
    /** Leaving has a context of its own, since ranks come to it from anywhere in their teams' orders. */
    private static final int CONTEXT = -1;

    private final Rank rank;
    private final Engine engine;
    private final Collectives leavers;
    private final SurvivorQuiescence survivors;
    private volatile boolean cutShort;

    CollectiveLeave(Rank rank) {
        this.rank = rank;
        this.engine = rank.engine();
        this.leavers = rank.collectiveFrames().open(new Members(CONTEXT, engine.rank(), engine.size()), true);
        this.survivors = new SurvivorQuiescence(engine, rank.messageCounts());
    }

    void run() {
        engine.checkRunning();
        Roster roster = engine.roster();
        engine.waiting().await(rank.collectiveFrames().idle());
        engine.run(() -> {
            roster.beginLeaving();
            rank.taggedFrames().closeAll();
        });
        rank.zeroCopy().leave();
        engine.waiting().await(rank.rendezvous().pullsEnded());
        engine.run(roster::leave);
        await(roster::hasToldAll, "its peers to take what it sent them");
        awaitQuiet();
        await(engine::finish, "its connections to end");
        engine.checkRunning();
    }

    /** Whether a rank died before all had come to leave. */
    boolean wasCutShort() {
        return cutShort;
    }

    /** A rank that ends its streams answers no more. The barrier keeps it from that while another may have to ask. */
    private void awaitQuiet() {
        try {
            rank.quiescence().await(leavers, Collective.LEAVE);
        } catch (PeerFailedException e) {
            cutShort = !survivors.await(
                    e.rank(), () -> engine.waiting().await(rank.activeMessages().caughtUp(leavers.members())));
            return;
        }
        leavers.lock(Collective.LEAVE);
        try {
            leavers.barrier(Collective.LEAVE);
        } catch (PeerFailedException e) {
            survivors.announce(e.rank(), true);
        } finally {
            leavers.unlock();
        }
    }

    private void await(BooleanSupplier underLock, String description) {
        engine.waiting().await(Wait.until(() -> engine.locked(underLock::getAsBoolean), description));
    }
}

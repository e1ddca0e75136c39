package dev.yonder.internal.runtime;

import dev.yonder.error.PeerFailedException;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.Roster;
import dev.yonder.internal.channel.Wait;
import dev.yonder.internal.message.Members;
import dev.yonder.internal.protocol.collective.Collective;
import dev.yonder.internal.protocol.collective.Collectives;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/** How a rank leaves so that nothing is lost: it finishes its own work, serves until all have left, and ends its streams. */
final class Departure {
    /** Leaving has a context of its own, since ranks come to it from anywhere in their teams' orders. */
    private static final int CONTEXT = -1;

    private final Rank rank;
    private final Engine engine;
    private final Collectives leavers;

    Departure(Rank rank) {
        this.rank = rank;
        this.engine = rank.engine();
        this.leavers = rank.collectiveFrames().open(new Members(CONTEXT, engine.rank(), engine.size()), true);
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
        try {
            rank.quiescence().await(leavers, Collective.LEAVE);
        } catch (PeerFailedException e) {
            awaitEachSurvivor();
        }
        await(engine::finish, "its connections to end");
        engine.checkRunning();
    }

    /** A death breaks the collective, so the survivors watch each other directly. */
    private void awaitEachSurvivor() {
        Roster roster = engine.roster();
        engine.run(() -> others().forEach(roster::watch));
        await(() -> others().allMatch(roster::isLost), "the surviving ranks to leave the job");
        engine.waiting().await(rank.activeMessages().caughtUp(leavers.members()));
    }

    private IntStream others() {
        return IntStream.range(0, engine.size()).filter(other -> other != engine.rank());
    }

    private void await(BooleanSupplier underLock, String description) {
        engine.waiting().await(Wait.until(() -> engine.locked(underLock::getAsBoolean), description));
    }
}

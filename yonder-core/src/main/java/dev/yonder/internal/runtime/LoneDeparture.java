package dev.yonder.internal.runtime;

import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.Frame;
import dev.yonder.internal.channel.FrameTable;
import dev.yonder.internal.channel.Peer;
import dev.yonder.internal.channel.Wait;
import java.util.BitSet;

/**
 * How a rank leaves while the job goes on. It makes sure that all it has sent has arrived, and then stops, which its peers
 * handle as they do a death. Guarded by the engine lock.
 *
 * <pre>
 * GOING   behind all else from the rank that leaves
 * NOTED   the answer
 * </pre>
 */
final class LoneDeparture implements FrameTable.Handler {
    private static final int GOING = FrameTable.RUNTIME + 72;
    private static final int NOTED = GOING + 1;

    /** A peer that is owed nothing is told only so that it names the right cause, and it may be paused. */
    private static final long COURTESY_NANOS = 1_000_000_000;

    private final Rank rank;
    private final Engine engine;
    private final BitSet unanswered = new BitSet();

    LoneDeparture(Rank rank) {
        this.rank = rank;
        this.engine = rank.engine();
        engine.frames().register(GOING, this);
        engine.frames().register(NOTED, this);
    }

    /** With no lock. It waits for the peers' engines, and for none of their calls. */
    void run() {
        engine.checkRunning();
        engine.run(() -> {
            engine.roster().beginLeaving();
            rank.taggedFrames().closeAll();
        });
        engine.waiting().await(rank.activeMessages().caughtUp(rank.job().members()));
        engine.waiting()
                .await(Wait.until(
                        () -> !engine.locked(rank.rendezvous()::isDelivering), "its peers to take its large messages"));
        BitSet owed = engine.locked(this::announce);
        engine.waiting().await(new Answers(owed));
        engine.waiting().await(new Answers(unanswered), COURTESY_NANOS);
    }

    /** Gives the ranks that could lose something if this one stopped before their answer. */
    private BitSet announce() {
        BitSet owed = new BitSet();
        engine.directory().all().stream()
                .filter(peer -> peer.workSent() > 0 || peer.hasQueued())
                .forEach(peer -> owed.set(peer.rank()));
        engine.roster().tellAll(peer -> {
            unanswered.set(peer.rank());
            engine.roster().postBehindAll(peer, GOING, 0);
        });
        return engine.rank() == engine.directory().lookUpServer() ? unanswered : owed;
    }

    @Override
    public void handle(Frame frame) {
        if (frame.type() == NOTED) {
            unanswered.clear(frame.source());
            return;
        }
        Peer leaver = frame.peer();
        engine.roster().expectEnd(leaver.rank());
        if (leaver.rank() == engine.directory().lookUpServer()) {
            // Nobody will tell the addresses afterwards.
            engine.directory().lookUpAll(() -> leaver.postAside(NOTED, ""));
        } else {
            leaver.postAside(NOTED, "");
        }
    }

    private final class Answers implements Wait {
        private final BitSet ranks;

        Answers(BitSet ranks) {
            this.ranks = ranks;
        }

        @Override
        public boolean isOver() {
            return engine.locked(this::awaitedRank) == NOBODY;
        }

        @Override
        public int awaitedRank() {
            return unanswered.stream()
                    .filter(peer -> ranks.get(peer) && !engine.roster().isDead(peer))
                    .findFirst()
                    .orElse(NOBODY);
        }

        @Override
        public String describe() {
            return "rank " + awaitedRank() + " to take what it has sent, before it leaves alone";
        }

        @Override
        public Need need() {
            return Need.TRANSFER;
        }
    }
}

package dev.yonder.internal.protocol.tagged;

import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.Peer;
import java.util.BitSet;

/**
 * The members that have closed one team, and so send nothing more in it. A member tells only those that watch it. Ranks are
 * the job's. Guarded by the engine lock.
 */
final class ClosedMembers {
    private final Engine engine;
    private final int context;
    private final BitSet watched = new BitSet();
    private final BitSet watchers = new BitSet();
    private final BitSet closed = new BitSet();

    ClosedMembers(Engine engine, int context) {
        this.engine = engine;
        this.context = context;
    }

    /** Makes sure that this rank hears when a member closes the team. */
    void watch(int rank) {
        if (!watched.get(rank) && rank != engine.rank() && !engine.roster().isLost(rank)) {
            watched.set(rank);
            engine.peer(rank).postAside(TaggedFrames.WATCH, "", context);
        }
    }

    void watchedBy(int rank) {
        watchers.set(rank);
    }

    void add(int rank) {
        closed.set(rank);
    }

    boolean has(int rank) {
        return closed.get(rank);
    }

    boolean any() {
        return !closed.isEmpty();
    }

    /** Tells the watchers that this rank has closed the team. */
    void announce() {
        for (int rank = watchers.nextSetBit(0); rank >= 0; rank = watchers.nextSetBit(rank + 1)) {
            tell(engine, engine.peer(rank), context);
        }
    }

    /** Tells one peer, behind all that this rank has sent it. A rank that leaves says just that. */
    static void tell(Engine engine, Peer peer, int context) {
        if (!engine.roster().isLeaving()) {
            engine.roster().postBehindAll(peer, TaggedFrames.CLOSED, context);
        }
    }
}

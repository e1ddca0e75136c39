package dev.yonder.internal.protocol.team;

import dev.yonder.error.PeerFailedException;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.Peer;
import java.util.BitSet;

/**
 * The members that have closed a team or a window, and so will make no more calls on it. A member that closes tells
 * only the ranks that {@link #watch} it. All ranks here are job ranks. Guarded by the engine lock.
 */
public final class ClosedMembers {
    private final Engine engine;
    private final Frames frames;
    private final long key;
    private final BitSet watched = new BitSet();
    private final BitSet watchers = new BitSet();
    private final BitSet closed = new BitSet();
    private volatile boolean any;
    private boolean announced;

    /**
     * The types of the two frames: one asks to be told of a close, and the other reports it. Their only word is the
     * object's key.
     *
     * @param behindAll whether the news must not pass any frame that was sent before
     */
    public record Frames(int watch, int closed, boolean behindAll) {
        /**
         * Reports the close to one peer. A leaving rank skips an ordered report, because its LEFT frame has the same
         * effect.
         */
        public void tell(Engine engine, Peer peer, long key) {
            if (!behindAll) {
                peer.post(closed, key);
                peer.push();
            } else if (!engine.roster().isLeaving()) {
                engine.roster().postBehindAll(peer, closed, key);
            }
        }
    }

    public ClosedMembers(Engine engine, Frames frames, long key) {
        this.engine = engine;
        this.frames = frames;
        this.key = key;
    }

    /** Makes sure that this rank hears when a member closes. */
    public void watch(int rank) {
        if (!watched.get(rank) && rank != engine.rank() && !isGone(rank)) {
            watched.set(rank);
            engine.peer(rank).postStatus(frames.watch, "", key);
        }
    }

    public void watchedBy(int rank) {
        watchers.set(rank);
        if (announced) {
            frames.tell(engine, engine.peer(rank), key);
        }
    }

    public void add(int rank) {
        closed.set(rank);
        any = true;
    }

    /** Whether a member has closed, died or left. */
    public boolean isGone(int rank) {
        return closed.get(rank) || engine.roster().isLost(rank);
    }

    /** Whether a member has closed. Needs no lock. */
    public boolean any() {
        return any;
    }

    /** Tells the present watchers, and any later ones, that this rank has closed. */
    public void announce() {
        announced = true;
        for (int rank = watchers.nextSetBit(0); rank >= 0; rank = watchers.nextSetBit(rank + 1)) {
            frames.tell(engine, engine.peer(rank), key);
        }
    }

    /**
     * The exception for a wait that needs a member which {@link #isGone}.
     *
     * @param object what it has closed, as in "the team"
     */
    public PeerFailedException failure(int rank, String object, String awaited) {
        String need = "rank " + engine.rank() + " waited for " + awaited;
        return engine.roster().isLost(rank)
                ? engine.roster().lost(rank, need)
                : new PeerFailedException(rank, "rank " + rank + " closed " + object + " while " + need);
    }
}

package dev.yonder.internal.protocol.window.part;

import dev.yonder.error.PeerFailedException;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.Frame;
import dev.yonder.internal.channel.Peer;
import dev.yonder.internal.channel.Traffic;
import dev.yonder.internal.protocol.team.Members;
import java.util.Map;

/**
 * The engine, the members and the key of one window on one rank, which all its components need.
 *
 * @param key the number that names the window in frames
 */
public record WindowContext(Engine engine, Members members, long key) {
    /** The first lane to a member. Under the engine lock. */
    public Peer peer(int rank) {
        return engine.peer(members.jobRank(rank));
    }

    /** The member that sent a frame. */
    public int sender(Frame frame) {
        int rank = members.teamRank(frame.source());
        if (rank < 0) {
            throw frame.malformed("names a window of another team");
        }
        return rank;
    }

    /** Sends a control frame at once. Under the engine lock. */
    public void tell(int rank, int type, long first, long second) {
        Peer peer = peer(rank);
        peer.force(Traffic.CONTROL, type, 3, 0)
                .word(key)
                .word(first)
                .word(second)
                .end();
        peer.push();
    }

    /** Returns the exception for a call on the closed window. It names the evicted rank if an eviction closed it. */
    public RuntimeException closed() {
        for (Map.Entry<Integer, String> eviction : engine.roster().evictions().entrySet()) {
            int rank = eviction.getKey();
            if (members.teamRank(rank) >= 0) {
                return new PeerFailedException(
                        rank, "rank " + rank + " " + eviction.getValue() + ", and the window is closed");
            }
        }
        return new IllegalStateException("the window is closed");
    }
}

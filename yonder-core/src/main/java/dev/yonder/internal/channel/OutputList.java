package dev.yonder.internal.channel;

import java.util.ArrayList;

/** The peers that have something to write, so that progress visits no others. Guarded by the engine lock. */
final class OutputList {
    private final ArrayList<Peer> peers = new ArrayList<>();
    private boolean draining;

    boolean isEmpty() {
        return peers.isEmpty();
    }

    void add(Peer peer) {
        if (!peer.listed) {
            peer.listed = true;
            peers.add(peer);
        }
    }

    /**
     * Removes a peer that has nothing left to write, if it is last in the list. Otherwise the next drain removes it.
     */
    @SuppressWarnings("ReferenceEquality") // There is one object for each peer.
    void removeIfLast(Peer peer) {
        if (!draining && peers.getLast() == peer) {
            peer.listed = false;
            peers.removeLast();
        }
    }

    /** Lets each peer write, which may add other peers. Tells whether anything was written or added. */
    boolean drain() {
        return !peers.isEmpty() && drainEach();
    }

    private boolean drainEach() {
        draining = true;
        boolean worked = false;
        int kept = 0;
        int count = peers.size();
        for (int i = 0; i < count; i++) {
            Peer peer = peers.get(i);
            boolean moved = peer.drain();
            worked |= moved;
            peer.listed = peer.needsDrain(moved);
            if (peer.listed) {
                peers.set(kept++, peer);
            }
        }
        boolean more = peers.size() > count;
        for (int i = count; i < peers.size(); i++) {
            peers.set(kept++, peers.get(i));
        }
        while (peers.size() > kept) {
            peers.removeLast();
        }
        draining = false;
        return worked || more;
    }
}

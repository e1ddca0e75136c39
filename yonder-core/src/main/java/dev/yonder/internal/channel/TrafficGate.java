package dev.yonder.internal.channel;

/** Stops one kind of traffic to a peer, ahead of all that is queued, until it is opened. Guarded by the engine lock. */
public final class TrafficGate implements Outgoing {
    private final Peer peer;
    private boolean open;

    public TrafficGate(Peer peer, Traffic traffic) {
        this.peer = peer;
        peer.enqueueFirst(traffic.code, this);
    }

    public void open() {
        open = true;
        peer.pushLater();
    }

    @Override
    public boolean writeTo(Peer to) {
        return open;
    }
}

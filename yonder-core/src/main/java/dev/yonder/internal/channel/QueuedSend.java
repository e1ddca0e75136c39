package dev.yonder.internal.channel;

import dev.yonder.internal.settings.Setting;

/** A place in a peer's queue, which ends when all that stands before it has been written. Subclasses write more. */
public class QueuedSend extends Completion.Plain implements Outgoing {
    private final Engine engine;
    private final Peer peer;
    private final Traffic traffic;

    public QueuedSend(Engine engine, Peer peer, Traffic traffic) {
        this.engine = engine;
        this.peer = peer;
        this.traffic = traffic;
    }

    /** Joins the queue. Under the engine lock. */
    public final QueuedSend enqueue() {
        peer.enqueue(traffic, this);
        return this;
    }

    /** Waits behind a copy of a message, which goes whatever becomes of the wait. With no lock. */
    public final void awaitBehindCopy() {
        try {
            engine.waiting().await(this);
        } catch (OutOfMemoryError e) {
            // The caller would take its message for unsent.
            return;
        }
        checkSucceeded();
    }

    protected final boolean withdraw() {
        return peer.withdraw(traffic, this);
    }

    @Override
    public boolean writeTo(Peer to) {
        return true;
    }

    @Override
    public void written() {
        succeed();
    }

    @Override
    public void dropped(Peer to) {
        fail(engine.roster().lost(to.rank(), this));
    }

    @Override
    public Need need() {
        return traffic == Traffic.TAGGED ? Need.ANY_CALL : traffic == Traffic.HANDLER ? Need.HANDLER : Need.TRANSFER;
    }

    @Override
    public final int awaitedRank() {
        return peer.isLocated() ? peer.rank() : engine.directory().lookUpServer();
    }

    @Override
    public final String describe() {
        if (!peer.isLocated()) {
            return engine.directory().describeLookUp(peer.rank());
        }
        String limit = engine.settings().describe(Setting.FLOW_POOL_BYTES);
        return "room to send to rank " + peer.rank()
                + (traffic.metered() ? ", which has not taken earlier messages (" + limit + ")" : "");
    }
}

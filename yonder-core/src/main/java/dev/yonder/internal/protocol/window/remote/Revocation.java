package dev.yonder.internal.protocol.window.remote;

import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.Peer;
import dev.yonder.internal.channel.Wait;
import java.util.List;

/**
 * Revokes the RDMA keys of user memory, so that the user can free it.
 *
 * <p>Using a deregistered key breaks the connection. So each holder is first asked to finish its transfers and switch
 * to frames. The holder's engine answers without any help from its program.
 */
public final class Revocation implements Wait {
    private final Engine engine;
    private final List<ExposedPart> parts;

    Revocation(Engine engine, List<ExposedPart> parts) {
        this.engine = engine;
        this.parts = parts;
    }

    /**
     * After this call no NIC can use the keys, even if the wait throws. A peer can still get a new key until the part
     * itself is revoked. A caller that holds the engine lock cannot wait for the holders, and may break their
     * connections.
     */
    public void run() {
        if (parts.isEmpty()) {
            return;
        }
        try {
            engine.run(() -> parts.forEach(ExposedPart::askBack));
            if (!engine.isHeldByCurrentThread()) {
                engine.waiting().await(this);
            }
        } finally {
            engine.run(() -> parts.forEach(ExposedPart::close));
        }
    }

    @Override
    public boolean isOver() {
        return engine.locked(this::awaitedRank) == NOBODY;
    }

    @Override
    public int awaitedRank() {
        return parts.stream()
                .flatMap(part -> part.liveHolder().stream())
                .map(Peer::rank)
                .findFirst()
                .orElse(NOBODY);
    }

    @Override
    public String describe() {
        return "rank " + awaitedRank() + " to give up its key to memory that leaves a window";
    }

    @Override
    public Need need() {
        return Need.TRANSFER;
    }
}

package dev.yonder.internal.protocol.window.remote;

import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.Peer;
import dev.yonder.internal.channel.Wait;
import java.util.List;

/**
 * Takes back the keys of a caller's memory, which the caller may free afterwards.
 *
 * <p>A device refuses a key that is no longer registered, and that breaks the connection. So each holder is first asked to
 * finish its transfers and to go on with frames. Its engine answers, whatever its program does.
 */
public final class Revocation implements Wait {
    private final Engine engine;
    private final List<ExposedPart> parts;

    Revocation(Engine engine, List<ExposedPart> parts) {
        this.engine = engine;
        this.parts = parts;
    }

    /**
     * No device can use these keys after this, even if the wait throws. A peer can get a new key until the part refuses
     * frames. A caller that holds the engine lock cannot wait, and so risks the holders' connections.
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

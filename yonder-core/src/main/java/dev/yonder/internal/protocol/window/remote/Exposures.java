package dev.yonder.internal.protocol.window.remote;

import dev.yonder.internal.channel.Peer;
import dev.yonder.internal.channel.Traffic;
import dev.yonder.internal.transport.RemoteMemory;
import dev.yonder.internal.transport.RemoteMemory.Exposure;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Opens this rank's part of a window to the network devices, on each lane when a peer first asks. A key cannot be taken
 * back without breaking the connection, so a caller's memory, which can be revoked, has none. Guarded by the engine lock.
 */
public final class Exposures {
    private final long window;
    private final MemorySegment allocated;
    private final Map<RemoteMemory, Optional<Exposure>> byLane = new HashMap<>();
    private final List<Peer> holders = new ArrayList<>();

    /** Serves a part that lives until every member has closed the window; one of no bytes is never exposed. */
    public Exposures(long window, MemorySegment allocated) {
        this.window = window;
        this.allocated = allocated;
    }

    /** Sends a peer the key, if there is one. */
    void answer(Peer peer) {
        RemoteMemory devices = peer.remoteMemory();
        if (devices == null || allocated.byteSize() == 0) {
            return;
        }
        byLane.computeIfAbsent(devices, _ -> Optional.ofNullable(devices.expose(allocated)))
                .ifPresent(exposure -> {
                    byte[] key = exposure.key();
                    holders.add(peer);
                    peer.force(Traffic.CONTROL, Wire.KEY, 1, key.length)
                            .word(window)
                            .payload(MemorySegment.ofArray(key), 0, key.length)
                            .end();
                });
    }

    /** Whether a peer that has the key has died, so that its last puts may still arrive. */
    public boolean hasDeadHolder() {
        return holders.stream().anyMatch(Peer::isDead);
    }

    /** Can be repeated. */
    public void close() {
        byLane.values().forEach(exposure -> exposure.ifPresent(Exposure::close));
        byLane.clear();
    }
}

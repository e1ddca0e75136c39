package dev.yonder.internal.protocol.window.remote;

import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.Peer;
import dev.yonder.internal.channel.Traffic;
import dev.yonder.internal.memory.ArenaHooks;
import dev.yonder.internal.protocol.window.part.Part;
import dev.yonder.internal.protocol.window.part.WindowContext;
import dev.yonder.internal.transport.RemoteMemory;
import dev.yonder.internal.transport.RemoteMemory.Exposure;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One part of this rank's, its registration on each lane, and the peers that know of it. Guarded by the engine lock. */
final class ExposedPart {
    final long id;

    private final WindowContext context;
    private final Engine engine;
    private final Part part;
    private final @Nullable ArenaHooks arenas;
    private final Consumer<ExposedPart> whenClosed;
    private final Runnable beforeFree = this::beforeFree;
    private final Map<RemoteMemory, Optional<Exposure>> byLane = new HashMap<>();

    /** The peers that have had an answer, and those of them whose answer was a key. */
    private final Set<Peer> told = new HashSet<>();

    private final Set<Peer> holders = new HashSet<>();
    private boolean askedBack;

    /** The hooks are null for memory of the library's. */
    ExposedPart(
            WindowContext context, long id, Part part, @Nullable ArenaHooks arenas, Consumer<ExposedPart> whenClosed) {
        this.context = context;
        this.engine = context.engine();
        this.id = id;
        this.part = part;
        this.arenas = arenas;
        this.whenClosed = whenClosed;
    }

    long base() {
        return part.base();
    }

    /** Whether it is of this part, and still gives keys out. */
    boolean serves(Part other) {
        return !askedBack && part.equals(other);
    }

    /** Sends a peer the part's range, and its key if the lane's devices take it. */
    void grant(Peer peer) {
        RemoteMemory devices = peer.remoteMemory();
        byte[] key = devices == null
                ? new byte[0]
                : byLane.computeIfAbsent(devices, _ -> Optional.ofNullable(expose(devices)))
                        .map(Exposure::key)
                        .orElse(new byte[0]);
        told.add(peer);
        if (key.length > 0) {
            holders.add(peer);
        }
        peer.force(Traffic.CONTROL, Wire.KEY, 4, key.length)
                .word(context.key())
                .word(id)
                .word(part.base())
                .word(part.memory().byteSize())
                .payload(MemorySegment.ofArray(key), 0, key.length)
                .end();
    }

    private @Nullable Exposure expose(RemoteMemory devices) {
        MemorySegment memory = part.memory();
        if (arenas == null) {
            return devices.expose(memory);
        }
        // Software that stands in for a device may check no key, and a file does not learn of a device's writes.
        boolean suits = !devices.isEmulated() && !memory.isMapped() && !memory.isReadOnly();
        return suits && arenas.add(memory, beforeFree) ? devices.exposeRevocably(memory) : null;
    }

    /** The owner closes the arena with the part still in the window. Frames are refused already. */
    private void beforeFree() {
        new Revocation(engine, List.of(this)).run();
    }

    /** Asks the peers to give their keys up. */
    void askBack() {
        askedBack = true;
        if (!engine.isRunning() || engine.isFinishing()) {
            holders.clear();
            return;
        }
        for (Peer peer : told) {
            peer.post(Wire.REVOKE_KEY, context.key(), id, part.base());
            peer.push();
        }
        told.clear();
    }

    void returnedBy(Peer peer) {
        holders.remove(peer);
    }

    /** A live peer whose device may still use a key. */
    Optional<Peer> liveHolder() {
        return holders.stream().filter(peer -> !peer.isDead()).findAny();
    }

    boolean isHeldBy(int jobRank) {
        return holders.stream().anyMatch(peer -> peer.rank() == jobRank);
    }

    boolean hasDeadHolder() {
        return holders.stream().anyMatch(Peer::isDead);
    }

    /** Can be repeated. */
    void close() {
        byLane.values().forEach(exposure -> exposure.ifPresent(Exposure::close));
        byLane.clear();
        holders.clear();
        if (arenas != null) {
            arenas.remove(part.memory(), beforeFree);
        }
        whenClosed.accept(this);
    }
}

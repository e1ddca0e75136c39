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

/**
 * One of this rank's parts, with its RDMA registration on each lane and the peers that hold its key. Guarded by the
 * engine lock.
 */
final class ExposedPart {
    final long id;

    private final WindowContext context;
    private final Engine engine;
    private final Part part;
    private final @Nullable ArenaHooks arenas;
    private final Consumer<ExposedPart> whenClosed;
    private final Runnable beforeFree = this::beforeFree;
    private final Map<RemoteMemory, Optional<Exposure>> byLane = new HashMap<>();

    /** The peers whose request for a key was answered. {@link #holders} are those that did get a key. */
    private final Set<Peer> told = new HashSet<>();

    private final Set<Peer> holders = new HashSet<>();
    private boolean askedBack;

    /** {@code arenas} is null if Yonder allocated the memory. */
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

    /** Whether this object stands for the given part and has not been revoked. */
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
        // Emulated RDMA may not check keys, and the kernel does not see a NIC's writes to a mapped file.
        boolean suits = !devices.isEmulated() && !memory.isMapped() && !memory.isReadOnly();
        return suits && arenas.add(memory, beforeFree) ? devices.exposeRevocably(memory) : null;
    }

    /**
     * Runs when the user closes the arena while the part is still in the window. Frames are already refused at that
     * point.
     */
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

    /** Calling this again does nothing. */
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

package dev.yonder.internal.protocol.window.remote;

import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.Frame;
import dev.yonder.internal.memory.ArenaHooks;
import dev.yonder.internal.protocol.window.part.Part;
import dev.yonder.internal.protocol.window.part.WindowContext;
import dev.yonder.internal.protocol.window.part.WindowMemory;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Registers this rank's parts of a window for RDMA, each when a peer first asks for its key. Guarded by the engine
 * lock.
 */
public final class Exposures {
    private final WindowContext context;
    private final Engine engine;
    private final WindowMemory own;
    private final @Nullable ArenaHooks arenas;

    /**
     * The exposed parts by offset. A part that is being revoked moves to {@link #returning} when a new part takes its
     * offset.
     */
    private final Map<Long, ExposedPart> byBase = new HashMap<>();

    private final Set<ExposedPart> returning = new HashSet<>();
    private final Map<Long, ExposedPart> byId = new HashMap<>();
    private long lastId;

    /**
     * Starts with nothing exposed.
     *
     * @param arenas null if the memory is the library's, which lives until every member has closed the window
     */
    public Exposures(WindowContext context, WindowMemory own, @Nullable ArenaHooks arenas) {
        this.context = context;
        this.engine = context.engine();
        this.own = own;
        this.arenas = arenas;
    }

    /** Sends a peer the key of the part at an offset. */
    void answer(Frame question) {
        Part part;
        try {
            part = own.find(question.word(1), 1);
        } catch (IllegalStateException | IndexOutOfBoundsException absent) {
            question.peer().post(Wire.KEY, context.key(), Wire.NO_PART, 0, 0);
            return;
        }
        ExposedPart exposed = byBase.get(part.base());
        if (exposed == null || !exposed.serves(part)) {
            if (exposed != null) {
                returning.add(exposed);
            }
            exposed = new ExposedPart(context, ++lastId, part, arenas, this::forget);
            byBase.put(part.base(), exposed);
            byId.put(exposed.id, exposed);
        }
        exposed.grant(question.peer());
    }

    /** Handles a peer's confirmation that it no longer uses a key. */
    void returned(Frame frame) {
        ExposedPart exposed = byId.get(frame.word(1));
        if (exposed != null) {
            exposed.returnedBy(frame.peer());
        }
    }

    private void forget(ExposedPart exposed) {
        byBase.remove(exposed.base(), exposed);
        returning.remove(exposed);
        byId.remove(exposed.id);
    }

    /**
     * Returns the revocation of the part at an offset, including older keys for that offset that peers have not
     * returned yet.
     */
    public Revocation at(long base) {
        ExposedPart exposed = byBase.get(base);
        return new Revocation(
                engine,
                Stream.concat(Stream.ofNullable(exposed), returning.stream().filter(old -> old.base() == base))
                        .toList());
    }

    /** Returns the revocation of all memory that the user supplied. */
    public Revocation borrowed() {
        return new Revocation(engine, arenas == null ? List.of() : List.copyOf(byId.values()));
    }

    /**
     * Returns the revocation of the user's memory for which a given rank holds a key. The other holders then get new
     * keys.
     */
    public Revocation borrowedHeldBy(int jobRank) {
        return new Revocation(
                engine,
                byId.values().stream()
                        .filter(part -> arenas != null && part.isHeldBy(jobRank))
                        .toList());
    }

    /** Whether a peer that has a key has died, so that its last puts may still arrive. */
    public boolean hasDeadHolder() {
        return arenas == null && byId.values().stream().anyMatch(ExposedPart::hasDeadHolder);
    }

    /** Calling this again does nothing. */
    public void close() {
        List.copyOf(byId.values()).forEach(ExposedPart::close);
    }
}

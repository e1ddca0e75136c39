package dev.yonder.internal.protocol.window.access;

import dev.yonder.data.DataType;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.HandlerThread;
import dev.yonder.internal.protocol.window.part.Bells;
import dev.yonder.internal.protocol.window.part.DirectTarget;
import dev.yonder.internal.protocol.window.part.Header;
import dev.yonder.internal.protocol.window.part.Memory;
import dev.yonder.internal.protocol.window.part.Part;
import dev.yonder.internal.protocol.window.part.Site;
import dev.yonder.internal.protocol.window.part.Target;
import dev.yonder.internal.protocol.window.remote.Origin;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * How one rank reaches each member's part of a window. The tables of what is mapped serve the hot paths, and lose an entry
 * when its member dies or the window is closed; a call that finds none takes the checked path to a {@link Target}.
 */
public final class Reach {
    private final Site site;
    private final Engine engine;
    private final int self;
    private final Origin origin;
    private final Bells bells;
    private final Extent[] extents;
    private final @Nullable MemorySegment[] parts;
    private final @Nullable Header[] headers;
    private final @Nullable Target[] targets;
    private final boolean counted;
    /** What {@link #parts} would hold, were the calls not counted. */
    private final @Nullable MemorySegment[] mappedParts;

    private volatile boolean closed;

    /**
     * Starts with no part mapped.
     *
     * @param headers those of the members that share memory with this rank
     */
    public Reach(Site site, Bells bells, Extent[] extents, @Nullable Header[] headers) {
        this.site = site;
        this.engine = site.engine();
        this.self = site.members().rank();
        this.origin = new Origin(site, extents[self].bytes() != Extent.DYNAMIC);
        this.bells = bells;
        this.extents = extents;
        this.parts = new MemorySegment[extents.length];
        this.headers = headers.clone();
        this.targets = new Target[extents.length];
        this.counted = engine.meter().watchesTransfers();
        this.mappedParts = counted ? new MemorySegment[extents.length] : parts;
    }

    /** Adds memory that this process can reach, before the window is used. */
    public void map(int rank, Memory memory) {
        targets[rank] = countIfAsked(rank, new DirectTarget(rank, memory, bells));
        mappedParts[rank] = memory instanceof Part part ? part.memory() : null;
    }

    private Target countIfAsked(int rank, Target target) {
        return counted
                ? new CountingTarget(target, engine.meter(), site.members().jobRank(rank))
                : target;
    }

    public Site site() {
        return site;
    }

    public Origin origin() {
        return origin;
    }

    public Bells bells() {
        return bells;
    }

    /** The live table of mapped parts, by rank. */
    public @Nullable MemorySegment[] parts() {
        return parts;
    }

    /** A member's header, if it is mapped and may be used now; else null. */
    public @Nullable Header header(int rank) {
        return rank >= 0 && rank < headers.length ? headers[rank] : null;
    }

    public boolean isClosed() {
        return closed;
    }

    public void checkOpen() {
        engine.checkRunning();
        if (closed) {
            throw Site.closed();
        }
    }

    /** Refuses a closed window and a rank that is out of range or dead. */
    public void check(int rank, String call) {
        checkOpen();
        int jobRank = site.members().jobRank(rank);
        if (engine.roster().isDead(jobRank)) {
            throw engine.roster().lost(jobRank, "rank " + engine.rank() + " needed it for " + call);
        }
    }

    /** Like {@link #check}, for a call that could wait unless it is for this rank's own part. */
    void checkPlain(int rank, String call) {
        check(rank, call);
        if (rank != self) {
            HandlerThread.refuse(call);
        }
    }

    /** Refuses a closed window, and a number of this rank's own part that is out of range or not aligned. */
    public void checkOwnNumber(long offset, DataType type) {
        checkOpen();
        extents[self].checkNumber(self, offset, type);
    }

    /** The extent of a member whose rank has been checked. */
    Extent extent(int rank) {
        return extents[rank];
    }

    /** The target of a member whose rank has been checked. */
    Target target(int rank) {
        Target target = targets[rank];
        if (target == null) {
            // Racing threads store equal objects, whose fields are final.
            target = countIfAsked(rank, origin.target(rank));
            targets[rank] = target;
        }
        return target;
    }

    public long bytes(int rank) {
        checkOpen();
        site.members().jobRank(rank);
        return Math.max(0, extents[rank].bytes());
    }

    /** A member's whole part, or null if it is not mapped. */
    public @Nullable MemorySegment mapped(int rank) {
        check(rank, "Window.mapped");
        return mappedParts[rank];
    }

    public int lanes(int rank) {
        check(rank, "Window.lanes");
        return isDirect(rank)
                ? 1
                : engine.locked(() -> engine.directory().lanes(site.members().jobRank(rank)));
    }

    /** Whether calls to a member are done when they return. */
    public boolean isDirect(int rank) {
        Target target = targets[rank];
        return (target instanceof CountingTarget counting ? counting.target() : target) instanceof DirectTarget;
    }

    public void flush(int rank) {
        if (header(rank) == null || HandlerThread.isCurrent()) {
            flushChecked(rank);
        } else {
            flushMapped(rank);
        }
    }

    private void flushMapped(int rank) {
        // Partner of Bells.countSleeper, and of the loads of whoever learns that this flush has returned.
        VarHandle.fullFence();
        bells.ring(rank);
    }

    private void flushChecked(int rank) {
        checkPlain(rank, "Window.flush");
        if (rank == self) {
            flushMapped(rank);
        } else {
            origin.flush(rank);
        }
    }

    public void flushAll(String call) {
        HandlerThread.refuse(call);
        checkOpen();
        flushMapped();
        origin.flush(Origin.ALL);
    }

    /** Completes the writes to all mapped parts. */
    public void flushMapped() {
        // Partners as for one rank.
        VarHandle.fullFence();
        bells.ringAll();
    }

    public void flushLocal(int rank) {
        checkPlain(rank, "Window.flushLocal");
        origin.flushLocal(rank);
    }

    public void flushLocalAll() {
        HandlerThread.refuse("Window.flushLocalAll");
        checkOpen();
        origin.flushLocal(Origin.ALL);
    }

    /** Under the engine lock. */
    public void died(int rank) {
        mappedParts[rank] = null;
        headers[rank] = null;
        origin.died(rank);
    }

    /** Makes every later call throw. Under the engine lock. */
    public void close() {
        closed = true;
        Arrays.fill(mappedParts, null);
        Arrays.fill(headers, null);
        origin.close();
    }
}

package dev.yonder.internal.protocol.window.access;

import dev.yonder.data.DataType;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.HandlerThread;
import dev.yonder.internal.protocol.window.part.DirectTarget;
import dev.yonder.internal.protocol.window.part.Part;
import dev.yonder.internal.protocol.window.part.PartHeader;
import dev.yonder.internal.protocol.window.part.RankTable;
import dev.yonder.internal.protocol.window.part.Target;
import dev.yonder.internal.protocol.window.part.WindowContext;
import dev.yonder.internal.protocol.window.part.WindowMemory;
import dev.yonder.internal.protocol.window.part.WordWakeups;
import dev.yonder.internal.protocol.window.remote.Origin;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Finds the way to each member's part of a window. The fast paths read the arrays of mapped parts and headers. An entry
 * is cleared when its member dies, the job fails or the window is closed. A call that finds no entry takes the checked
 * path to a {@link Target}.
 */
public final class TargetTable {
    private final WindowContext context;
    private final Engine engine;
    private final int self;
    private final Origin origin;
    private final WordWakeups wakeups;
    private final IntFunction<Extent> extents;
    private final int first;
    private final @Nullable MemorySegment[] parts;
    private final @Nullable PartHeader[] headers;
    private final RankTable<Target> targets;
    private final boolean counted;
    /**
     * The mapped parts. This is the same array as {@link #parts}, except when counters are on and that one stays empty.
     */
    private final @Nullable MemorySegment[] mappedParts;

    private volatile boolean closed;

    /**
     * Starts with no part mapped.
     *
     * @param headers those of the members that share memory with this rank, by rank from the first of them on
     */
    public TargetTable(
            WindowContext context,
            WordWakeups wakeups,
            IntFunction<Extent> extents,
            @Nullable PartHeader[] headers,
            int first) {
        this.context = context;
        this.engine = context.engine();
        this.self = context.members().rank();
        this.targets = new RankTable<>(context.members().size());
        this.origin = new Origin(context, extents.apply(self).bytes() != Extent.DYNAMIC, this::forget);
        this.wakeups = wakeups;
        this.extents = extents;
        this.first = first;
        this.parts = new MemorySegment[headers.length];
        this.headers = headers.clone();

        this.counted = engine.meter().watchesTransfers();
        this.mappedParts = counted ? new MemorySegment[headers.length] : parts;
    }

    /** Adds memory that this process can reach, before the window is used. */
    public void map(int rank, WindowMemory memory) {
        targets.putIfAbsent(rank, countIfAsked(rank, new DirectTarget(rank, memory, wakeups)));
        mappedParts[rank - first] = memory instanceof Part part ? part.memory() : null;
    }

    private Target countIfAsked(int rank, Target target) {
        return counted
                ? new CountingTarget(target, engine.meter(), context.members().jobRank(rank))
                : target;
    }

    public WindowContext context() {
        return context;
    }

    public Origin origin() {
        return origin;
    }

    public WordWakeups wakeups() {
        return wakeups;
    }

    /** The lowest member that shares memory with this rank. */
    public int first() {
        return first;
    }

    private boolean isInTables(int rank) {
        return rank >= first && rank - first < headers.length;
    }

    /** The live table of mapped parts, by rank from the {@link #first} on. */
    public @Nullable MemorySegment[] parts() {
        return parts;
    }

    /** A member's header, if it is mapped and may be used now; else null. */
    public @Nullable PartHeader header(int rank) {
        return isInTables(rank) ? headers[rank - first] : null;
    }

    public boolean isClosed() {
        return closed;
    }

    public void checkOpen() {
        engine.checkRunning();
        if (closed) {
            throw context.closed();
        }
    }

    /** Refuses a closed window and a rank that is out of range or dead. */
    public void check(int rank, String call) {
        checkOpen();
        int jobRank = context.members().jobRank(rank);
        if (engine.roster().isDead(jobRank)) {
            throw engine.roster().lost(jobRank, "rank " + engine.rank() + " needed it for " + call);
        }
    }

    /** Like {@link #check}, for a blocking call. A handler may make such a call only on its own rank's part. */
    void checkPlain(int rank, String call) {
        check(rank, call);
        if (rank != self) {
            HandlerThread.refuse(call);
        }
    }

    /** Refuses a closed window, and a number of this rank's own part that is out of range or not aligned. */
    public void checkOwnNumber(long offset, DataType type) {
        checkOpen();
        extents.apply(self).checkNumber(self, offset, type);
    }

    /** The extent of a member whose rank has been checked. */
    Extent extent(int rank) {
        return extents.apply(rank);
    }

    /** The target of a member whose rank has been checked. */
    Target target(int rank) {
        Target target = targets.get(rank);
        return target != null ? target : firstTarget(rank);
    }

    private Target firstTarget(int rank) {
        awaitRoute(rank);
        return engine.locked(() -> {
            boolean last = context.peer(rank).isLocated();
            Target target = countIfAsked(rank, origin.target(rank));
            return last ? targets.putIfAbsent(rank, target) : target;
        });
    }

    public long bytes(int rank) {
        checkOpen();
        context.members().jobRank(rank);
        return Math.max(0, extents.apply(rank).bytes());
    }

    /** A member's whole part, or null if it is not mapped. Under the engine lock. */
    public @Nullable MemorySegment mapped(int rank) {
        check(rank, "Window.mapped");
        origin.checkNotGivenUp(rank);
        return isInTables(rank) ? mappedParts[rank - first] : null;
    }

    /** Whether a member's part is mapped and calls on it need no further check. Needs no lock. */
    public boolean isInPlace(int rank) {
        return MappedParts.find(parts, rank - first, 0, 0) != null;
    }

    public int lanes(int rank) {
        check(rank, "Window.lanes");
        if (isDirect(rank)) {
            return 1;
        }
        awaitRoute(rank);
        return engine.locked(() -> engine.directory().lanes(context.members().jobRank(rank)));
    }

    /**
     * Waits until the transport to a member is known, since that decides its lanes and NICs. A handler cannot wait, and
     * uses one lane until then.
     */
    private void awaitRoute(int rank) {
        if (!engine.isHeldByCurrentThread() && !HandlerThread.isCurrent()) {
            engine.directory().awaitRoute(context.members().jobRank(rank));
        }
    }

    /** Whether calls to a member are done when they return. */
    public boolean isDirect(int rank) {
        Target target = targets.get(rank);
        return (target instanceof CountingTarget counting ? counting.target() : target) instanceof DirectTarget;
    }

    public void flush(int rank) {
        if (header(rank) == null || HandlerThread.isCurrent()) {
            flushChecked(rank);
        } else {
            wakeups.fenceAndRing(rank);
        }
    }

    private void flushChecked(int rank) {
        checkPlain(rank, "Window.flush");
        if (rank == self) {
            wakeups.fenceAndRing(rank);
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
        // This fence has the same partners as the one in WordWakeups.fenceAndRing.
        VarHandle.fullFence();
        wakeups.ringAll();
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

    /**
     * Makes every later access to a member's part throw, because an update of it was only partly applied. Returns the
     * cause.
     */
    <T extends Throwable> T giveUp(int rank, T cause) {
        origin.giveUp(rank, cause);
        return cause;
    }

    /** Sends the calls on a member down the checked path again. Under the engine lock. */
    private void forget(int rank) {
        targets.set(rank, null);
        if (isInTables(rank)) {
            mappedParts[rank - first] = null;
        }
    }

    /** Under the engine lock. */
    public void died(int rank) {
        if (isInTables(rank)) {
            mappedParts[rank - first] = null;
            headers[rank - first] = null;
        }
        origin.died(rank);
    }

    /** Makes every later call throw. Under the engine lock. */
    public void close() {
        closed = true;
        clearTables();
        origin.close();
    }

    /** Sends every later call down the checked path. Under the engine lock. */
    public void clearTables() {
        Arrays.fill(mappedParts, null);
        Arrays.fill(headers, null);
    }
}

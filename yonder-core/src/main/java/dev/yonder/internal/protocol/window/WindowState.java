package dev.yonder.internal.protocol.window;

import dev.yonder.error.CollectiveMismatchException;
import dev.yonder.error.PeerFailedException;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.HandlerThread;
import dev.yonder.internal.memory.RevocableViews;
import dev.yonder.internal.protocol.collective.Collective;
import dev.yonder.internal.protocol.window.access.Copies;
import dev.yonder.internal.protocol.window.access.TargetTable;
import dev.yonder.internal.protocol.window.access.Updates;
import dev.yonder.internal.protocol.window.part.Attachments;
import dev.yonder.internal.protocol.window.part.Part;
import dev.yonder.internal.protocol.window.part.WindowContext;
import dev.yonder.internal.protocol.window.remote.Exposures;
import dev.yonder.internal.protocol.window.remote.Origin;
import dev.yonder.internal.protocol.window.remote.RemoteFrames;
import dev.yonder.internal.protocol.window.remote.TargetService;
import dev.yonder.internal.protocol.window.sync.ActiveTargetSync;
import dev.yonder.internal.protocol.window.sync.Attempts;
import dev.yonder.internal.protocol.window.sync.DepartedMembers;
import dev.yonder.internal.protocol.window.sync.Locks;
import dev.yonder.internal.protocol.window.sync.SyncFrames;
import dev.yonder.internal.protocol.window.sync.WordWaits;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** One rank's state for one window, from its creation until every member has closed it. */
public final class WindowState implements RemoteFrames.Receivers, SyncFrames.Receivers {
    private static final int ALL_PARTS = -1;
    private static final int EVACUATED_PART = -2;

    private final Windows windows;
    private final WindowContext context;
    private final Engine engine;
    private final WindowComponents components;
    private final TargetTable targetTable;
    private final Copies copies;
    private final Updates updates;
    private final TargetService service;
    private final Exposures exposures;
    private final Locks locks;
    private final DepartedMembers departed;
    private final ActiveTargetSync activeTarget;
    private final WordWaits wordWaits;
    private final RevocableViews views = new RevocableViews();

    /** What {@link #local} gave last, which programs ask for in their inner loops. */
    private volatile @Nullable MemorySegment ownView;

    private final Runnable whenClosed;
    private final AtomicBoolean closing = new AtomicBoolean();

    /** Set when an eviction has closed the window. Only {@link #local} works after that. */
    private volatile @Nullable Evacuation evacuation;

    WindowState(Windows windows, WindowContext context, WindowComponents components, Runnable whenClosed) {
        this.windows = windows;
        this.context = context;
        this.engine = context.engine();
        this.components = components;
        this.targetTable = components.targetTable;
        this.copies = new Copies(targetTable, windows.copier());
        this.updates = new Updates(targetTable, copies, components.mechanisms);
        this.service = new TargetService(context, components.own, windows.deferrals());
        this.exposures = new Exposures(context, components.own, isAllocated() ? null : windows.arenaHooks());
        this.locks = new Locks(targetTable);
        this.departed = new DepartedMembers(context);
        this.activeTarget = new ActiveTargetSync(targetTable, departed);
        this.wordWaits = new WordWaits(targetTable, components.own, departed);
        this.whenClosed = whenClosed;
    }

    public WindowContext context() {
        return context;
    }

    public TargetTable targetTable() {
        return targetTable;
    }

    public Copies copies() {
        return copies;
    }

    public Updates updates() {
        return updates;
    }

    public WordWaits wordWaits() {
        return wordWaits;
    }

    @Override
    public Origin origin() {
        return targetTable.origin();
    }

    @Override
    public TargetService service() {
        return service;
    }

    @Override
    public Exposures exposures() {
        return exposures;
    }

    @Override
    public Locks locks() {
        return locks;
    }

    @Override
    public ActiveTargetSync activeTarget() {
        return activeTarget;
    }

    @Override
    public DepartedMembers departed() {
        return departed;
    }

    private boolean isAllocated() {
        return components.spec.kind() == WindowSpec.Kind.ALLOCATE;
    }

    public MemorySegment local() {
        Evacuation moved = evacuation;
        if (moved != null) {
            return evacuatedPart(moved);
        }
        int self = context.members().rank();
        MemorySegment own = ownView;
        if (own != null && targetTable.isInPlace(self)) {
            return own;
        }
        own = mapped(self);
        ownView = own;
        if (own == null) {
            throw new IllegalStateException("a dynamic window has no one local part; use the memory that was attached");
        }
        return own;
    }

    private MemorySegment evacuatedPart(Evacuation moved) {
        if (!moved.isOver()) {
            HandlerThread.refuse("Window.local during an eviction");
        }
        engine.waiting().result(moved);
        return engine.locked(() -> {
            engine.checkRunning();
            if (closing.get()) {
                throw context.closed();
            }
            return views.of(EVACUATED_PART, moved.part());
        });
    }

    public @Nullable MemorySegment mapped(int rank) {
        engine.lock();
        try {
            MemorySegment part = targetTable.mapped(rank);
            return part != null && isAllocated() ? views.of(rank, part) : part;
        } finally {
            engine.unlock();
        }
    }

    public MemorySegment contiguous() {
        if (!components.spec.contiguous()) {
            throw new IllegalStateException("the window was not allocated with contiguous parts");
        }
        return engine.locked(() -> {
            targetTable.checkOpen();
            return views.of(ALL_PARTS, components.hostParts);
        });
    }

    public long attach(MemorySegment memory) {
        return engine.locked(() -> attachments().attach(memory));
    }

    public void detach(long address) {
        engine.locked(() -> {
                    attachments().detach(address);
                    return exposures.at(address);
                })
                .run();
    }

    private Attachments attachments() {
        targetTable.checkOpen();
        if (components.own instanceof Attachments attachments) {
            return attachments;
        }
        throw new IllegalStateException("only a dynamic window can attach and detach memory");
    }

    public void fence() {
        HandlerThread.refuse("Window.fence");
        targetTable.checkOpen();
        targetTable.flushMapped();
        if (!origin().isBusy()) {
            fenceBarrier();
            return;
        }
        // A refused write must not keep this rank from the barrier, where the others wait.
        Attempts attempts = new Attempts();
        attempts.run(() -> origin().flush(Origin.ALL));
        if (attempts.wasCutShort()) {
            attempts.throwFirstFailure();
        }
        attempts.run(this::fenceBarrier);
        attempts.throwFirstFailure();
    }

    /**
     * A barrier that also checks that all members fence the same window. The key travels in the barrier's own message.
     */
    private void fenceBarrier() {
        if (!components.collectives.allSame(Collective.FENCE, context.key())) {
            throw differentWindows();
        }
    }

    /** All members detect the mismatch in the same barrier, so all of them join this all-gather. */
    private CollectiveMismatchException differentWindows() {
        long[] keys = new long[context.members().size()];
        components.collectives.allGather(
                Collective.FENCE, MemorySegment.ofArray(new long[] {context.key()}), MemorySegment.ofArray(keys));
        int other = 0;
        while (keys[other] == context.key()) {
            other++;
        }
        return new CollectiveMismatchException("rank " + engine.rank() + " entered fence on "
                + (context.key() < keys[other] ? "an older" : "a newer") + " window of the team than rank "
                + context.members().jobRank(other) + " did");
    }

    /** Completes this rank's writes and ends its use of the window. The memory is freed when all members have done so. */
    public void close() {
        HandlerThread.refuse("Window.close");
        if (!closing.compareAndSet(false, true)) {
            return;
        } else if (!engine.isRunning()) {
            takeBackMemory();
            return;
        }
        Attempts attempts = new Attempts();
        if (evacuation == null) {
            attempts.run(() -> targetTable.flushAll("Window.close"));
        }
        attempts.run(this::end);
        attempts.run(this::takeBackMemory);
        attempts.run(whenClosed);
        attempts.throwFirstFailure();
    }

    /**
     * Closes a window whose creation failed in the final barrier. Other members may have passed that barrier, so the
     * window still handles their frames.
     */
    void discard() {
        closing.set(true);
        end();
        takeBackMemory();
    }

    /** Revokes the access of peers and their NICs to memory that the user supplied. */
    private void takeBackMemory() {
        if (!isAllocated()) {
            engine.locked(() -> {
                        components.own.revoke();
                        return exposures.borrowed();
                    })
                    .run();
        }
    }

    private void end() {
        engine.run(() -> {
            if (engine.isRunning()) {
                targetTable.close();
                activeTarget.review();
                departed.announceClosing();
                views.tryRevoke();
                if (!isAllocated()) {
                    components.own.revoke();
                }
                try {
                    // An eviction has cut the epochs short, which is no fault of the program's.
                    if (evacuation == null) {
                        locks.abandon(false);
                        activeTarget.checkCompleted();
                    }
                } finally {
                    origin().releaseKeys(() -> windows.closed(this));
                }
            }
        });
    }

    /** Completes the writes of a rank that leaves with the window open. Its handlers and peers use it until all have left. */
    void leave(Attempts attempts) {
        if (closing.get() || evacuation != null) {
            return;
        }
        attempts.run(() -> {
            try {
                targetTable.flushAll("leaving the job");
            } catch (PeerFailedException _) {
                // Writes to a dead rank must not keep a survivor from leaving in good order.
            }
        });
        attempts.run(() -> engine.run(() -> locks.abandon(true)));
    }

    /** Under the engine lock. */
    void lost(int jobRank, boolean died) {
        int rank = context.members().teamRank(jobRank);
        if (rank >= 0 && died) {
            targetTable.died(rank);
            locks.died(rank);
        }
        activeTarget.review();
    }

    /**
     * Closes the window for this rank if an evicted rank is a member and could still write to it. Under the engine
     * lock.
     *
     * @return the evacuation of this rank's part, or null if the part need not move
     */
    @Nullable
    Evacuation shutOut(int jobRank) {
        if (context.members().teamRank(jobRank) < 0
                || closing.get()
                || !(isAllocated() && components.own instanceof Part part)) {
            return null;
        }
        if (evacuation == null) {
            evacuation = new Evacuation(engine, part.memory());
            components.spec.retireMemory();
            targetTable.close();
            activeTarget.review();
            locks.dropRequests();
            views.tryRevoke();
        }
        return evacuation;
    }

    /**
     * Ends all access and frees the memory. Returns false if a channel or a NIC may still be using it. Under the engine
     * lock.
     */
    boolean tryFree() {
        targetTable.close();
        components.own.revoke();
        if (!views.tryRevoke() || (exposures.hasDeadHolder() && !engine.isClosed())) {
            return false;
        }
        exposures.close();
        try {
            if (evacuation != null) {
                evacuation.close();
            }
            components.region.close();
            return true;
        } catch (IllegalStateException inUse) {
            return false;
        }
    }
}

package dev.yonder.internal.protocol.window;

import dev.yonder.error.LimitExceededException;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.LongMap;
import dev.yonder.internal.memory.ArenaHooks;
import dev.yonder.internal.memory.PieceCopier;
import dev.yonder.internal.protocol.collective.Collective;
import dev.yonder.internal.protocol.collective.Collectives;
import dev.yonder.internal.protocol.team.CloseTracker;
import dev.yonder.internal.protocol.window.part.WindowContext;
import dev.yonder.internal.protocol.window.remote.Deferrals;
import dev.yonder.internal.protocol.window.remote.RemoteFrames;
import dev.yonder.internal.protocol.window.remote.Revocation;
import dev.yonder.internal.protocol.window.sync.Attempts;
import dev.yonder.internal.protocol.window.sync.SyncFrames;
import dev.yonder.internal.settings.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** All windows of one rank. The engine lock guards the state; callers do not hold it unless a method says so. */
public final class Windows {
    private final Engine engine;
    private final CloseTracker closeTracker;
    private final Deferrals deferrals;
    private final Slabs slabs;

    /** The windows that at least one member has not closed yet. */
    private final LongMap<WindowState> served = new LongMap<>();

    /** The windows that all members have closed, but whose memory was still in use. */
    private final List<WindowState> unfreed = new ArrayList<>();

    private final ArenaHooks arenaHooks = new ArenaHooks();
    private final PieceCopier copier = new PieceCopier(false);
    private int open;

    public Windows(Engine engine, CloseTracker closeTracker) {
        this.engine = engine;
        this.closeTracker = closeTracker;
        this.deferrals = new Deferrals(engine);
        this.slabs = new Slabs(engine);
        RemoteFrames.register(engine.frames(), deferrals, served);
        SyncFrames.register(engine.frames(), deferrals, served);
        engine.roster().listen((rank, died) -> served.values().forEach(window -> window.lost(rank, died)));
        engine.onInspection(() -> unfreed.removeIf(WindowState::tryFree));
        engine.onHalt(new UnmapAll(served));
    }

    /**
     * Clears the tables of mapped parts when the job fails, because calls on mapped parts never check the engine. It is
     * a record since a lambda would slow down start-up.
     */
    private record UnmapAll(LongMap<WindowState> windows) implements Runnable {
        @Override
        public void run() {
            windows.values().forEach(window -> window.targetTable().clearTables());
        }
    }

    /**
     * Makes a window on every member or on none. Collective.
     *
     * @param whenClosed runs once this rank has closed a window that was made
     */
    public WindowState create(Collectives collectives, WindowSpec spec, Runnable whenClosed) {
        collectives.lock(Collective.WINDOW_CREATE);
        closeTracker.countMaking(1);
        try {
            return new WindowCreation(this, collectives, spec).run(whenClosed);
        } finally {
            closeTracker.countMaking(-1);
            collectives.unlock();
        }
    }

    /**
     * Reports each pair of job ranks in which the first waits for a lock on this rank's part and the second holds it.
     * Under the engine lock.
     */
    public void forEachLockConflict(BiConsumer<Integer, Integer> waiterAndHolder) {
        served.values().forEach(window -> window.locks().forEachConflict(waiterAndHolder));
    }

    /**
     * Closes the windows that an evicted rank could still write to. Under the engine lock.
     *
     * @return a task that evacuates this rank's parts. Run it with no lock, after every survivor has called this
     * method.
     */
    public Runnable shutOut(int jobRank) {
        List<Evacuation> evacuations = served.values().stream()
                .<@Nullable Evacuation>map(window -> window.shutOut(jobRank))
                .filter(Objects::nonNull)
                .toList();
        List<Revocation> keys = served.values().stream()
                .map(window -> window.exposures().borrowedHeldBy(jobRank))
                .toList();
        return () -> {
            keys.forEach(Revocation::run);
            evacuations.forEach(Evacuation::run);
        };
    }

    /** The number of windows and spare slabs whose memory this rank still keeps. Under the engine lock. */
    public int kept() {
        return served.size() + unfreed.size() + slabs.spare();
    }

    Slabs slabs() {
        return slabs;
    }

    Deferrals deferrals() {
        return deferrals;
    }

    PieceCopier copier() {
        return copier;
    }

    ArenaHooks arenaHooks() {
        return arenaHooks;
    }

    Engine engine() {
        return engine;
    }

    void checkRoom() {
        if (engine.locked(() -> open) >= engine.settings().integer(Setting.WINDOWS)) {
            throw new LimitExceededException(
                    "it has as many open windows as " + engine.settings().describe(Setting.WINDOWS) + " allows");
        }
    }

    WindowState add(WindowState window) {
        engine.run(() -> {
            engine.checkRunning();
            served.put(window.context().key(), window);
            closeTracker.open(window.context().key());
            open++;
        });
        return window;
    }

    /** Under the engine lock. */
    void closed(WindowState window) {
        open--;
        closeTracker.close(window.context().members(), window.context().key(), () -> free(window));
    }

    /**
     * Reports as closed a window that this rank failed to create. Other members may have created it, and free it only
     * when all have closed it.
     */
    void closeUnmade(WindowContext context) {
        engine.run(() -> {
            if (engine.isRunning()) {
                closeTracker.close(context.members(), context.key(), () -> {});
            }
        });
    }

    private void free(WindowState window) {
        served.remove(window.context().key());
        if (!window.tryFree()) {
            unfreed.add(window);
        }
    }

    /** Completes the writes, and gives up the locks, of the windows that are open. The caller throws the failures. */
    public Attempts leave() {
        Attempts attempts = new Attempts();
        engine.locked(served::values).forEach(window -> window.leave(attempts));
        return attempts;
    }

    /** Frees all memory, once nothing drives progress any more. Under the engine lock. */
    public void stop() {
        copier.close();
        slabs.stop();
        unfreed.removeIf(WindowState::tryFree);
        served.values().forEach(this::free);
    }
}

package dev.yonder.internal.protocol.window.remote;

import dev.yonder.error.PeerFailedException;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.Frame;
import dev.yonder.internal.channel.HandlerThread;
import dev.yonder.internal.protocol.window.part.RankTable;
import dev.yonder.internal.protocol.window.part.Target;
import dev.yonder.internal.protocol.window.part.WindowContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The origin's side of one window: its routes to the members whose parts are not mapped, and the flushes on them.
 * Callers hold no lock unless a method says so.
 */
public final class Origin {
    /** In place of a rank, means all. */
    public static final int ALL = -1;

    /** The limit on asynchronous operations in flight. Each takes a few hundred bytes of the heap. */
    private static final int MOST_ASYNC = 1 << 15;

    /** A route may always have this many, so that a paused member holds up no calls to others. */
    private static final int ASYNC_PER_ROUTE = 64;

    private static final AtomicIntegerFieldUpdater<Origin> BUSY_COUNT =
            AtomicIntegerFieldUpdater.newUpdater(Origin.class, "busyCount");

    final boolean joinsPuts;

    private final WindowContext context;
    private final Engine engine;
    private final RankTable<RemoteTarget> targets;
    private final IntConsumer onGivingUp;

    /** Why each member's part has been given up. */
    private final Map<Integer, Throwable> givenUp = new HashMap<>();

    private final List<Route> busy = new ArrayList<>();

    /** The length of that list, for threads that do not hold the lock. */
    private volatile int busyCount;

    private boolean closed;

    /** The asynchronous operations of all routes that are not over. Guarded by the engine lock. */
    int asyncInFlight;

    /**
     * Starts with no route.
     *
     * @param joinsPuts whether adjacent puts may be merged. In a dynamic window they may lie in different regions.
     * @param onGivingUp is told of a member whose cached {@link #target} is no longer valid
     */
    public Origin(WindowContext context, boolean joinsPuts, IntConsumer onGivingUp) {
        this.onGivingUp = onGivingUp;
        this.joinsPuts = joinsPuts;
        this.context = context;
        this.engine = context.engine();
        this.targets = new RankTable<>(context.members().size());
    }

    boolean isDynamic() {
        return !joinsPuts;
    }

    /**
     * Returns a member's target, which is created on first use. It is provisional until the transport to the member is
     * known. Under the engine lock.
     */
    public Target target(int rank) {
        checkNotGivenUp(rank);
        return remote(rank);
    }

    /** Under the engine lock. */
    public void checkNotGivenUp(int rank) {
        Throwable cause = givenUp.get(rank);
        if (cause != null) {
            throw new IllegalStateException(
                    "rank " + engine.rank() + " can no longer use rank " + rank
                            + "'s part of the window, since it gave up an update that may or may not take effect: "
                            + cause,
                    cause);
        }
    }

    /** Makes every later access to a member throw. Flushing, unlocking and closing still work. */
    public void giveUp(int rank, Throwable cause) {
        engine.run(() -> {
            givenUp.putIfAbsent(rank, cause);
            onGivingUp.accept(rank);
        });
    }

    private RemoteTarget remote(int rank) {
        RemoteTarget earlier = targets.get(rank);
        if (earlier != null && !(earlier.provisional && context.peer(rank).isLocated())) {
            return earlier;
        }
        int jobRank = context.members().jobRank(rank);
        Route[] lanes = new Route[engine.directory().lanes(jobRank)];
        if (earlier != null) {
            lanes[0] = earlier.lanes()[0];
            lanes[0].findPaths(engine);
        }
        for (int lane = earlier == null ? 0 : 1; lane < lanes.length; lane++) {
            lanes[lane] = new Route(this, context, rank, engine.directory().peer(jobRank, lane));
        }
        RemoteTarget target = new RemoteTarget(this, engine, lanes);
        targets.set(rank, target);
        return target;
    }

    /** Whether a flush of all members has anything to do. */
    public boolean isBusy() {
        return busyCount != 0;
    }

    /** Completes the writes and the asynchronous calls to a member, or to {@link #ALL} in parallel. */
    public void flush(int rank) {
        if (isBusy()) {
            await(collect(rank, 0, Route::flush));
        }
    }

    /** Like {@link #flush(int)}, for several members in parallel. */
    public void flush(int[] ranks) {
        List<RemoteOperation<?>> operations = new ArrayList<>();
        for (int rank : ranks) {
            operations.addAll(collect(rank, 0, Route::flush));
        }
        await(operations);
    }

    /** Waits for the asynchronous calls to a member, or to {@link #ALL}. */
    public void flushLocal(int rank) {
        if (isBusy()) {
            await(collect(rank, 0, Route::listAsync));
        }
    }

    /**
     * Sends a frame that takes effect after all earlier accesses to a member, and that the next flush confirms. The
     * frame is sent even if waiting for those accesses throws, so that the peer does not wait for it for ever.
     */
    public void sendBehindAccesses(int rank, int type, long word) {
        try {
            flushLocal(rank);
            if (isBusy()) {
                await(collect(rank, 1, Route::flush));
                await(collect(rank, 0, Route::flushDevices));
            }
        } finally {
            lockOpen();
            try {
                Route route = remote(rank).lanes()[0];
                route.releaseHeld(true);
                route.force(type, 2, 0).word(word).end();
                route.noteWrite();
            } finally {
                engine.unlock();
            }
        }
    }

    /** Completes the puts that a frame on this route could overtake. */
    void flushDevices(Route route) {
        if (isBusy() && !engine.locked(route::devicesConfirmed)) {
            List<RemoteOperation<?>> operations = new ArrayList<>(1);
            engine.run(() -> route.flushDevices(operations));
            await(operations);
        }
    }

    private List<RemoteOperation<?>> collect(
            int rank, int firstLane, BiConsumer<Route, List<RemoteOperation<?>>> step) {
        List<RemoteOperation<?>> operations = new ArrayList<>(2);
        lockOpen();
        try {
            RemoteTarget target = rank == ALL ? null : targets.get(rank);
            if (rank == ALL) {
                for (Route route : busy.toArray(new Route[0])) {
                    step.accept(route, operations);
                }
            } else if (target != null) {
                for (int lane = firstLane; lane < target.lanes().length; lane++) {
                    step.accept(target.lanes()[lane], operations);
                }
            }
        } finally {
            engine.unlock();
        }
        return operations;
    }

    /**
     * Waits for all the operations, and throws the first failure of a flush. An asynchronous call's failure is thrown
     * by its request instead.
     */
    private void await(List<RemoteOperation<?>> operations) {
        Flush failed = null;
        for (int i = 0; i < operations.size(); i++) {
            engine.waiting().await(operations.get(i));
            if (failed == null && operations.get(i) instanceof Flush flush && flush.failure() != null) {
                failed = flush;
            }
        }
        if (failed != null) {
            engine.run(failed.route::reported);
            failed.checkSucceeded();
        }
    }

    /**
     * If too many asynchronous calls are in flight, waits until half of this route's have completed. A handler cannot
     * wait, and skips this.
     */
    void throttle(Route route) {
        // This read needs no lock, since a stale count only lets one more call through.
        if (asyncInFlight >= MOST_ASYNC && !HandlerThread.isCurrent()) {
            int goal = engine.locked(route::asyncInFlight) / 2;
            if (2 * goal >= ASYNC_PER_ROUTE) {
                engine.waiting().await(new BacklogWait(engine, route, goal));
            }
        }
    }

    /** Takes the engine lock, unless the window is closed. */
    void lockOpen() {
        engine.lock();
        if (closed) {
            engine.unlock();
            throw context.closed();
        }
    }

    void checkOpen() {
        if (closed) {
            throw context.closed();
        }
    }

    void addBusy(Route route) {
        route.busyIndex = busy.size();
        busy.add(route);
        publishBusyCount();
    }

    void removeBusy(Route route) {
        Route last = busy.removeLast();
        if (route.busyIndex < busy.size()) {
            last.busyIndex = route.busyIndex;
            busy.set(last.busyIndex, last);
        }
        route.busyIndex = -1;
        publishBusyCount();
    }

    /**
     * Pairs with the load in {@link #isBusy}. A flush covers only the calls that have returned, so this needs no full
     * fence, which would wait for the frame's cache line.
     */
    private void publishBusyCount() {
        BUSY_COUNT.lazySet(this, busy.size());
    }

    PeerFailedException lost(RemoteOperation<?> operation) {
        return engine.roster().lost(operation.awaitedRank(), operation);
    }

    /** Returns the operation that a frame answers, or null if it has already failed. Under the engine lock. */
    @Nullable
    RemoteOperation<?> answered(Frame frame, long id) {
        RemoteTarget target = targets.get(context.sender(frame));
        return target == null ? null : target.lanes()[frame.peer().lane()].operation(id);
    }

    /** Returns the RDMA path to which a KEY or REVOKE_KEY frame belongs. Under the engine lock. */
    DevicePath devices(Frame frame) {
        RemoteTarget target = targets.get(context.sender(frame));
        DevicePath devices = target == null ? null : target.lanes()[frame.peer().lane()].devices();
        if (devices == null) {
            throw frame.malformed("is a key that was not asked for");
        }
        return devices;
    }

    /** Drops all keys, and runs the action once no RDMA transfer to any member is in flight. Under the engine lock. */
    public void releaseKeys(Runnable whenIdle) {
        int[] awaited = {1};
        Runnable countDown = () -> {
            if (--awaited[0] == 0) {
                whenIdle.run();
            }
        };
        for (RemoteTarget target : targets.values()) {
            for (int lane = 0; lane < target.lanes().length; lane++) {
                DevicePath devices = target.lanes()[lane].devices();
                if (devices != null) {
                    awaited[0]++;
                    devices.close(countDown);
                }
            }
        }
        countDown.run();
    }

    /** Fails what waits for a member. Under the engine lock. */
    public void died(int rank) {
        cutOperations(targets.get(rank), operation -> !operation.isOnDevice(), this::lost);
    }

    /** Fails what is still under way, and all later calls. Under the engine lock. */
    public void close() {
        closed = true;
        for (RemoteTarget target : targets.values()) {
            cutOperations(
                    target,
                    _ -> true,
                    operation -> context.closed() instanceof PeerFailedException evicted
                            ? evicted
                            : new IllegalStateException("the window was closed during " + operation.call()));
        }
    }

    private static void cutOperations(
            @Nullable RemoteTarget target,
            Predicate<RemoteOperation<?>> chosen,
            Function<RemoteOperation<?>, RuntimeException> cause) {
        if (target != null) {
            for (Route route : target.lanes()) {
                route.cutOperations(chosen, cause);
            }
        }
    }
}

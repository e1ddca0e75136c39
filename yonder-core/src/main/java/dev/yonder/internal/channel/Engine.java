package dev.yonder.internal.channel;

import dev.yonder.error.JobFailedException;
import dev.yonder.internal.memory.BufferPool;
import dev.yonder.internal.observe.meter.Meter;
import dev.yonder.internal.platform.ThreadSet;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import dev.yonder.internal.transport.Simulation;
import dev.yonder.internal.transport.Transport;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One worker's lock, and the parts of its channel. All protocol state is guarded by this lock, so each protocol is a plain state
 * machine, advanced by whichever thread holds it. No user's code runs under the lock, and a thread that polls under it gives way when another wants it.
 */
public final class Engine {
    /** Control frames may carry this much whatever the eager limit, for the text of errors. */
    private static final int LEAST_PAYLOAD_BYTES = 3 << 10;

    private final EngineLock lock = new EngineLock();
    private final Settings settings;
    private final int rank;
    private final int size;
    private final int largestPayload;
    private final Consumer<Throwable> onFailure;

    /**
     * Frames allocate in the middle of protocol steps that cannot be undone, so a failure to allocate fails the job.
     */
    private final BufferPool pool = new BufferPool(this::fail);

    private final FrameTable frames = new FrameTable();
    private final Transport[] transports;
    private final Loopback loopback;
    private final ProgressDriver driver;
    private final @Nullable Simulation simulation;
    private final FlowControl.Policy flowPolicy;
    private final Roster roster;
    private final PeerDirectory directory;
    private final Sleepers sleepers;
    private final LongWaitWarnings warnings;
    private final AwakeWaits awakeWaits = new AwakeWaits();
    private final Waiting waiting;
    private final Meter meter;
    private final List<ProgressThread> progressThreads = new CopyOnWriteArrayList<>();
    private final EngineGroup group;
    private final ThreadSet threads;
    private final PeriodicChecks periodicChecks = new PeriodicChecks(this);
    private final List<Runnable> haltListeners = new ArrayList<>();
    private final long[] queuedBytesByTraffic = new long[Traffic.COUNT];

    /**
     * The number of progress threads in a long sleep, which must be woken for new output. It is 1 on a simulated rank.
     */
    private int untimed;

    private boolean finishing;
    private volatile @Nullable Throwable failure;
    private volatile boolean closed;

    /**
     * Wires the engine; protocols register their frames before {@link #start}.
     *
     * @param crowded whether ranks outnumber cores
     * @param onFailure ends the job, after a fault that no call can report
     */
    public Engine(
            Settings settings,
            int rank,
            int size,
            boolean crowded,
            List<Transport> transports,
            PeerDirectory.Addresses addresses,
            Consumer<Throwable> onFailure) {
        this(settings, rank, size, crowded, transports, addresses, onFailure, null);
    }

    private Engine(
            Settings settings,
            int rank,
            int size,
            boolean crowded,
            List<Transport> transports,
            PeerDirectory.Addresses addresses,
            Consumer<Throwable> onFailure,
            @Nullable Engine first) {
        this.group = first == null ? new EngineGroup() : first.group;
        this.threads = first == null ? new ThreadSet() : first.threads;
        this.settings = settings;
        this.rank = rank;
        this.size = size;
        this.largestPayload = Math.max(LEAST_PAYLOAD_BYTES, settings.eagerBytes());
        this.onFailure = onFailure;
        this.meter =
                first == null ? new Meter(rank, settings.is(Setting.COUNTERS, "true")) : first.meter.forAnotherLock();
        periodicChecks.add(meter::review);
        this.transports = transports.toArray(new Transport[0]);
        this.loopback = new Loopback(rank, pool);
        this.driver = new ProgressDriver(this, this.transports, loopback);
        this.simulation = transports.isEmpty() ? null : transports.getFirst().simulation();
        this.untimed = simulation == null ? 0 : 1;
        this.flowPolicy = settings.is(Setting.FLOW_POLICY, "credits")
                ? CreditFlow.policy(this, settings)
                : OptimisticFlow.policy(this, settings);
        this.roster = new Roster(this);
        this.directory = new PeerDirectory(this, transports, loopback, addresses);
        this.sleepers = new Sleepers(simulation);
        this.warnings = new LongWaitWarnings(rank, settings, threads);
        this.waiting = new Waiting(this, lock, settings, crowded);
        frames.register(FlowControl.SIGNAL, FlowControl::dispatch);
        group.add(this);
    }

    /** Wires the engine of a further worker. Its faults fail this engine too. Under the lock of this one, which is the first. */
    public Engine addSibling(List<Transport> own, PeerDirectory.Addresses addresses) {
        return new Engine(settings, rank, size, waiting.isCrowded(), own, addresses, this::failForSibling, this);
    }

    /** The caller may hold the sibling's lock, and so must not wait for this one. */
    private void failForSibling(Throwable cause) {
        try {
            submit(() -> fail(cause));
        } catch (VirtualMachineError | LinkageError heapIsFull) {
            onFailure.accept(cause);
        }
    }

    public void start() {
        List<Transport> served = transports.length == 0 ? List.of(loopback) : List.of(transports);
        run(() -> {
            loopback.start(directory.viewFor(loopback));
            for (Transport transport : transports) {
                transport.start(directory.viewFor(transport));
            }
            if (simulation == null) {
                served.forEach(transport -> progressThreads.add(new ProgressThread(this, transport)));
            }
        });
        progressThreads.forEach(ProgressThread::start);
        if (simulation != null) {
            simulation.running(Thread.currentThread());
            simulation.drive(() -> run(this::progress), () -> run(() -> periodicChecks.inspect(System.nanoTime())));
        }
    }

    public int rank() {
        return rank;
    }

    public int size() {
        return size;
    }

    public EngineGroup group() {
        return group;
    }

    public Settings settings() {
        return settings;
    }

    public BufferPool pool() {
        return pool;
    }

    public FrameTable frames() {
        return frames;
    }

    public Roster roster() {
        return roster;
    }

    public PeerDirectory directory() {
        return directory;
    }

    public Waiting waiting() {
        return waiting;
    }

    /** The rank's threads that {@link #stop} does not join, and that end soon after it. */
    public ThreadSet threads() {
        return threads;
    }

    public LongWaitWarnings warnings() {
        return warnings;
    }

    public AwakeWaits awakeWaits() {
        return awakeWaits;
    }

    public Meter meter() {
        return meter;
    }

    public Sleepers sleepers() {
        return sleepers;
    }

    public @Nullable Simulation simulation() {
        return simulation;
    }

    /** The peer with this job rank, which may be this rank. Under the lock. */
    public Peer peer(int peerRank) {
        return directory.peer(peerRank);
    }

    /** The largest payload of a frame that is neither bulk nor medium. Such a frame that is metered keeps to the eager limit. */
    public int largestPayload() {
        return largestPayload;
    }

    /** The largest payload that a link carries in one message. */
    int largestWholePayload() {
        return Math.max(largestPayload, settings.mediumBytes());
    }

    /** The bytes of the {@link QueuedFrames} that wait in all peers' queues. Under the lock. */
    public long queuedBytes(Traffic traffic) {
        return queuedBytesByTraffic[traffic.code];
    }

    /** Whether frames from this rank to itself have yet to arrive. Under the lock. */
    public boolean isSendingToItself() {
        return loopback.hasBytes() || peer(rank).hasUnsent() || !peer(rank).hasNothingQueued();
    }

    public void lock() {
        lock.lock();
    }

    /**
     * Unlocks. First it delivers messages to this rank itself, and wakes the threads that must see what the holder did.
     */
    public void unlock() {
        try {
            if (hasSomethingToHandOver()) {
                handOver();
            }
        } catch (RuntimeException | Error e) {
            // A frame may be half handled, and it need not be this caller's. So fail the job, as a round of progress
            // would.
            fail(e);
        } finally {
            lock.unlock();
        }
    }

    private boolean hasSomethingToHandOver() {
        return (untimed > 0 && driver.hasWorkLeft()) || loopback.hasBytes() || sleepers.hasConditions();
    }

    void countUntimed(int change) {
        untimed += change;
    }

    private void handOver() {
        if (!lock.isOutermost() || closed) {
            return;
        }
        // A simulated rank has no progress thread, so finish all deferred work now.
        for (boolean more = simulation != null; more; ) {
            more = driver.work();
        }
        while (loopback.poll()) {
            peer(rank).drain();
        }
        if (driver.hasWorkLeft()) {
            for (int i = 0; i < progressThreads.size(); i++) {
                progressThreads.get(i).noticeOutput(driver.output());
            }
        }
        sleepers.wakeThoseWhoseConditionHolds();
    }

    public boolean isHeldByCurrentThread() {
        return lock.isHeldByCurrentThread();
    }

    /** Runs an action under the lock, off the hot paths. */
    public void run(Runnable action) {
        lock();
        try {
            action.run();
        } finally {
            unlock();
        }
    }

    /** Computes a value under the lock, off the hot paths. */
    public <T extends @Nullable Object> T locked(Supplier<T> action) {
        lock();
        try {
            return action.get();
        } finally {
            unlock();
        }
    }

    /**
     * Runs a task in a later round of progress. Long work is cut into tasks, so that the lock is freed between. Under
     * the lock.
     */
    public void later(Runnable task) {
        driver.later(task);
    }

    /** Like {@link #later}, for a thread that may not wait for this lock because it holds another engine's. */
    public void submit(Runnable task) {
        driver.submit(task);
        rouseProgress();
    }

    /** Like {@link #summonProgress}, with no lock. */
    void rouseProgress() {
        for (ProgressThread thread : progressThreads) {
            thread.rouse();
        }
    }

    /** Adds a check that runs under the lock about ten times a second. Before {@link #start}. */
    public void onInspection(Runnable check) {
        periodicChecks.add(check);
    }

    /**
     * Adds a listener that runs under the lock when the job fails, perhaps in the middle of a protocol step. Before
     * {@link #start}.
     */
    public void onHalt(Runnable listener) {
        haltListeners.add(listener);
    }

    /** Has the progress threads take over at once, because the caller will not poll. Under the lock. */
    public void summonProgress() {
        for (int i = 0; i < progressThreads.size(); i++) {
            progressThreads.get(i).summon();
        }
    }

    /** Makes one round of progress, and tells whether anything moved. Under the lock. */
    public boolean progress() {
        return driver.progress();
    }

    /**
     * Polls now and then, for a call that has sent a message and will not wait. Under the lock, and not from within
     * progress.
     */
    public void pollBetweenSends(Peer peer) {
        driver.pollBetweenSends(peer);
    }

    /** Writes what is queued, and polls in one of a few calls, for a call that did not wait. Under the lock. */
    public void pollNowAndThen() {
        driver.pollNowAndThen();
    }

    /** Makes one round of progress, unless another thread has the lock. */
    void progressUnlessBusy() {
        if (lock.tryLock()) {
            try {
                driver.progress();
            } finally {
                unlock();
            }
        }
    }

    ProgressDriver driver() {
        return driver;
    }

    PeriodicChecks periodicChecks() {
        return periodicChecks;
    }

    /** Fails the job for a fault that no call can report. Any thread, with or without the lock. */
    public void fail(Throwable cause) {
        boolean first = true;
        try {
            first = halt(cause); // Throws if the heap is full.
        } finally {
            if (first) {
                onFailure.accept(cause);
            }
        }
    }

    /** Makes every wait throw, because the job has failed. Tells whether this was the first news of it. */
    public boolean halt(Throwable cause) {
        lock.lock();
        try {
            if (!isRunning()) {
                return false;
            }
            failure = cause;
            sleepers.wakeAll();
            haltListeners.forEach(Runnable::run);
            return true;
        } finally {
            lock.unlock();
        }
    }

    public boolean isRunning() {
        return failure == null && !closed;
    }

    /** What has failed the job, if anything has. Needs no lock. */
    public @Nullable Throwable failure() {
        return failure;
    }

    /** Whether progress has stopped for good. */
    public boolean isClosed() {
        return closed;
    }

    /** Throws if the job has failed or this rank has left it. */
    public void checkRunning() {
        if (failure != null) {
            throw new JobFailedException(failure);
        }
        if (closed) {
            throw new IllegalStateException("rank " + rank + " has left the job");
        }
    }

    /**
     * Takes one step towards ending the streams, once every rank has left. Under the lock.
     *
     * @return whether closing now loses nothing
     */
    public boolean finish() {
        if (!finishing && (driver.hasOutput() || directory.hasUnlocatedOutput())) {
            return false;
        }
        finishing = true;
        boolean finished = true;
        for (Transport transport : transports) {
            finished &= transport.finish();
        }
        return finished;
    }

    /** Whether the streams are ending, so that nothing more may be sent. Under the lock. */
    public boolean isFinishing() {
        return finishing;
    }

    /** Stops progress and frees the transports. Waiting threads throw. */
    public void stop() {
        run(() -> {
            closed = true;

            sleepers.wakeAll();
        });
        progressThreads.forEach(ProgressThread::stop);
        for (Transport transport : transports) {
            // Under the lock, since a call that began before this one may still be inside a transport.
            run(transport::close);
        }
        if (simulation != null) {
            simulation.resting();
        }
    }

    FlowControl.Policy flowPolicy() {
        return flowPolicy;
    }

    void countQueued(Traffic traffic, long bytes) {
        queuedBytesByTraffic[traffic.code] += bytes;
    }
}

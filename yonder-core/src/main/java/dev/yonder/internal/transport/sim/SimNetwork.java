package dev.yonder.internal.transport.sim;

import dev.yonder.error.YonderException;
import dev.yonder.internal.platform.ServiceThread;
import dev.yonder.internal.platform.Threads;
import dev.yonder.internal.transport.stream.StreamTransport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A network between ranks that are threads. One thread moves its bytes and runs every rank's progress, one step at a
 * time and only while the ranks' threads rest, so that the seed alone decides what happens in which order.
 */
public final class SimNetwork implements AutoCloseable {
    /** How long after one rank's joining the simulator waits for the next, which may never come. */
    private static final long JOIN_NANOS = TimeUnit.SECONDS.toNanos(2);
    /**
     * A busy network runs the ranks' periodic checks after a fixed number of steps, because a clock would break replay.
     */
    private static final int STEPS_PER_RANK_AND_SWEEP = 1024;

    /** How the address of a simulated rank begins. */
    public static final String ADDRESS_PREFIX = "sim-";

    private final Object lock = new Object();

    /** The first station of each job that an admission has formed. */
    private final Map<String, Integer> laterJobs = new HashMap<>();

    private final List<SimTransport> transports = new ArrayList<>();
    private final Traffic traffic;
    private final RunningThreads runningThreads = new RunningThreads();
    private final ScheduledActions scheduled = new ScheduledActions();
    private final Thread simulator;

    /** The threads to unpark at the end of this turn. Only the simulator's thread uses this. */
    private final List<Thread> woken = new ArrayList<>();

    private final BitSet absent = new BitSet();
    /** The ranks whose progress has to run before the next step. */
    private final BitSet due = new BitSet();

    private long joinDeadline = System.nanoTime();
    private long lastSweep = System.nanoTime();
    private long lastLook = System.nanoTime();
    private long sweepNanos = TimeUnit.MILLISECONDS.toNanos(100);
    private long lookNanos = TimeUnit.MILLISECONDS.toNanos(RunningThreads.LOOK_MILLIS);
    private long stepsSinceSweep;
    /**
     * The turns left in the current sweep, which runs each rank's periodic checks and then its progress: two turns for
     * each rank.
     */
    private int sweepTurnsLeft;

    private volatile boolean closed;
    private volatile @Nullable Throwable failure;

    /** Makes the network and starts its thread. */
    public SimNetwork(int size, long seed) {
        if (size < 1) {
            throw new IllegalArgumentException("a simulated network needs at least 1 rank, not " + size);
        }
        traffic = new Traffic(size, seed, this::arrive);
        absent.set(0, size);
        String address = ADDRESS_PREFIX + System.identityHashCode(this) + "-" + System.nanoTime();
        for (int rank = 0; rank < size; rank++) {
            transports.add(new SimTransport(this, address, 0, rank));
        }
        simulator = new ServiceThread("yonder-simulator", this::simulate);
        simulator.start();
    }

    /** The transport of a rank; always the same object. */
    public StreamTransport transport(int rank) {
        return ask(_ -> transports.get(rank));
    }

    /** The transport of a rank of a later job on this network. The first of its ranks to ask adds a station for each. */
    public StreamTransport transport(String job, int rank, int size) {
        return ask(all -> {
            int first = laterJobs.computeIfAbsent(job, _ -> transports.size());
            while (transports.size() < first + size) {
                all.addStation();
                transports.add(new SimTransport(this, transports.getFirst().address(), first, transports.size()));
            }
            return transports.get(first + rank);
        });
    }

    /** A hash of the steps so far: which pair, and how many bytes. Runs that replay each other have equal digests. */
    public long digest() {
        return ask(Traffic::digest);
    }

    /** Whether no step so far had to be made while a thread was blocked outside Yonder or computed for long. */
    public boolean isReplayable() {
        synchronized (lock) {
            return !runningThreads.everExcused();
        }
    }

    /** The number of a rank's writes that took any bytes. */
    public long writes(int rank) {
        return ask(all -> all.writes(rank));
    }

    /** The number of bytes that a rank's writes took. */
    public long bytes(int rank) {
        return ask(all -> all.bytes(rank));
    }

    /**
     * Changes the simulator's two clocks.
     *
     * @param sweep how often an idle network runs the ranks' inspections, which is how fast their timers run
     * @param look how often it checks on threads that do not rest; its patience with them grows in proportion
     */
    public void pace(Duration sweep, Duration look) {
        synchronized (lock) {
            sweepNanos = sweep.toNanos();
            lookNanos = look.toNanos();
        }
        alert();
    }

    /** Runs an action on the simulator's thread after so many more steps, or sooner if no step is left to make. */
    public void after(long steps, Runnable action) {
        tell(_ -> scheduled.add(steps, action));
    }

    /** Breaks the connection of two ranks, which loses what is on its way. Each then takes the other for dead. */
    public void disconnect(int first, int second) {
        tell(all -> all.disconnect(first, second));
    }

    /** Ends the simulator's thread, and throws if any rank's progress threw in it. */
    @Override
    public void close() {
        closed = true;
        LockSupport.unpark(simulator);
        Threads.join(simulator);
        Throwable cause = failure;
        failure = null;
        if (cause != null) {
            throw new YonderException("a rank's progress failed in the simulator: " + cause, cause);
        }
    }

    /** Reads or changes the traffic, and has the simulator look if that gave it something to do. */
    <T> T ask(Function<Traffic, T> action) {
        synchronized (lock) {
            boolean wasIdle = isIdle();
            T result = action.apply(traffic);
            if (wasIdle && !isIdle()) {
                alert();
            }
            return result;
        }
    }

    void tell(Consumer<Traffic> action) {
        ask(all -> {
            action.accept(all);
            return true;
        });
    }

    /** Notes that ranks are joining. No step is made until all have, or the first ones would get a head start. */
    void expectJoins() {
        synchronized (lock) {
            joinDeadline = System.nanoTime() + JOIN_NANOS;
        }
    }

    /** Notes that a rank has joined or never will. */
    void accountFor(int rank) {
        synchronized (lock) {
            absent.clear(rank);
        }
    }

    void running(int rank, Thread thread) {
        synchronized (lock) {
            if (!thread.equals(simulator)) {
                absent.clear(rank);
                runningThreads.running(thread);
            }
        }
    }

    /** Stops waiting for the calling thread, and says whether it was known to run. */
    public boolean resting() {
        boolean ran = noteResting();
        alertIfStill();
        return ran;
    }

    boolean noteResting() {
        synchronized (lock) {
            return runningThreads.resting(Thread.currentThread());
        }
    }

    void alertIfStill() {
        boolean still;
        synchronized (lock) {
            still = runningThreads.areStill();
        }
        if (still) {
            alert();
        }
    }

    void unpark(Thread thread) {
        if (simulator.equals(Thread.currentThread())) {
            woken.add(thread);
        } else {
            LockSupport.unpark(thread);
        }
    }

    private void alert() {
        if (!simulator.equals(Thread.currentThread())) {
            LockSupport.unpark(simulator);
        }
    }

    private boolean isIdle() {
        return traffic.isIdle() && due.isEmpty() && scheduled.isEmpty() && sweepTurnsLeft == 0;
    }

    private void arrive(Arrival arrival, int rank) {
        transports.get(rank).arrive(arrival);
        due.set(rank);
    }

    private void simulate() {
        while (!closed) {
            Runnable turn;
            synchronized (lock) {
                turn = nextTurn(System.nanoTime());
            }
            try {
                turn.run();
            } catch (RuntimeException | Error e) {
                // The other ranks still need this thread, if only to learn that the job has failed.
                if (failure == null) {
                    failure = e;
                    System.getLogger("dev.yonder")
                            .log(System.Logger.Level.ERROR, "a simulated rank's progress failed", e);
                }
            }
            woken.forEach(LockSupport::unpark);
            woken.clear();
            // An interrupt status that a rank's code left would turn parking into spinning.
            Thread.interrupted();
        }
    }

    /** Decides what to do next; that is then done without the lock. */
    private Runnable nextTurn(long now) {
        long untilSweep = lastSweep + sweepNanos - now;
        if (isIdle() && untilSweep > 0) {
            return () -> LockSupport.parkNanos(this, untilSweep);
        }
        if (!isStill(now)) {
            long untilLook = lookNanos;
            return () -> LockSupport.parkNanos(this, untilLook);
        }
        if (isIdle() || stepsSinceSweep >= (long) STEPS_PER_RANK_AND_SWEEP * transports.size()) {
            sweepTurnsLeft = 2 * transports.size();
            stepsSinceSweep = 0;
        }
        if (sweepTurnsLeft > 0) {
            lastSweep = now;
            SimTransport swept = transports.get(--sweepTurnsLeft / 2);
            return sweepTurnsLeft % 2 == 1 ? swept::runInspection : swept::runProgress;
        }
        if (due.isEmpty()) {
            if (scheduled.isDue() || traffic.isIdle()) {
                return scheduled.take();
            }
            scheduled.countStep();
            stepsSinceSweep++;
            due.set(traffic.step());
        }
        int rank = due.nextSetBit(0);
        due.clear(rank);
        return transports.get(rank)::runProgress;
    }

    private boolean isStill(long now) {
        if (!absent.isEmpty() && now - joinDeadline < 0) {
            return false;
        }
        if (!runningThreads.areStill() && now - lastLook >= lookNanos) {
            lastLook = now;
            runningThreads.look();
        }
        return runningThreads.areStill();
    }
}

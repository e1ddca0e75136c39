package dev.yonder.mpi.file;

import dev.yonder.Request;
import dev.yonder.Team;
import dev.yonder.error.WaitInterruptedException;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/**
 * Decides where a file's calls run. A blocking collective call runs on the calling thread unless earlier ones are under way. The other
 * collective calls run in order on one thread of the file, and independent non-blocking calls, which must not wait behind them, on
 * a second. Each starts on first use.
 */
final class Tasks {
    private final Team notices;
    private final Sequence sequence;
    private final ExecutorService collectives = thread("yonder-file-collectives");
    private final ExecutorService independents = thread("yonder-file-accesses");
    /** Whoever runs a collective call holds this. */
    private final Semaphore turn = new Semaphore(1);

    private final AtomicInteger queued = new AtomicInteger();
    private final AtomicInteger tags = new AtomicInteger();
    /** Writes that failed with nobody waiting for them yet. */
    private final Queue<Task> failedWrites = new ConcurrentLinkedQueue<>();

    private volatile boolean hasIndependents;

    /**
     * Makes the threads of one file.
     *
     * @param notices a team that stays open if the collectives' team breaks
     */
    Tasks(Team notices, Sequence sequence) {
        this.notices = notices;
        this.sequence = sequence;
    }

    private static ExecutorService thread(String name) {
        return Executors.newSingleThreadExecutor(
                Thread.ofPlatform().name(name).daemon().factory());
    }

    /**
     * Starts a collective call.
     *
     * @param waits whether the caller will wait for the task at once, and so may as well run it
     */
    Task collective(boolean writes, boolean waits, ToLongFunction<Collective> steps) {
        Task task = newTask();
        if (waits && queued.get() == 0 && turn.tryAcquire()) {
            try {
                runHere(task, steps);
            } finally {
                turn.release();
            }
        } else {
            enqueue(task, writes, () -> sequence.arrive().await(), steps);
        }
        return task;
    }

    /** If the wait for the other ranks is interrupted, the file's thread takes it over, and tells them of the withdrawal. */
    private void runHere(Task task, ToLongFunction<Collective> steps) {
        Runnable arrival = () -> {};
        try {
            Request<?> arrived = sequence.arrive();
            try {
                arrived.await();
            } catch (WaitInterruptedException e) {
                task.withdraw();
                enqueue(task, false, arrived::await, steps);
                return;
            }
        } catch (RuntimeException e) {
            arrival = () -> {
                throw e;
            };
        }
        run(task, arrival, steps);
    }

    private void enqueue(Task task, boolean writes, Runnable arrival, ToLongFunction<Collective> steps) {
        queued.incrementAndGet();
        collectives.execute(() -> {
            turn.acquireUninterruptibly();
            try {
                run(task, arrival, steps);
                keepIfLost(task, writes);
            } finally {
                queued.decrementAndGet();
                turn.release();
            }
        });
    }

    private void run(Task task, Runnable arrival, ToLongFunction<Collective> steps) {
        task.run(() -> sequence.run(arrival, task::commit, steps::applyAsLong));
    }

    /** Checks the arguments of a collective call. If they are bad, the others are told so in place of the call. */
    <T> T orExcuse(Collective.Kind kind, Supplier<T> check) {
        try {
            return check.get();
        } catch (RuntimeException e) {
            collective(false, false, call -> {
                call.fail(e);
                return call.enter(kind).length;
            });
            throw e;
        }
    }

    Task independent(boolean writes, LongSupplier work) {
        hasIndependents = true;
        Task task = newTask();
        independents.execute(() -> {
            task.run(() -> {
                task.commit();
                return work.getAsLong();
            });
            keepIfLost(task, writes);
        });
        return task;
    }

    private Task newTask() {
        return new Task(notices, () -> tags.getAndIncrement() & Integer.MAX_VALUE);
    }

    private void keepIfLost(Task task, boolean writes) {
        if (writes && task.hasUnreportedFailure()) {
            failedWrites.removeIf(earlier -> !earlier.hasUnreportedFailure());
            failedWrites.add(task);
        }
    }

    /** Waits for the independent calls that have been started. They never wait for another rank's program. */
    void finishIndependents() {
        if (hasIndependents) {
            CompletableFuture.runAsync(() -> {}, independents).join();
        }
    }

    /** Throws the first failure of a write whose request nobody has completed, and forgets the others. */
    void reportLostWrites() {
        RuntimeException first = null;
        for (Task task; (task = failedWrites.poll()) != null; ) {
            RuntimeException failure = task.takeUnreported();
            first = first == null ? failure : first;
        }
        if (first != null) {
            throw first;
        }
    }

    /** Lets the threads end after the calls that have been started. */
    void close() {
        collectives.shutdown();
        independents.shutdown();
    }
}

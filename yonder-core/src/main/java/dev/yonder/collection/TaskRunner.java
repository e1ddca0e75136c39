package dev.yonder.collection;

import dev.yonder.ActiveMessage;
import dev.yonder.Request;
import dev.yonder.Team;
import dev.yonder.data.Op;
import dev.yonder.error.PeerFailedException;
import dev.yonder.error.WaitInterruptedException;
import java.lang.foreign.MemorySegment;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One rank's part in a {@link TaskPool}: it runs tasks, steals, and finds the end.
 *
 * <p>Termination is detected in waves, each of which is an async all-reduce. A rank joins a wave only when it has no
 * task and no steal in flight, and reports whether it has worked since the previous wave. If no rank has, then all were
 * idle when the previous wave completed, and no task was in flight.
 */
final class TaskRunner<T> {
    private static final int WORKED = 0;
    private static final int FAILED_RANK = 1;
    private static final int NOBODY = -1;
    private static final long SHORTEST_PAUSE_NANOS = 10_000;
    private static final long LONGEST_PAUSE_NANOS = 1_000_000;
    private static final long LOOK_NANOS = 10_000_000;
    private static final int MOST_TASKS_BETWEEN_CLOCKS = 64;

    private final Team team;
    private final TaskQueue<T> queue;
    private final ActiveMessage queues;
    private final BiConsumer<T, Consumer<T>> body;
    private final Consumer<T> spawn;
    private final SplittableRandom victims;

    /** A receive that nothing matches. It fails when a member dies, which is how this rank finds out. */
    private final @Nullable Request<?> deathWatch;

    private @Nullable Throwable failure;
    private boolean worked = true;
    private long lastLookNanos = System.nanoTime();

    TaskRunner(Team team, TaskQueue<T> queue, ActiveMessage queues, BiConsumer<T, Consumer<T>> body) {
        this.team = team;
        this.queue = queue;
        this.queues = queues;
        this.body = body;
        this.spawn = queue::push;
        this.victims = new SplittableRandom(team.rank());
        this.deathWatch = team.size() == 1 ? null : team.receiveAsync(Team.ANY_SOURCE, 0, new byte[0]);
    }

    void run() {
        int failedRank;
        try {
            failedRank = runUntilTheEnd();
        } catch (RuntimeException | Error e) {
            stopAll();
            if (failure != null && !failure.equals(e)) {
                e.addSuppressed(failure);
            }
            throw e;
        }
        // The quiesce frees the closed handler.
        queues.close();
        team.quiesce();
        if (failedRank != NOBODY) {
            RuntimeException shared = CollectiveChecks.share(team, failedRank, failure, "a task failed");
            if (failure instanceof Error error) {
                throw error;
            }
            throw failure instanceof RuntimeException own ? own : shared;
        }
    }

    private int runUntilTheEnd() {
        runOwnTasks();
        while (true) {
            int[] news = {worked ? 1 : 0, failure == null ? NOBODY : team.rank()};
            worked = false;
            Request<?> wave = team.allReduceAsync(Op.MAX, news);
            stealUntilOver(wave);
            wave.await();
            if (news[FAILED_RANK] != NOBODY || news[WORKED] == 0) {
                return news[FAILED_RANK];
            }
        }
    }

    private void stealUntilOver(Request<?> wave) {
        long pauseNanos = SHORTEST_PAUSE_NANOS;
        while (team.size() > 1 && !wave.test() && !queue.isStopped()) {
            if (steal()) {
                worked = true;
                runOwnTasks();
                pauseNanos = SHORTEST_PAUSE_NANOS;
            } else {
                checkAlive();
                LockSupport.parkNanos(pauseNanos);
                pauseNanos = Math.min(LONGEST_PAUSE_NANOS, 2 * pauseNanos);
            }
        }
    }

    private boolean steal() {
        int victim = (team.rank() + victims.nextInt(1, team.size())) % team.size();
        try {
            return queue.pushStolen(MemorySegment.ofArray(
                    queues.callBytes(victim, MemorySegment.NULL).await()));
        } catch (PeerFailedException | WaitInterruptedException e) {
            throw e;
        } catch (RuntimeException e) {
            fail(e);
            return false;
        }
    }

    /** The clock costs as much as a small task, so it is read less often while tasks prove short. */
    private void runOwnTasks() {
        int stride = 1;
        int untilClock = 1;
        for (T task = queue.pop(); task != null; task = queue.pop()) {
            try {
                body.accept(task, spawn);
            } catch (Throwable e) {
                fail(e);
            }
            if (--untilClock == 0) {
                long now = System.nanoTime();
                boolean due = now - lastLookNanos > LOOK_NANOS;
                if (due) {
                    lastLookNanos = now;
                    checkAlive();
                }
                stride = due ? 1 : Math.min(MOST_TASKS_BETWEEN_CLOCKS, stride + 1);
                untilClock = stride;
            }
        }
    }

    private void checkAlive() {
        if (Thread.currentThread().isInterrupted()) {
            throw new WaitInterruptedException("rank " + team.rank() + " was interrupted in a task pool");
        }
        if (deathWatch != null && deathWatch.test()) {
            deathWatch.await();
        }
    }

    private void fail(Throwable cause) {
        failure = failure == null ? cause : failure;
        worked = true;
        stopAll();
    }

    private void stopAll() {
        queue.stop();
        for (int rank = 0; rank < team.size(); rank++) {
            try {
                queues.sendAsync(rank, MemorySegment.NULL);
            } catch (RuntimeException _) {
                // That rank is lost, or this one has stopped. The others learn either from their own watches.
            }
        }
    }
}

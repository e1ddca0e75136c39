package dev.yonder.mpi.file;

import dev.yonder.Request;
import dev.yonder.Team;
import dev.yonder.error.WaitInterruptedException;
import dev.yonder.error.YonderException;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A call on a file that may run on another thread. Until it commits it has touched neither the file nor the program's buffer, and
 * an interrupt of the waiting thread withdraws it. After that the interrupt is passed on to the thread that runs it.
 */
final class Task {
    private enum Fate {
        COMMITTED,
        WITHDRAWN
    }

    private final AtomicReference<@Nullable Fate> fate = new AtomicReference<>();
    /** Only completes normally, after the result or the failure has been set. */
    private final CompletableFuture<@Nullable Void> over = new CompletableFuture<>();

    private final Team team;
    private final IntSupplier tags;
    private long result;
    private @Nullable RuntimeException failure;
    private volatile boolean reported;
    private @Nullable Request<?> notice;
    private @Nullable Thread runner;
    private boolean hasPassedInterruptOn;

    /** Makes a task that tells of its end, if asked to, by a message to its own rank of a team. */
    Task(Team team, IntSupplier tags) {
        this.team = team;
        this.tags = tags;
    }

    void run(LongSupplier work) {
        setRunner(Thread.currentThread());
        try {
            result = work.getAsLong();
        } catch (RuntimeException e) {
            failure = e;
        } catch (Error e) {
            failure = new YonderException("a call on a file threw " + e, e);
        } finally {
            setRunner(null);
            over.complete(null);
        }
    }

    /** An interrupt that was passed on is meant for this task alone. */
    private synchronized void setRunner(@Nullable Thread thread) {
        runner = thread;
        if (hasPassedInterruptOn) {
            var _ = Thread.interrupted();
        }
    }

    private synchronized void passInterruptOn() {
        if (runner != null) {
            hasPassedInterruptOn = true;
            runner.interrupt();
        }
    }

    void commit() {
        if (!fate.compareAndSet(null, Fate.COMMITTED)) {
            throw interruption();
        }
    }

    /** Tells whether the task will do nothing. */
    boolean withdraw() {
        return fate.compareAndExchange(null, Fate.WITHDRAWN) != Fate.COMMITTED;
    }

    private static WaitInterruptedException interruption() {
        return new WaitInterruptedException("a thread was interrupted while it waited for a call on a file");
    }

    /** Gives the failure of a task that is over, unless the program has been told of it. */
    @Nullable
    RuntimeException takeUnreported() {
        boolean known = reported;
        reported = true;
        return known ? null : failure;
    }

    boolean hasUnreportedFailure() {
        return isOver() && failure != null && !reported;
    }

    boolean isOver() {
        return over.isDone();
    }

    /** Waits, and gives the number of bytes or throws the failure. The interrupt status stays as it is. Can be repeated. */
    long await() {
        reported = true;
        try {
            over.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            if (withdraw()) {
                throw interruption();
            }
            passInterruptOn();
            over.join();
        } catch (ExecutionException e) {
            throw new AssertionError("the future never fails", e);
        }
        if (failure != null) {
            throw failure;
        }
        return result;
    }

    /** Gives a request that ends after the task, so that one wait can cover files and messages. */
    synchronized Request<?> notice() {
        if (notice == null) {
            int tag = tags.getAsInt();
            notice = team.receiveAsync(team.rank(), tag, MemorySegment.NULL);
            whenOver(() -> team.send(team.rank(), tag, MemorySegment.NULL));
        }
        return notice;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Nobody is left to tell if the action fails.
    void whenOver(Runnable action) {
        over.thenRun(action);
    }
}

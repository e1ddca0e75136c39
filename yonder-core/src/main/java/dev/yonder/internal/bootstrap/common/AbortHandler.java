package dev.yonder.internal.bootstrap.common;

import dev.yonder.internal.platform.ThreadSet;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** The last acts of a rank in a job that has failed. They end its process, unless the rank is only a guest in it. */
public final class AbortHandler {
    /** How long a rank that has asked its launcher to end the job waits for that. */
    public static final Duration LAUNCHER_PATIENCE = Duration.ofSeconds(5);

    private static final long DRAIN_STEP_NANOS = TimeUnit.MILLISECONDS.toNanos(1);
    private static final long DRAIN_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final IntConsumer halt;
    private final @Nullable Listener guest;
    private final ThreadSet threads = new ThreadSet();
    private boolean announced;

    /** {@code halt} ends this process. */
    public AbortHandler(IntConsumer halt) {
        this(halt, null);
    }

    private AbortHandler(IntConsumer halt, @Nullable Listener guest) {
        this.halt = halt;
        this.guest = guest;
    }

    /** One that only passes the news on. Its rank never calls {@code Bootstrap.abort}. */
    public static AbortHandler ofGuest(Listener guest) {
        return new AbortHandler(_ -> {}, guest);
    }

    /** Takes the rank's threads that end by themselves, which a guest sees out as it closes. */
    public ThreadSet threads() {
        return threads;
    }

    public boolean ownsProcess() {
        return guest == null;
    }

    /** Acts on the news that a rank has ended the job. */
    public void aborted(int rank, int status, String reason) {
        if (guest != null) {
            guest.aborted(rank, status, reason);
        } else {
            announce(rank, reason);
            halt(status);
        }
    }

    public void launcherLost() {
        if (guest != null) {
            guest.launcherLost();
        } else {
            halt(1);
        }
    }

    /** A failure must not read as success. */
    public static int failing(int status) {
        return status == 0 ? 1 : status;
    }

    public static void flush() {
        System.out.flush();
        System.err.flush();
    }

    /** Shows the first reason that this process hears of, and waits until whoever forwards it has it. */
    public synchronized void announce(int rank, String reason) {
        if (!announced) {
            announced = true;
            // One write, so that no other rank's output lands inside it.
            System.err.print("yonder: rank " + rank + " ended the job: " + reason + System.lineSeparator());
            flush();
            awaitDrained();
        }
    }

    public void halt(int status) {
        halt.accept(failing(status));
    }

    /** A launcher that is told to end a job may drop what is still in the pipe. Either end of a pipe tells how much. */
    private static void awaitDrained() {
        // Closing it would close standard error.
        FileInputStream pipe = new FileInputStream(FileDescriptor.err);
        long start = System.nanoTime();
        try {
            while (pipe.available() > 0 && System.nanoTime() - start < DRAIN_NANOS) {
                LockSupport.parkNanos(DRAIN_STEP_NANOS);
            }
        } catch (IOException notAPipe) {
            // Then nothing is on its way.
        }
    }

    /** Hears, on a thread of the bootstrap's, what would end a process that the job owned. */
    public interface Listener {
        void aborted(int rank, int status, String reason);

        void launcherLost();
    }
}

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

/**
 * Acts on an abort of the job or the loss of the launcher. It ends the process, unless the rank is a guest: one that
 * {@code Job.join} started inside a service, whose process must live on.
 */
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

    /** Makes a handler that only tells the listener. The rank of such a handler never calls {@code Bootstrap.abort}. */
    public static AbortHandler ofGuest(Listener guest) {
        return new AbortHandler(_ -> {}, guest);
    }

    /** The bootstrap's background threads. A guest waits for them to end when it closes. */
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

    /** Turns status 0 into 1, so that a failure never looks like success. */
    public static int failing(int status) {
        return status == 0 ? 1 : status;
    }

    public static void flush() {
        System.out.flush();
        System.err.flush();
    }

    /**
     * Prints the first abort reason that this process learns of, and waits until the launcher has read it from standard
     * error.
     */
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

    /**
     * Waits until standard error's pipe is empty, since a launcher that ends a job may drop unread output. Either end
     * of a pipe can ask how much is unread.
     */
    private static void awaitDrained() {
        // The stream is never closed, since that would close standard error.
        FileInputStream pipe = new FileInputStream(FileDescriptor.err);
        long start = System.nanoTime();
        try {
            while (pipe.available() > 0 && System.nanoTime() - start < DRAIN_NANOS) {
                LockSupport.parkNanos(DRAIN_STEP_NANOS);
            }
        } catch (IOException notAPipe) {
            // Standard error is not a pipe, so no output can be waiting in it.
        }
    }

    /** Is told, on a bootstrap thread, of the events that would end the process if the rank were not a guest. */
    public interface Listener {
        void aborted(int rank, int status, String reason);

        void launcherLost();
    }
}

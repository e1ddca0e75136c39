package dev.yonder.internal.channel;

import dev.yonder.internal.platform.ThreadSet;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Logs a rank's long waits. A logger is the user's code and can block, so it never runs under the engine lock. */
public final class LongWaitWarnings {
    private final int rank;
    private final long limitNanos;
    private final ThreadSet threads;

    LongWaitWarnings(int rank, Settings settings, ThreadSet threads) {
        this.threads = threads;
        this.rank = rank;
        this.limitNanos = settings.number(Setting.LONG_WAIT);
    }

    long limitNanos() {
        return limitNanos;
    }

    /** Logs a wait if it has become long, and tells whether it has. The caller holds no lock. */
    public boolean ifLong(Supplier<String> awaited, long waitedNanos) {
        if (waitedNanos < limitNanos) {
            return false;
        }
        log(waitedFor(awaited.get(), waitedNanos));
        return true;
    }

    /** The caller holds no lock. */
    public static void log(String warning) {
        if (hasDescriptorsToSpare()) {
            System.getLogger("dev.yonder").log(System.Logger.Level.WARNING, () -> warning);
        } else {
            System.err.println("WARNING: " + warning);
        }
    }

    /**
     * Whether two file descriptors are free. The JDK's logger opens files on first use, and if that fails its classes
     * and the time zones stay broken for the rest of the process.
     */
    private static boolean hasDescriptorsToSpare() {
        String file = System.getProperty("java.home") + "/lib/tzdb.dat";
        try (var _ = new FileInputStream(file);
                var _ = new FileInputStream(file)) {
            return true;
        } catch (IOException e) {
            return !new File(file).canRead();
        }
    }

    /**
     * Starts a thread that logs a warning if the timer is not closed in time, for a wait whose own thread cannot log.
     */
    public Timer whenLong(Supplier<String> awaited) {
        CountDownLatch over = new CountDownLatch(1);
        threads.start("yonder-warning-" + rank, () -> {
            try {
                if (!over.await(limitNanos, TimeUnit.NANOSECONDS)) {
                    ifLong(awaited, limitNanos);
                }
            } catch (InterruptedException e) {
                // Whoever interrupts this thread wants it to end.
            }
        });
        return over::countDown;
    }

    String waitedFor(String awaited, long nanos) {
        return "rank " + rank + " has waited " + nanos / 1_000_000 + " ms for " + awaited;
    }

    /** Closed when its wait is over. */
    public interface Timer extends AutoCloseable {
        @Override
        void close();
    }
}

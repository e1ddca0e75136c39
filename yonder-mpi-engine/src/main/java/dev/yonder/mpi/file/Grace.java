package dev.yonder.mpi.file;

import dev.yonder.Request;
import dev.yonder.error.WaitInterruptedException;
import dev.yonder.error.WaitTimeoutException;
import java.time.Duration;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The waits of a call that has begun. They need no other rank's program to act, and giving one up leaves the call half done. So
 * an interrupt ends one only if it lasts for {@link #PERIOD} more, as it does when a process is paused.
 */
final class Grace {
    private static final Duration PERIOD = Duration.ofSeconds(2);

    private Grace() {}

    /** Repeats a wait that has no effect when it is interrupted. The thread keeps its interrupt status. */
    static <T extends @Nullable Object> T get(Supplier<T> wait, Function<Duration, T> limitedWait) {
        try {
            return wait.get();
        } catch (WaitInterruptedException interruption) {
            try {
                return finish(limitedWait, interruption);
            } finally {
                Thread.currentThread().interrupt();
            }
        }
    }

    private static <T extends @Nullable Object> T finish(
            Function<Duration, T> limitedWait, WaitInterruptedException interruption) {
        long end = System.nanoTime() + PERIOD.toNanos();
        for (long left = PERIOD.toNanos(); left > 0; left = end - System.nanoTime()) {
            var _ = Thread.interrupted();
            try {
                return limitedWait.apply(Duration.ofNanos(left));
            } catch (WaitInterruptedException | WaitTimeoutException e) {
                // Only the end of the period ends the wait.
            }
        }
        throw interruption;
    }

    /** If this throws for an interrupt, the request keeps its buffers, so they must not be the program's. */
    static <T extends @Nullable Object> T await(Request<T> request) {
        return get(request::await, request::await);
    }
}

package dev.yonder.internal.channel;

import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Logs a rank's long waits. A logger is the user's code and can block, so it never runs under the engine lock. */
public final class Warnings {
    private final int rank;
    private final long limitNanos;

    Warnings(int rank, Settings settings) {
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
        System.getLogger("dev.yonder").log(System.Logger.Level.WARNING, () -> waitedFor(awaited.get(), waitedNanos));
        return true;
    }

    /** For a wait that begins now, and whose own thread cannot log. Another thread does, unless the timer is closed first. */
    public Timer whenLong(Supplier<String> awaited) {
        CompletableFuture<Boolean> late = new CompletableFuture<>();
        // This runs on the JDK's one timer thread, which must not block either.
        var _ = late.completeOnTimeout(true, limitNanos, TimeUnit.NANOSECONDS).thenAccept(isLate -> {
            if (isLate) {
                Thread.ofPlatform().daemon().name("yonder-warning-" + rank).start(() -> ifLong(awaited, limitNanos));
            }
        });
        return () -> late.complete(false);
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

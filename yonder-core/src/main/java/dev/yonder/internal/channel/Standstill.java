package dev.yonder.internal.channel;

import dev.yonder.internal.channel.Sleepers.Sleep;
import dev.yonder.internal.channel.Warnings.Timer;
import java.util.Optional;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes known a wait for another process by the holder of the engine lock. Such a wait is short unless that process is
 * paused, and then the whole rank stands still, so the log and the status must do without the lock.
 */
public final class Standstill {
    private final Warnings warnings;
    private volatile @Nullable Stay current;

    Standstill(Warnings warnings) {
        this.warnings = warnings;
    }

    /** Announces a wait until the timer is closed. Under the lock; other threads call the suppliers without it. */
    public Timer begin(Supplier<String> awaited, IntSupplier awaitedRank) {
        Stay outer = current;
        Stay stay = new Stay(Thread.currentThread(), awaited, awaitedRank, System.nanoTime());
        Timer warning = warnings.whenLong(stay::describe);
        Timer end = () -> {
            current = outer;
            warning.close();
        };
        current = stay;
        return end;
    }

    /** The wait that holds the rank up now. Any thread, with no lock. */
    public Optional<Sleep> snapshot() {
        return Optional.ofNullable(current)
                .map(stay -> new Sleep(
                        stay.thread,
                        stay.describe(),
                        stay.awaitedRank.getAsInt(),
                        false,
                        System.nanoTime() - stay.sinceNanos));
    }

    private record Stay(Thread thread, Supplier<String> awaited, IntSupplier awaitedRank, long sinceNanos) {
        String describe() {
            return awaited.get() + ", and sends and receives nothing until then";
        }
    }
}

package dev.yonder.internal.transport;

import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;

/**
 * Measures how long a transport has lacked file descriptors. Another part of the process may free some at any moment,
 * so a connection is retried at each inspection, and the job fails only if the shortage lasts. Guarded by the engine
 * lock.
 */
public final class DescriptorShortage {
    /** Failures that lie further apart belong to different shortages. */
    private static final long GAP_NANOS = 2_000_000_000L;

    private final long patienceNanos;
    private long firstNanos;
    private long lastNanos = System.nanoTime() - 2 * GAP_NANOS;

    public DescriptorShortage(Settings settings) {
        patienceNanos = settings.number(Setting.DESCRIPTOR_WAIT);
    }

    /** Notes a try that has failed, and tells whether it is time to give up. */
    public boolean hasLasted() {
        long now = System.nanoTime();
        firstNanos = now - lastNanos > GAP_NANOS ? now : firstNanos;
        lastNanos = now;
        return now - firstNanos >= patienceNanos;
    }
}

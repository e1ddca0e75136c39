package dev.yonder.internal.protocol.window.sync;

import org.jspecify.annotations.Nullable;

/** Runs steps that must all be tried, such as those of unlocking or closing, and keeps their failures for the end. */
public final class Attempts {
    private @Nullable Throwable first;

    public void run(Runnable step) {
        try {
            step.run();
        } catch (RuntimeException | Error e) {
            if (first == null) {
                first = e;
            } else if (!first.equals(e)) {
                first.addSuppressed(e);
            }
        }
    }

    /** Whether a step was cut short by an interrupt or an error, and did not fail by itself. */
    public boolean wasCutShort() {
        return first instanceof Error
                || (first != null && Thread.currentThread().isInterrupted());
    }

    public void throwFirstFailure() {
        if (first instanceof Error error) {
            throw error;
        } else if (first != null) {
            throw (RuntimeException) first;
        }
    }
}

package dev.yonder.internal.protocol.window.sync;

import org.jspecify.annotations.Nullable;

/** Runs steps that must all be tried, such as those of unlocking or closing, and keeps their failures for the end. */
public final class Attempts {
    private @Nullable RuntimeException first;

    public void run(Runnable step) {
        try {
            step.run();
        } catch (RuntimeException e) {
            if (first == null) {
                first = e;
            } else if (!first.equals(e)) {
                first.addSuppressed(e);
            }
        }
    }

    public void throwFirstFailure() {
        if (first != null) {
            throw first;
        }
    }
}

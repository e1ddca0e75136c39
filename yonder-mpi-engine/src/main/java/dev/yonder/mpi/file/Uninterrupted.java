package dev.yonder.mpi.file;

import dev.yonder.Request;
import dev.yonder.error.WaitInterruptedException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Waits that need no other rank's program to act, and that would spoil a file's state if they were given up halfway. */
final class Uninterrupted {
    private Uninterrupted() {}

    /** Repeats a wait that has no effect when it is interrupted. The thread keeps its interrupt status. */
    static <T extends @Nullable Object> T get(Supplier<T> wait) {
        boolean interrupted = false;
        try {
            while (true) {
                try {
                    return wait.get();
                } catch (WaitInterruptedException e) {
                    interrupted |= Thread.interrupted();
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    static <T extends @Nullable Object> T await(Request<T> request) {
        return get(request::await);
    }
}

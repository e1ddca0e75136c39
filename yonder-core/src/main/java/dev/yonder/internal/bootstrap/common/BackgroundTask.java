package dev.yonder.internal.bootstrap.common;

import dev.yonder.internal.platform.ServiceThread;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Runs blocking work on a thread of its own. The caller must not block in such work itself, since an interrupt closes a
 * socket on which a virtual thread waits, and a native call has no time limit.
 */
public final class BackgroundTask {
    private BackgroundTask() {}

    public static <T> CompletableFuture<T> start(String name, Callable<T> work) {
        CompletableFuture<T> result = new CompletableFuture<>();
        ServiceThread.start(name, () -> {
            try {
                result.complete(work.call());
            } catch (Throwable failure) {
                result.completeExceptionally(failure);
            }
        });
        return result;
    }

    /**
     * Like {@code join}, but gives null if the time runs out first. {@code completeOnTimeout} would start a thread of the
     * JDK's that never ends, and keeps the caller's class loader.
     */
    public static <T> @Nullable T await(CompletableFuture<T> future, long timeoutNanos) {
        long start = System.nanoTime();
        boolean interrupted = false;
        try {
            while (true) {
                try {
                    return future.get(timeoutNanos - (System.nanoTime() - start), TimeUnit.NANOSECONDS);
                } catch (InterruptedException e) {
                    interrupted = true;
                } catch (TimeoutException e) {
                    return null;
                } catch (ExecutionException e) {
                    throw new CompletionException(e.getCause());
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}

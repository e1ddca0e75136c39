package dev.yonder.internal.bootstrap.common;

import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;

/**
 * Blocking work on a thread of its own. An interrupt closes a socket on which a virtual thread waits, and a native call
 * has no time limit, so the caller must not be the one to wait in them.
 */
public final class Aside {
    private Aside() {}

    public static <T> CompletableFuture<T> start(String name, Callable<T> work) {
        CompletableFuture<T> result = new CompletableFuture<>();
        Thread.ofPlatform().daemon().name(name).start(() -> {
            try {
                result.complete(work.call());
            } catch (Throwable failure) {
                result.completeExceptionally(failure);
            }
        });
        return result;
    }
}

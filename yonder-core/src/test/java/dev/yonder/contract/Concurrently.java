package dev.yonder.contract;

import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Runs parts of a rank's share of a test on threads of their own, and rethrows what they throw. */
final class Concurrently {
    private Concurrently() {}

    /** Odd threads are virtual. */
    static void run(int threads, IntConsumer body) {
        CompletableFuture.allOf(IntStream.range(0, threads)
                        .mapToObj(index -> start(index % 2 == 1, () -> body.accept(index)))
                        .toArray(CompletableFuture<?>[]::new))
                .join();
    }

    static void virtually(Runnable body) {
        start(true, body).join();
    }

    private static CompletableFuture<Void> start(boolean virtual, Runnable body) {
        Thread.Builder builder =
                virtual ? Thread.ofVirtual() : Thread.ofPlatform().daemon();
        return CompletableFuture.runAsync(body, builder::start);
    }
}

package dev.yonder.internal.protocol.active;

import dev.yonder.internal.channel.Completion;
import dev.yonder.internal.channel.Engine;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The active messages whose handling is deferred until some operation is over. The sender's later messages queue behind
 * such a message, while other senders' messages pass it. Only the handler thread changes this class. It changes the map
 * under the engine lock, so that other threads can read it.
 */
final class HeldMessages {
    private final Engine engine;
    private final Consumer<Delivery> handle;
    private final Consumer<Delivery> settle;
    private final Runnable wake;
    private final Map<Integer, SenderQueue> queues = new HashMap<>();
    private final Queue<SenderQueue> ready = new ConcurrentLinkedQueue<>();

    /** {@code handle} is called with no lock held. {@code settle} and {@code wake} are called under the engine lock. */
    HeldMessages(Engine engine, Consumer<Delivery> handle, Consumer<Delivery> settle, Runnable wake) {
        this.engine = engine;
        this.handle = handle;
        this.settle = settle;
        this.wake = wake;
    }

    /** Queues a message if an earlier one from its sender is held, and tells whether it did. */
    boolean keepsBehind(Delivery delivery) {
        SenderQueue queue = queues.isEmpty() ? null : queues.get(delivery.peer.rank());
        return queue != null && queue.deliveries.add(delivery);
    }

    /** Starts a sender's queue with a message that has just been deferred. */
    void begin(Delivery delivery, Completion<?> until) {
        SenderQueue queue = new SenderQueue(delivery.peer.rank(), until);
        queue.deliveries.add(delivery);
        engine.run(() -> queues.put(queue.sender, queue));
        pause(queue, until);
    }

    private void pause(SenderQueue queue, Completion<?> until) {
        engine.run(() -> {
            queue.until = until;
            until.whenOver(() -> {
                ready.add(queue);
                wake.run();
            });
        });
    }

    boolean anyReady() {
        return !ready.isEmpty();
    }

    /** Handles the queues whose wait is over, each until it is empty or held again. */
    void resume() {
        for (int count = ready.size(); count > 0; count--) {
            resume(Objects.requireNonNull(ready.poll()));
        }
    }

    private void resume(SenderQueue queue) {
        while (!queue.deliveries.isEmpty()) {
            Delivery delivery = queue.deliveries.getFirst();
            handle.accept(delivery);
            if (delivery.hold != null) {
                pause(queue, delivery.hold.until());
                return;
            }
            queue.deliveries.removeFirst();
            engine.run(() -> settle.accept(delivery));
        }
        engine.run(() -> queues.remove(queue.sender));
    }

    /**
     * The operation that a held message from one of these senders waits for, or null if none is held. Under the engine
     * lock.
     */
    @Nullable
    Completion<?> awaited(IntPredicate senders) {
        for (SenderQueue queue : queues.values()) {
            if (senders.test(queue.sender)) {
                return queue.until;
            }
        }
        return null;
    }

    /** What a message waits for, and the rest of its handling if that has begun. */
    record Hold(Completion<?> until, HandlerEndpoint.@Nullable Body rest) {}

    private static final class SenderQueue {
        final int sender;
        final ArrayDeque<Delivery> deliveries = new ArrayDeque<>();
        Completion<?> until;

        SenderQueue(int sender, Completion<?> until) {
            this.sender = sender;
            this.until = until;
        }
    }
}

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
    private final Map<Integer, Line> lines = new HashMap<>();
    private final Queue<Line> ready = new ConcurrentLinkedQueue<>();

    /** {@code handle} is called with no lock held. {@code settle} and {@code wake} are called under the engine lock. */
    HeldMessages(Engine engine, Consumer<Delivery> handle, Consumer<Delivery> settle, Runnable wake) {
        this.engine = engine;
        this.handle = handle;
        this.settle = settle;
        this.wake = wake;
    }

    /** Queues a message if an earlier one from its sender is held, and tells whether it did. */
    boolean keepsBehind(Delivery delivery) {
        Line line = lines.isEmpty() ? null : lines.get(delivery.peer.rank());
        return line != null && line.deliveries.add(delivery);
    }

    /** Starts a sender's queue with a message that has just been deferred. */
    void begin(Delivery delivery, Completion<?> until) {
        Line line = new Line(delivery.peer.rank(), until);
        line.deliveries.add(delivery);
        engine.run(() -> lines.put(line.sender, line));
        pause(line, until);
    }

    private void pause(Line line, Completion<?> until) {
        engine.run(() -> {
            line.until = until;
            until.whenOver(() -> {
                ready.add(line);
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

    private void resume(Line line) {
        while (!line.deliveries.isEmpty()) {
            Delivery delivery = line.deliveries.getFirst();
            handle.accept(delivery);
            if (delivery.hold != null) {
                pause(line, delivery.hold.until());
                return;
            }
            line.deliveries.removeFirst();
            engine.run(() -> settle.accept(delivery));
        }
        engine.run(() -> lines.remove(line.sender));
    }

    /**
     * The operation that a held message from one of these senders waits for, or null if none is held. Under the engine
     * lock.
     */
    @Nullable
    Completion<?> awaited(IntPredicate senders) {
        for (Line line : lines.values()) {
            if (senders.test(line.sender)) {
                return line.until;
            }
        }
        return null;
    }

    /** What a message waits for, and the rest of its handling if that has begun. */
    record Hold(Completion<?> until, HandlerEndpoint.@Nullable Body rest) {}

    private static final class Line {
        final int sender;
        final ArrayDeque<Delivery> deliveries = new ArrayDeque<>();
        Completion<?> until;

        Line(int sender, Completion<?> until) {
            this.sender = sender;
            this.until = until;
        }
    }
}

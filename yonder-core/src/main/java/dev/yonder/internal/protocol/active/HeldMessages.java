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
 * The active messages that wait for something before their handler can run, each with its sender's later messages in line
 * behind it. Other senders' messages pass them. Only the handler thread changes this, and it changes the map under the
 * engine lock, so that others can look.
 */
final class HeldMessages {
    private final Engine engine;
    private final Consumer<Delivery> handle;
    private final Consumer<Delivery> settle;
    private final Runnable wake;
    private final Map<Integer, Line> lines = new HashMap<>();
    private final Queue<Line> ready = new ConcurrentLinkedQueue<>();

    /** Deliveries are handled with no lock, and settled under it; so is the handler thread woken. */
    HeldMessages(Engine engine, Consumer<Delivery> handle, Consumer<Delivery> settle, Runnable wake) {
        this.engine = engine;
        this.handle = handle;
        this.settle = settle;
        this.wake = wake;
    }

    /** Puts a message in line if an earlier one of its sender is held, and tells whether it did. */
    boolean keepsBehind(Delivery delivery) {
        Line line = lines.isEmpty() ? null : lines.get(delivery.peer.rank());
        return line != null && line.deliveries.add(delivery);
    }

    /** Starts a line with a message that has just asked to be held. */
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

    /** Handles the lines whose wait is over, each until it is empty or held again. */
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

    /** What a held message of one of some senders waits for, or null if none is held. Under the engine lock. */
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

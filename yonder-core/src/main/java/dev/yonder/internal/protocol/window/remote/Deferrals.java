package dev.yonder.internal.protocol.window.remote;

import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.Frame;
import dev.yonder.internal.channel.FrameTable;
import dev.yonder.internal.channel.Peer;
import dev.yonder.internal.channel.Traffic;
import dev.yonder.internal.channel.TrafficGate;
import dev.yonder.internal.memory.BufferPool.Buffer;
import dev.yonder.internal.memory.atomic.StripeBusyException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the engine from waiting for a stripe, whose holder may be paused. The frame that needs it waits in a {@link
 * DeferredLine}, with the later frames of its origin's lane to that window, and all else goes on. One-sided traffic has no
 * credits, so a long line has its origin HOLD that traffic until the line has gone. Guarded by the engine lock.
 */
public final class Deferrals implements FrameTable.Handler {
    private final Engine engine;
    private final Map<Source, DeferredQueue> queues = new HashMap<>();

    /** The targets that have asked this rank to hold. */
    private final Map<Source, TrafficGate> gates = new HashMap<>();

    /** A peer's lane, and the key of a window. */
    record Source(Peer peer, long window) {}

    public Deferrals(Engine engine) {
        this.engine = engine;
        engine.frames().register(Wire.HOLD, this);
    }

    /** Takes a HOLD. */
    @Override
    public void handle(Frame frame) {
        Source target = new Source(frame.peer(), frame.word(0));
        TrafficGate earlier = frame.word(1) != 0
                ? gates.put(target, new TrafficGate(frame.peer(), Traffic.ONE_SIDED))
                : gates.remove(target);
        if (earlier != null) {
            earlier.open();
        }
    }

    /** Whether what a peer sends to a window now must wait. */
    boolean hasQueue(Peer peer, long window) {
        return queueOf(peer, window) != null;
    }

    private @Nullable DeferredQueue queueOf(Peer peer, long window) {
        return queues.isEmpty() ? null : queues.get(new Source(peer, window));
    }

    /** Runs a step now or in its turn. If it throws for a busy stripe it is run again, and must go on where it stopped. */
    void inOrder(Peer peer, long window, long bytes, Runnable step) {
        DeferredQueue queue = queueOf(peer, window);
        try {
            if (queue == null) {
                step.run();
                return;
            }
        } catch (StripeBusyException busy) {
            queue = open(peer, window, busy);
        }
        queue.add(step, bytes, null);
    }

    private DeferredQueue open(Peer peer, long window, StripeBusyException busy) {
        Source source = new Source(peer, window);
        DeferredQueue queue = new DeferredQueue(engine, source, () -> queues.remove(source));
        queue.start(busy);
        queues.put(source, queue);
        return queue;
    }

    /** The handler of a frame that takes effect in its origin's order. Word 0 is the window's key. */
    public abstract static class InOrder implements FrameTable.Handler {
        private final Deferrals deferrals;

        protected InOrder(Deferrals deferrals) {
            this.deferrals = deferrals;
        }

        /** Like the step of {@link #inOrder}. */
        protected abstract void apply(Frame frame);

        @Override
        public final void handle(Frame frame) {
            DeferredQueue queue = deferrals.queueOf(frame.peer(), frame.word(0));
            try {
                if (queue == null) {
                    apply(frame);
                    return;
                }
            } catch (StripeBusyException busy) {
                queue = deferrals.open(frame.peer(), frame.word(0), busy);
            }
            Buffer buffer = deferrals.engine.pool().take(frame.bytes());
            Frame kept = frame.copyTo(buffer);
            queue.add(() -> apply(kept), buffer.capacity(), buffer);
        }
    }
}

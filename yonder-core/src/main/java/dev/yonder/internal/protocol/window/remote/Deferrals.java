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
 * Keeps the engine from waiting for a stripe, since the holder may be paused. The frame that needs the stripe goes into
 * a {@link DeferredQueue}, and so do later frames from the same lane to the same window. All other traffic continues.
 * One-sided traffic has no credits, so a long queue sends HOLD to make the origin pause until the queue has drained.
 * Guarded by the engine lock.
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

    /** Handles a HOLD frame, which pauses or resumes this rank's one-sided traffic to the sender. */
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

    /**
     * Runs a step now, or queues it behind deferred frames. A step that throws for a busy stripe is run again later,
     * and must resume where it stopped.
     */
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

        /** Applies the frame. After a busy stripe it is called again, and must resume where it stopped. */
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

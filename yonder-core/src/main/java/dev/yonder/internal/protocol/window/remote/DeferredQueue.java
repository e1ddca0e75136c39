package dev.yonder.internal.protocol.window.remote;

import dev.yonder.error.YonderException;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.memory.BufferPool.Buffer;
import dev.yonder.internal.memory.atomic.StripeBusyException;
import dev.yonder.internal.protocol.window.remote.Deferrals.Source;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * The frames of one origin's lane to one window that wait behind a busy stripe. A thread of its own waits for the stripe, with no
 * lock, and then applies them. Guarded by the engine lock.
 */
final class DeferredQueue {
    /** Above this size the origin is told to pause, so only the frames already in flight can still arrive. */
    private static final long MOST_BYTES = 1 << 20;

    private static final long STEP_BYTES = 128;
    private static final int STEPS_PER_LOCK_HOLD = 64;

    private final Engine engine;
    private final Source source;
    private final Runnable whenGone;
    private final ArrayDeque<Step> steps = new ArrayDeque<>();
    private long bytes;
    private boolean holding;

    private record Step(
            Runnable action, long bytes, @Nullable Buffer buffer) {}

    DeferredQueue(Engine engine, Source source, Runnable whenGone) {
        this.engine = engine;
        this.source = source;
        this.whenGone = whenGone;
    }

    /**
     * Starts a platform thread, since the program may keep all carriers of virtual threads busy. It is not a service
     * thread, because applying a frame may complete other threads' waits.
     */
    void start(StripeBusyException first) {
        engine.threads()
                .add(Thread.ofPlatform()
                        .daemon()
                        .name("yonder-deferred-" + engine.rank())
                        .unstarted(() -> run(first)))
                .start();
    }

    /** Adds a step. Its buffer goes back to the pool when it is done. */
    void add(Runnable action, long keptBytes, @Nullable Buffer buffer) {
        steps.addLast(new Step(action, keptBytes + STEP_BYTES, buffer));
        bytes += keptBytes + STEP_BYTES;
        if (bytes > MOST_BYTES && !holding) {
            hold(true);
        }
    }

    private void hold(boolean held) {
        holding = held;
        if (!engine.isFinishing()) {
            source.peer().post(Wire.HOLD, source.window(), held ? 1 : 0);
            source.peer().push();
        }
    }

    private void run(StripeBusyException first) {
        awaitStripe(first);
        for (boolean more = true; more; ) {
            try {
                more = engine.locked(this::applySome);
            } catch (StripeBusyException busy) {
                awaitStripe(busy);
            } catch (RuntimeException | Error e) {
                engine.fail(e);
                return;
            }
        }
    }

    private static void awaitStripe(StripeBusyException busy) {
        try {
            busy.awaitStripe();
        } catch (YonderException | IllegalStateException holderOrWindowIsGone) {
            // The step will hit the same failure when it is retried, and report it to its origin.
            Thread.interrupted();
        }
    }

    /** Tells whether steps are left. */
    private boolean applySome() {
        if (!engine.isRunning()) {
            return false;
        }
        for (int i = 0; i < STEPS_PER_LOCK_HOLD && !steps.isEmpty(); i++) {
            Step step = steps.getFirst();
            if (!source.peer().isDead() && !engine.isFinishing()) {
                step.action.run();
            }
            bytes -= steps.removeFirst().bytes;
            if (step.buffer != null) {
                engine.pool().giveBack(step.buffer);
            }
        }
        if (steps.isEmpty()) {
            whenGone.run();
            if (holding) {
                hold(false);
            }
        }
        source.peer().push();
        return !steps.isEmpty();
    }
}

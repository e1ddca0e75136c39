package dev.yonder.internal.protocol.gpu;

import dev.yonder.error.YonderException;
import dev.yonder.internal.channel.Completion;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.platform.Threads;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An operation whose GPU steps run on virtual threads. It holds no thread while it waits for a peer's program. Its
 * outcome can be <em>settled</em> at any time, but it completes only when its last step has ended, since that step may
 * be copying the user's buffer. Methods are called under the engine lock unless they say otherwise.
 *
 * @param <T> the result, or {@code @Nullable Void}
 */
abstract class StagedOperation<T extends @Nullable Object> extends Completion<T> {
    final Engine engine;

    private final Set<Thread> threads = new HashSet<>();
    private boolean settled;
    private @Nullable RuntimeException outcome;

    StagedOperation(Engine engine) {
        this.engine = engine;
    }

    /** Starts a step, which runs with no lock. If it throws, that settles the operation. */
    final void fork(Runnable step) {
        start(step, false);
    }

    /** Starts a step whose end settles the operation. */
    final void forkLast(Runnable step) {
        start(step, true);
    }

    private void start(Runnable step, boolean last) {
        if (!settled) {
            threads.add(Thread.ofVirtual().name("yonder-gpu-" + engine.rank()).start(() -> run(step, last)));
        }
    }

    private void run(Runnable step, boolean last) {
        RuntimeException thrown = null;
        try {
            step.run();
        } catch (RuntimeException | Error e) {
            thrown = unchecked(e);
        }
        engine.lock();
        try {
            threads.remove(Thread.currentThread());
            if (last || thrown != null) {
                settle(thrown);
            }
            endIfIdle();
        } finally {
            engine.unlock();
        }
    }

    static RuntimeException unchecked(Throwable thrown) {
        return thrown instanceof RuntimeException failure
                ? failure
                : new YonderException("a transfer of a GPU buffer threw " + thrown, thrown);
    }

    /** Fixes the outcome, unless that has been done. A failure ends the steps' waits. */
    final void settle(@Nullable RuntimeException failure) {
        if (settled) {
            return;
        }
        settled = true;
        outcome = failure;
        if (failure != null) {
            threads.forEach(Thread::interrupt);
        }
        settled(failure);
        endIfIdle();
    }

    /** Called once, when the outcome is settled. */
    void settled(@Nullable RuntimeException failure) {}

    /** The failure to tell a peer: the one that settled the operation, or else what a step has just thrown. */
    final RuntimeException reason(Throwable thrown) {
        return outcome != null ? outcome : unchecked(thrown);
    }

    final boolean hasSteps() {
        return !threads.isEmpty();
    }

    private void endIfIdle() {
        if (settled && threads.isEmpty()) {
            end(outcome);
        }
    }

    /** Ends the operation of a blocking call that is about to throw. With no lock; the buffer is free afterwards. */
    final void abandon(Throwable cause) {
        engine.locked(() -> {
                    settle(unchecked(cause));
                    return List.copyOf(threads);
                })
                .forEach(Threads::join);
    }

    /** An operation with no result. */
    abstract static class Plain extends StagedOperation<@Nullable Void> {
        Plain(Engine engine) {
            super(engine);
        }

        @Override
        public final @Nullable Void result() {
            return null;
        }
    }
}

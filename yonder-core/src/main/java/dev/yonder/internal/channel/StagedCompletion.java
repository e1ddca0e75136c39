package dev.yonder.internal.channel;

import org.jspecify.annotations.Nullable;

/**
 * An operation that stands for others, one after another. While it waits for one, it is described and cancelled as that one is.
 *
 * @param <T> the result, or {@code @Nullable Void}
 */
public abstract class StagedCompletion<T extends @Nullable Object> extends Completion<T> {
    private Completion<?> stage;

    protected StagedCompletion(Completion<?> first) {
        this.stage = first;
    }

    /** Runs an action once a stage has succeeded, and fails if that does. Under the engine lock. */
    protected final void after(Completion<?> next, Runnable action) {
        stage = next;
        next.whenOver(() -> {
            if (next.failure() == null) {
                action.run();
            } else {
                end(next.failure());
            }
        });
    }

    @Override
    public final boolean cancel() {
        return !stage.isOver() && stage.cancel();
    }

    @Override
    public final String describe() {
        return stage.describe();
    }

    @Override
    public final int awaitedRank() {
        return stage.awaitedRank();
    }

    @Override
    public final Need need() {
        return stage.isOver() ? Need.TRANSFER : stage.need();
    }

    @Override
    public final int teamContext() {
        return stage.teamContext();
    }

    @Override
    public final void beforeSleep() {
        stage.beforeSleep();
    }
}

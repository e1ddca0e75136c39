package dev.yonder.internal.channel;

import org.jspecify.annotations.Nullable;

/**
 * An operation that consists of several others in sequence. Describing or cancelling it acts on the current stage.
 *
 * @param <T> the result, or {@code @Nullable Void}
 */
public abstract class StagedCompletion<T extends @Nullable Object> extends Completion<T> {
    private Completion<?> stage;

    protected StagedCompletion(Completion<?> first) {
        this.stage = first;
    }

    /**
     * Makes an operation the current stage, and runs an action once it succeeds. If it fails, so does this. Under the
     * engine lock.
     */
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

package dev.yonder;

import dev.yonder.internal.channel.Completion;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.StagedCompletion;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * An operation followed by local work under the engine lock. The work is split into steps so that the lock can be
 * released between them.
 */
final class ContinuedOperation extends StagedCompletion<@Nullable Void> {
    private final Engine engine;
    private final BooleanSupplier step;

    private ContinuedOperation(Engine engine, Completion<?> operation, BooleanSupplier step) {
        super(operation);
        this.engine = engine;
        this.step = step;
    }

    /** The step tells whether there is more to do. It does not run if the operation fails. */
    static ContinuedOperation start(Engine engine, Completion<?> operation, BooleanSupplier step) {
        ContinuedOperation sequel = new ContinuedOperation(engine, operation, step);
        engine.run(() -> sequel.after(operation, sequel::advance));
        return sequel;
    }

    private void advance() {
        if (step.getAsBoolean()) {
            engine.later(this::advance);
        } else {
            succeed();
        }
    }

    @Override
    public @Nullable Void result() {
        return null;
    }
}

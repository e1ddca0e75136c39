package dev.yonder.internal.protocol.window.remote;

import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.QueuedSend;
import dev.yonder.internal.channel.Waiting;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Waits for an update that the caller cannot safely repeat, such as an accumulate. An interrupt or other exception in
 * the wait has one of three outcomes. If the update has not been sent, it is withdrawn and the call throws. If it
 * completes within a grace period, the call returns normally. Otherwise the member's part is given up, and the call
 * throws. Callers hold no lock.
 */
final class UpdateWaits {
    private final Engine engine;
    private final Consumer<Throwable> onGivingUp;

    /** The last queued write whose caller returned without waiting for it. */
    private volatile @Nullable QueuedSend unawaited;

    UpdateWaits(Engine engine, Consumer<Throwable> onGivingUp) {
        this.engine = engine;
        this.onGivingUp = onGivingUp;
    }

    void await(RemoteOperation<?> update) {
        try {
            engine.waiting().await(update);
        } catch (RuntimeException | Error e) {
            if (engine.locked(update::withdraw)) {
                throw e;
            }
            if (!Waiting.despiteInterrupt(() -> engine.waiting().await(update, Waiting.GRACE_NANOS))
                    && !update.isOver()) {
                onGivingUp.accept(e);
                throw e;
            }
        }
        update.checkSucceeded();
    }

    /**
     * Call this before a write that may be queued as a copy. It stops a thread that stays interrupted from queueing
     * copies without limit.
     */
    void admitWrite() {
        QueuedSend earlier = unawaited;
        if (earlier != null) {
            engine.waiting().await(earlier);
            unawaited = null;
        }
    }

    /**
     * Waits until a queued copy has left. The write takes effect in any case, so an interrupt does not fail the call.
     */
    void awaitWrite(QueuedSend queued) {
        try {
            engine.waiting().await(queued);
        } catch (RuntimeException | Error e) {
            engine.checkRunning();
            unawaited = queued;
            return;
        }
        queued.checkSucceeded();
    }
}

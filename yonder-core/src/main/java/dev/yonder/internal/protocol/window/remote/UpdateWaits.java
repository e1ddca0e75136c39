package dev.yonder.internal.protocol.window.remote;

import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.QueuedSend;
import dev.yonder.internal.channel.Waiting;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * How a call waits for an update of one member's part, which its caller cannot simply repeat. If the wait is cut short, the
 * update has not begun and the call throws; or it ends and the call returns; or else the part is given up. Called with no lock.
 */
final class UpdateWaits {
    private final Engine engine;
    private final Consumer<Throwable> onGivingUp;

    /** The turn of the last write whose caller has returned without it. */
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

    /** Precedes a write that may be queued as a copy, so that a thread which stays interrupted cannot pile them up. */
    void admitWrite() {
        QueuedSend earlier = unawaited;
        if (earlier != null) {
            engine.waiting().await(earlier);
            unawaited = null;
        }
    }

    /** Waits behind such a copy. It will take effect whatever happens, so the call has done its work. */
    void awaitWrite(QueuedSend turn) {
        try {
            engine.waiting().await(turn);
        } catch (RuntimeException | Error e) {
            engine.checkRunning();
            unawaited = turn;
            return;
        }
        turn.checkSucceeded();
    }
}

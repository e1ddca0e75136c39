package dev.yonder.internal.runtime.failure;

import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.FrameTable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Chooses the one rank that prints why a job aborts, under a launcher that would show every rank's reason. Rank 0
 * grants the first request. The other ranks get no reply, and the launcher kills them while they wait.
 */
public final class AbortArbiter {
    private static final int ASK = FrameTable.RUNTIME + 8;
    private static final int GRANT = FrameTable.RUNTIME + 9;

    /** This is longer than launchers take to end a job, so it is reached only if rank 0 cannot answer. */
    private static final long PATIENCE_SECONDS = 5;

    private final Engine engine;
    private final CompletableFuture<Boolean> turn = new CompletableFuture<>();
    private boolean granted;

    public AbortArbiter(Engine engine) {
        this.engine = engine;
        engine.frames().register(ASK, frame -> grant(frame.source()));
        engine.frames().register(GRANT, _ -> turn.complete(true));
    }

    public void awaitTurn() {
        try {
            if (engine.locked(this::ask)) {
                turn.completeOnTimeout(false, PATIENCE_SECONDS, TimeUnit.SECONDS)
                        .join();
            }
        } catch (RuntimeException rankZeroOutOfReach) {
            // A reason shown twice is better than one that is lost.
        }
    }

    private boolean ask() {
        if (!engine.isRunning()) {
            return false;
        }
        engine.peer(0).post(ASK);
        engine.summonProgress();
        return true;
    }

    private void grant(int rank) {
        if (!granted) {
            granted = true;
            engine.peer(rank).post(GRANT);
        }
    }
}

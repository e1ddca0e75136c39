package dev.yonder.internal.runtime;

import dev.yonder.error.YonderException;
import dev.yonder.internal.bootstrap.Bootstrap;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.channel.HandlerThread;
import dev.yonder.internal.protocol.window.sync.Attempts;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;

/** Ends a rank's part in a job in one of three ways: together with all others, alone, or after the job has failed. */
public final class Finalization {
    private final Rank rank;
    private final Engine engine;
    private final Bootstrap bootstrap;
    private final FailurePolicy policy;
    private final CollectiveLeave collectiveLeave;
    private final SoloLeave soloLeave;
    private final AtomicBoolean begun = new AtomicBoolean();
    private final Object closing = new Object();
    private volatile Runnable onClose = () -> {};
    private volatile boolean endsProgram;

    Finalization(Rank rank, FailurePolicy policy) {
        this.rank = rank;
        this.engine = rank.engine();
        this.bootstrap = rank.bootstrap();
        this.policy = policy;
        this.collectiveLeave = new CollectiveLeave(rank);
        this.soloLeave = new SoloLeave(rank);
    }

    /** Makes later calls do nothing, since the rank has stopped. */
    void disable() {
        begun.set(true);
    }

    /**
     * Whether a rank died before all ranks had begun to leave. Valid once this rank has left; all ranks that leave
     * agree on it.
     */
    public boolean wasCutShort() {
        return collectiveLeave.wasCutShort();
    }

    /**
     * Says whether leaving together with all others ends a restartable program's job. That holds when the program returns, and when it
     * closes the job itself, as after an admission.
     */
    public void leavingEndsProgram(boolean ends) {
        endsProgram = ends;
    }

    void leave(boolean alone) {
        HandlerThread.refuse("leaving the job");
        if (!begun.compareAndSet(false, true)) {
            return;
        }
        // An interrupt from before the call is set aside, or it would break off the leaving and the peers would see a
        // death.
        boolean interrupted = Thread.interrupted();
        try {
            Attempts openWindows = rank.windows().leave();
            if (alone) {
                soloLeave.depart();
            } else {
                collectiveLeave.run();
            }
            if (endsProgram && !alone && !wasCutShort()) {
                bootstrap.noteReturned();
            }
            rank.stop(true);
            Arrays.stream(engine.roster().dead()).forEach(bootstrap::forget);
            try (var _ = engine.warnings().whenLong(() -> "the launcher or the rendezvous to let it leave")) {
                if (alone) {
                    bootstrap.quit();
                } else {
                    bootstrap.close();
                    rank.joinedJobs().keepListeningAfter(rank);
                }
            }
            openWindows.throwFirstFailure();
        } catch (RuntimeException e) {
            rank.workers().collectFailure();
            Throwable failure = engine.failure();
            if (failure == null) {
                throw e;
            } else if (!policy.sparesProcess() && !rank.isEvicted()) {
                policy.beforeEnd(failure);
                throw e;
            }
            leaveFailedJob();
        } finally {
            rank.stop(false);
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /**
     * Leaves a job that has failed. No data can be saved, but the peers must learn the cause before they see this
     * rank's connections close.
     */
    private void leaveFailedJob() {
        boolean knownToAll = rank.makeFailureKnown();
        rank.stop(false);
        try {
            if (knownToAll) {
                bootstrap.quit();
            }
        } catch (YonderException launcherLost) {
            // The loss of the launcher may be the very failure, and then there is nobody to tell.
        } finally {
            bootstrap.abandon();
        }
    }

    /**
     * Leaves for a process that lives on. If leaving fails, the other ranks are told, since no process exit will tell
     * them.
     */
    void close(boolean alone) {
        HandlerThread.refuse("leaving the job");
        try {
            // A failure listener may be closing the job at the same time, and neither caller may return before
            // everything is freed.
            synchronized (closing) {
                leave(alone);
            }
        } catch (RuntimeException e) {
            bootstrap.abandon();
            throw e;
        } finally {
            onClose.run();
        }
    }

    public void onClose(Runnable action) {
        onClose = action;
    }
}

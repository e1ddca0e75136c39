package dev.yonder.internal.runtime;

import dev.yonder.error.YonderException;
import dev.yonder.internal.bootstrap.common.AbortHandler;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.runtime.failure.AbortedException;
import dev.yonder.internal.runtime.failure.ReportedFailure;
import org.jspecify.annotations.Nullable;

/**
 * The policy of a guest: a rank that {@code Job.join} started inside a service. A failure is logged and sent to the
 * peers, and the process goes on.
 */
public final class GuestPolicy implements FailurePolicy, AbortHandler.Listener {
    private final AbortHandler abortHandler = AbortHandler.ofGuest(this);
    private @Nullable Rank rank;

    /** A failure that the bootstrap reported before the rank was attached. */
    private @Nullable Throwable early;

    public AbortHandler abortHandler() {
        return abortHandler;
    }

    @Override
    public boolean sparesProcess() {
        return true;
    }

    @Override
    public FailurePolicy forAdmittedJob() {
        return new GuestPolicy();
    }

    @Override
    public void attach(Rank wired) {
        Throwable reported;
        synchronized (this) {
            rank = wired;
            reported = early;
        }
        if (reported != null) {
            wired.engine().halt(reported);
        }
    }

    @Override
    public void aborted(int origin, int status, String reason) {
        report(new ReportedFailure(origin, status, ReportedFailure.reasonOf(new AbortedException(status, reason))));
    }

    @Override
    public void launcherLost() {
        report(new YonderException("the launcher has gone"));
    }

    private void report(Throwable cause) {
        Rank wired;
        synchronized (this) {
            wired = rank;
            early = early == null ? cause : early;
        }
        if (wired != null) {
            Engine engine = wired.engine();
            engine.run(() -> {
                engine.roster().excuse(ReportedFailure.originOf(cause, engine.rank()));
                engine.fail(cause);
            });
        }
    }

    /**
     * Reports on another thread, since the caller may be in the middle of writing a frame, and a logger runs the
     * service's code.
     */
    @Override
    public synchronized void failed(Throwable cause) {
        Rank wired = rank;
        if (wired != null) {
            wired.engine().threads().start("yonder-failing-" + wired.engine().rank(), () -> makeKnown(wired, cause));
        }
    }

    private static void makeKnown(Rank rank, Throwable cause) {
        rank.makeFailureKnown();
        System.getLogger("dev.yonder")
                .log(
                        System.Logger.Level.ERROR,
                        "the job has failed on rank " + rank.engine().rank(),
                        cause);
    }

    /**
     * Waits for the background threads of a stopped rank. One may still be logging the failure, and the process may
     * exit next.
     */
    public void awaitThreads() {
        Rank wired;
        synchronized (this) {
            wired = rank;
        }
        abortHandler.threads().awaitEnd();
        if (wired != null) {
            wired.engine().threads().awaitEnd();
        }
    }
}

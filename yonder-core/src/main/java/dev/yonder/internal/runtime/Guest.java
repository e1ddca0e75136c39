package dev.yonder.internal.runtime;

import dev.yonder.error.YonderException;
import dev.yonder.internal.bootstrap.common.Ending;
import dev.yonder.internal.channel.Threads;
import org.jspecify.annotations.Nullable;

/** The policy of a rank that lives in a service's process: a failure is logged and made known, and the process goes on. */
final class Guest implements FailurePolicy, Ending.Listener {
    private @Nullable Rank rank;

    /** What the bootstrap reported before there was a rank to fail. */
    private @Nullable Throwable early;

    private @Nullable Thread messenger;

    @Override
    public boolean sparesProcess() {
        return true;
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
        report(new ReportedFailure(origin, ReportedFailure.reasonOf(new AbortedException(status, reason))));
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
            wired.engine().fail(cause);
        }
    }

    /** The caller may be in the middle of a write, and a logger is the service's code, so another thread does the work. */
    @Override
    public synchronized void failed(Throwable cause) {
        Rank wired = rank;
        if (wired != null) {
            messenger = Thread.ofPlatform()
                    .daemon()
                    .name("yonder-failing-" + wired.engine().rank())
                    .start(() -> makeKnown(wired, cause));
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

    /** Waits until a failure is in the log, since the process may end as soon as the rank has closed. */
    void awaitLogged() {
        Thread running;
        synchronized (this) {
            running = messenger;
        }
        if (running != null) {
            Threads.join(running);
        }
    }
}

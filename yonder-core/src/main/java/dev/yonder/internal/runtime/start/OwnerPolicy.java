package dev.yonder.internal.runtime.start;

import dev.yonder.internal.runtime.FailurePolicy;

/** The policy of a rank that a launcher or a rendezvous has started as a process: a failure ends the process. */
class OwnerPolicy implements FailurePolicy {
    private final JobAborter aborter;
    private final boolean restarts;

    OwnerPolicy(JobAborter aborter, boolean restarts) {
        this.aborter = aborter;
        this.restarts = restarts;
    }

    @Override
    public void failed(Throwable cause) {
        if (endsProcess(cause)) {
            aborter.abort(cause, null);
        }
    }

    @Override
    public void beforeEnd(Throwable cause) {
        if (endsProcess(cause)) {
            aborter.tellAdmittedJobs(cause);
        }
    }

    /** After a loss the engine has halted, so the program's next call throws, and it starts over. */
    private boolean endsProcess(Throwable cause) {
        return !restarts || !Restarts.isLoss(cause);
    }

    @Override
    public FailurePolicy forAdmittedJob() {
        return new Admitted(aborter, restarts);
    }

    /** The last words are said on a thread of their own, since they need the engine that has failed to make progress. */
    private static final class Admitted extends OwnerPolicy {
        Admitted(JobAborter aborter, boolean restarts) {
            super(aborter, restarts);
        }

        @Override
        public void failed(Throwable cause) {
            try {
                // No daemon, so that the process cannot end as a success meanwhile.
                Thread.ofPlatform().daemon(false).name("yonder-failing").start(() -> super.failed(cause));
            } catch (OutOfMemoryError noThread) {
                super.failed(cause);
            }
        }
    }
}

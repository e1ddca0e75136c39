package dev.yonder.internal.runtime;

/** The policy of a rank that a launcher or a rendezvous has started as a process: a failure ends the process. */
class Owner implements FailurePolicy {
    private final LastWords lastWords;
    private final boolean restarts;

    Owner(LastWords lastWords, boolean restarts) {
        this.lastWords = lastWords;
        this.restarts = restarts;
    }

    @Override
    public void failed(Throwable cause) {
        if (endsProcess(cause)) {
            lastWords.abort(cause, null);
        }
    }

    @Override
    public void beforeEnd(Throwable cause) {
        if (endsProcess(cause)) {
            lastWords.tellAdmittedJobs(cause);
        }
    }

    /** After a loss the engine has halted, so the program's next call throws, and it starts over. */
    private boolean endsProcess(Throwable cause) {
        return !restarts || !Restarts.isLoss(cause);
    }

    @Override
    public FailurePolicy forAdmittedJob() {
        return new Admitted(lastWords, restarts);
    }

    /** The last words are said on a thread of their own, since they need the engine that has failed to make progress. */
    private static final class Admitted extends Owner {
        Admitted(LastWords lastWords, boolean restarts) {
            super(lastWords, restarts);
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

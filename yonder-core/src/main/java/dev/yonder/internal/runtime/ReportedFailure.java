package dev.yonder.internal.runtime;

import dev.yonder.error.YonderException;

/** A failure of the job that this rank was told of. */
final class ReportedFailure extends YonderException {
    private static final long serialVersionUID = 1;

    private final int origin;
    private final String reason;

    ReportedFailure(int origin, String reason) {
        super("rank " + origin + " ended the job: " + reason);
        this.origin = origin;
        this.reason = reason;
        // The stack of the thread that read the news would only mislead.
        setStackTrace(new StackTraceElement[0]);
    }

    /** The rank on which a failure began, as a rank that has it sees it. */
    static int originOf(Throwable failure, int ownRank) {
        return failure instanceof ReportedFailure reported ? reported.origin : ownRank;
    }

    /** The text that tells other ranks of a failure. */
    static String reasonOf(Throwable failure) {
        return switch (failure) {
            case ReportedFailure reported -> reported.reason;
            case AbortedException aborted -> String.valueOf(aborted.getMessage());
            default -> failure.toString();
        };
    }

    /** The name of an internal class would tell a user nothing. */
    @Override
    @SuppressWarnings("OverrideThrowableToString")
    public String toString() {
        return String.valueOf(getMessage());
    }
}

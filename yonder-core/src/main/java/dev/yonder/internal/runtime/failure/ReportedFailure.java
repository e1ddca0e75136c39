package dev.yonder.internal.runtime.failure;

import dev.yonder.error.YonderException;

/** A failure of the job that this rank was told of. */
public final class ReportedFailure extends YonderException {
    private static final long serialVersionUID = 1;

    private final int origin;
    private final int status;
    private final String reason;

    public ReportedFailure(int origin, int status, String reason) {
        super("rank " + origin + " ended the job: " + reason);
        this.origin = origin;
        this.status = status;
        this.reason = reason;
        // The stack of the thread that read the news would only mislead.
        setStackTrace(new StackTraceElement[0]);
    }

    /** Returns the rank on which a failure began, which is this rank unless another reported it. */
    public static int originOf(Throwable failure, int ownRank) {
        return failure instanceof ReportedFailure reported ? reported.origin : ownRank;
    }

    /** The exit status of a process that a failure ends. */
    public static int statusOf(Throwable failure) {
        return switch (failure) {
            case ReportedFailure reported -> reported.status;
            case AbortedException aborted -> aborted.status();
            default -> 1;
        };
    }

    /** The text that tells other ranks of a failure. */
    public static String reasonOf(Throwable failure) {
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

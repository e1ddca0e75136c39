package dev.yonder.internal.runtime.failure;

import dev.yonder.error.YonderException;

/** The exception that stands for an abort where the process must not exit. */
public final class AbortedException extends YonderException {
    private static final long serialVersionUID = 1;

    private final int status;

    public AbortedException(int status, String reason) {
        super("the job was aborted with status " + status + ": " + reason);
        this.status = status;
    }

    int status() {
        return status;
    }

    /** The name of an internal class would tell a user nothing. */
    @Override
    @SuppressWarnings("OverrideThrowableToString")
    public String toString() {
        return String.valueOf(getMessage());
    }

    /** Ends a process that is the whole job, as a launcher would. */
    public void exit() {
        System.err.println("yonder: " + getMessage());
        System.exit(status);
    }
}

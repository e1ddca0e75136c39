package dev.yonder.internal.bootstrap.pmi;

import dev.yonder.error.YonderException;

/** The server belongs to a job that is ending, and the next job's will take its place. */
public final class BusyServerException extends YonderException {
    private static final long serialVersionUID = 1;

    BusyServerException(String message) {
        super(message);
    }
}

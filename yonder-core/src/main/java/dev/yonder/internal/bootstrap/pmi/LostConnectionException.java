package dev.yonder.internal.bootstrap.pmi;

import dev.yonder.error.YonderException;
import org.jspecify.annotations.Nullable;

/** The connection to the server ended while a request was pending. */
final class LostConnectionException extends YonderException {
    private static final long serialVersionUID = 1;

    LostConnectionException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}

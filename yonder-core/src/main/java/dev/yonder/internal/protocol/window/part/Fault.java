package dev.yonder.internal.protocol.window.part;

import dev.yonder.error.LimitExceededException;
import dev.yonder.error.PeerFailedException;
import dev.yonder.error.YonderException;
import java.util.Objects;

/**
 * An exception as it travels to another rank.
 *
 * @param kind the job rank of a lost peer, or one of the negative constants
 */
public record Fault(long kind, String text) {
    private static final long OTHER = -1;
    private static final long RANGE = -2;
    private static final long ARGUMENT = -3;
    private static final long STATE = -4;
    private static final long LIMIT = -5;

    public static Fault of(RuntimeException cause) {
        long kind = switch (cause) {
            case PeerFailedException lost -> lost.rank();
            case IndexOutOfBoundsException _ -> RANGE;
            case IllegalArgumentException _ -> ARGUMENT;
            case IllegalStateException _ -> STATE;
            case LimitExceededException _ -> LIMIT;
            default -> OTHER;
        };
        return new Fault(kind, Objects.requireNonNullElseGet(cause.getMessage(), cause::toString));
    }

    /** An exception of the original class, whose message starts with the context. */
    public RuntimeException exception(String context) {
        String message = context + ": " + text;
        if (kind >= 0) {
            return new PeerFailedException((int) kind, message);
        } else if (kind == RANGE) {
            return new IndexOutOfBoundsException(message);
        } else if (kind == ARGUMENT) {
            return new IllegalArgumentException(message);
        } else if (kind == STATE) {
            return new IllegalStateException(message);
        }
        return kind == LIMIT ? new LimitExceededException(message) : new YonderException(message);
    }
}

package dev.yonder.internal.protocol.rendezvous;

import dev.yonder.error.PeerFailedException;
import dev.yonder.error.YonderException;
import dev.yonder.internal.channel.Frame;

/**
 * Encodes a transfer's exception for the other side: its class as a header word, and its message as the frame's text.
 */
public final class RemoteFailures {
    private static final long BAD_STATE = -1;
    private static final long BAD_ARGUMENT = -2;
    private static final long OTHER = -3;
    private static final long HAS_LEFT = 1L << Integer.SIZE;
    private static final long HAS_CLOSED = HAS_LEFT << 1;

    private RemoteFailures() {}

    /** The header word for a failure. For a lost peer, the word is that peer's rank, and a bit each for whether it left or closed the team. */
    public static long kindOf(RuntimeException failure) {
        return switch (failure) {
            case PeerFailedException lost ->
                lost.rank() | (lost.hasLeft() ? HAS_LEFT : 0) | (lost.hasClosed() ? HAS_CLOSED : 0);
            case IllegalStateException _ -> BAD_STATE;
            case IllegalArgumentException _ -> BAD_ARGUMENT;
            default -> OTHER;
        };
    }

    public static String textOf(RuntimeException failure) {
        return String.valueOf(failure.getMessage());
    }

    public static RuntimeException read(Frame frame, int word) {
        long kind = frame.word(word);
        if (kind >= 0) {
            return (kind & HAS_CLOSED) != 0
                    ? PeerFailedException.ofClosed((int) kind, frame.text())
                    : new PeerFailedException((int) kind, (kind & HAS_LEFT) != 0, frame.text());
        }
        if (kind == BAD_STATE) {
            return new IllegalStateException(frame.text());
        }
        return kind == BAD_ARGUMENT ? new IllegalArgumentException(frame.text()) : new YonderException(frame.text());
    }
}

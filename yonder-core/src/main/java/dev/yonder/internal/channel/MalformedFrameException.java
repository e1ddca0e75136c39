package dev.yonder.internal.channel;

import dev.yonder.error.YonderException;

/** A peer sent bytes that break the frame format or a protocol. */
public final class MalformedFrameException extends YonderException {
    private static final long serialVersionUID = 1;

    MalformedFrameException(String what, int source, String fault) {
        super(what + " from rank " + source + " " + fault);
    }
}

package dev.yonder.internal.channel;

import dev.yonder.error.YonderException;

/** A peer sent bytes that break the frame format or a protocol. */
public final class MalformedFrameException extends YonderException {
    private static final long serialVersionUID = 1;

    MalformedFrameException(int source, long prefix, String fault) {
        super("a frame of type " + Frame.type(prefix) + " from rank " + source + " " + fault);
    }
}

package dev.yonder.internal.transport.stream;

import dev.yonder.internal.transport.Link;
import dev.yonder.internal.transport.Peers;

/** Lets tests of other packages put a link over a stream of their own. */
public final class StreamLinks {
    private StreamLinks() {}

    public static Link over(ByteStream stream, int rank, Peers peers) {
        return new StreamLink(stream, rank, peers);
    }
}

package dev.yonder.internal.transport;

import java.lang.foreign.MemorySegment;

/** An outgoing stream that lies in memory, so that its next bytes can be built where the peer will read them. */
public interface InPlaceWriter {
    /** The native memory of the stream. */
    MemorySegment memory();

    /** Gives the offset of room for so many bytes, or -1. Room that is not committed leaves no trace. */
    long reserve(int bytes);

    /** Sends what was built in the room just reserved. {@link #ring} must follow soon. */
    void commit(int bytes);

    /** Wakes the peer if it sleeps. This waits until what was committed can be seen. */
    void ring();
}

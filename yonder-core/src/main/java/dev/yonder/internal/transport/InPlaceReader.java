package dev.yonder.internal.transport;

import java.lang.foreign.MemorySegment;

/** An incoming stream that lies in memory, so that its next piece can be looked at before it is taken. */
public interface InPlaceReader {
    /** Nothing has come. */
    int NONE = -1;

    /** What has come cannot be taken in place. */
    int LONG = -2;

    /** The native memory of the stream. */
    MemorySegment memory();

    /** The length of the next piece, or {@link #NONE} or {@link #LONG}. Not during a poll. */
    int nextBytes();

    /** Where the piece that {@link #nextBytes} has measured begins. */
    long nextOffset();

    /** Takes that piece, which the receiver then never gets. */
    void skip(int bytes);
}

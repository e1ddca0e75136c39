package dev.yonder.internal.transport;

import java.lang.foreign.MemorySegment;

/** An incoming stream that lies in memory, so that its next piece can be looked at before it is taken. */
public interface InPlaceReader {
    /** The native memory of the stream. */
    MemorySegment memory();

    /** Whether a piece is there. It needs no lock, and is then only a hint. */
    boolean hasNext();

    /** The length of the next piece, or -1 if there is none or it is a long one. Not during a poll. */
    int nextBytes();

    /** Where the piece that {@link #nextBytes} has measured begins. */
    long nextOffset();

    /** Takes that piece, which the receiver then never gets. */
    void skip(int bytes);
}

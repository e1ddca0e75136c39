package dev.yonder.internal.transport;

/**
 * An incoming stream that lies in memory, so that its next piece can be looked at before it is taken. It has the limits of
 * an {@link InPlaceWriter}, and is not for use during a poll.
 */
public interface InPlaceReader {
    /** Nothing has come. */
    int NONE = -1;

    /** What has come cannot be taken in place. */
    int LONG = -2;

    /** Turns to the next piece, which may not have come yet, and gives the address where it begins. */
    long aim();

    /** The length of the piece that was aimed at, or {@link #NONE} or {@link #LONG}. */
    int nextBytes();

    /** Takes that piece, which the receiver then never gets. */
    void skip(int bytes);
}

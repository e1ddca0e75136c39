package dev.yonder.internal.transport;

/**
 * An outgoing stream that lies in memory, so that its next bytes can be built where the peer will read them. It deals in bare
 * addresses, so it needs native access, and must not be used once its transport has closed.
 */
public interface InPlaceWriter {
    long NO_ROOM = 0;

    /** Gives the address of room for so many bytes, or {@link #NO_ROOM}. Room that is not committed leaves no trace. */
    long reserve(int bytes);

    /** Sends what was built in the room just reserved. {@link #ring} must follow soon. */
    void commit(int bytes);

    /** Wakes the peer if it sleeps. This waits until what was committed can be seen. */
    void ring();
}

package dev.yonder.internal.transport;

/**
 * An outgoing stream that lies in memory, so that its next bytes can be built where the peer will read them. It deals in bare
 * addresses, so it needs native access, and must not be used once its transport has closed.
 */
public interface InPlaceWriter {
    long NO_ROOM = 0;

    /** The size of the piece for which room can be reserved ahead. */
    int SMALL_BYTES = 24;

    /** Gives the address of room for so many bytes, or {@link #NO_ROOM}. Room that is not committed leaves no trace. */
    long reserve(int bytes);

    /** Sends what was built in the room just reserved. {@link #ring} must follow soon. */
    void commit(int bytes);

    /** Reserves {@link #SMALL_BYTES}, and does now all that can be done before they are written. */
    long reserveSmall();

    /** Starts to fetch that room from the peer's cache, so that a write which follows soon need not wait for it. */
    void fetchSmall();

    /** Like {@link #commit}, for that room. */
    void commitSmall();

    /** Wakes the peer if it sleeps. This waits until what was committed can be seen. */
    void ring();
}

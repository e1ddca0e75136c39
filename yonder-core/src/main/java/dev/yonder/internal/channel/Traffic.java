package dev.yonder.internal.channel;

/**
 * The kinds of traffic. Frames of one kind arrive in order, and one kind never waits for another's receiver.
 *
 * <p>COLLECTIVE, HANDLER and TAGGED are <em>metered</em>: they are subject to flow control. The receiver may buffer
 * such a frame, and must call {@link Peer#release} when it is done with it. Frames of the other kinds are handled on
 * arrival, and their protocols limit memory by limiting the number of open requests.
 */
public enum Traffic {
    CONTROL(0),
    /** Large payloads. They have their own queue, so that they do not hold up control frames. */
    BULK(1),
    ONE_SIDED(2),
    COLLECTIVE(3),
    HANDLER(4),
    TAGGED(5);

    static final int COUNT = 6;
    static final int FIRST_METERED = 3;

    /** The number on the wire. */
    final int code;

    Traffic(int code) {
        this.code = code;
    }

    boolean metered() {
        return code >= FIRST_METERED;
    }
}

package dev.yonder.internal.channel;

/**
 * The kinds of traffic. Frames of one kind arrive in order, and one kind never waits for another's receiver.
 *
 * <p>A frame of a metered kind may be kept by its receiver, so it needs room there, and the receiver must call {@link
 * Peer#release} for it. Frames of the other kinds are dealt with on arrival; their protocols bound the answers by
 * bounding the open requests.
 */
public enum Traffic {
    CONTROL(0),
    /** Large answers, apart so that they do not hold up control frames. */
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

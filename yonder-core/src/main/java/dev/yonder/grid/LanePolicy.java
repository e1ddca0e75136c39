package dev.yonder.grid;

/** How channels share the lanes between hosts. With one lane, and within a host, the choice has no effect. */
public enum LanePolicy {
    /** Each channel takes a lane by itself, so that the bytes that leave a host are spread evenly. */
    SPREAD,

    /**
     * Channels {@code 2k} and {@code 2k + 1}, which must be opposites, are paired: what goes to a neighbour and what comes back
     * from it use one lane. The pairs are spread.
     */
    PAIRED
}

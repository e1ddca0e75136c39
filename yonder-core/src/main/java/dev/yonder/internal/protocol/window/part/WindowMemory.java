package dev.yonder.internal.protocol.window.part;

/** What a rank has put in a window. */
public interface WindowMemory {
    /** The part that holds a whole range. Throws if there is none, or if it has been revoked. */
    Part find(long offset, long bytes);

    /** What holds all elements of a place. Throws as for a range. */
    default Elements find(Place place) {
        return find(place.start(), place.span());
    }

    /** Starts bringing a place into the cache, if that is cheap. Any offset will do. */
    default void prefetch(long offset) {}

    /** Ends all access. Under the engine lock. */
    void revoke();
}

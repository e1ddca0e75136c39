package dev.yonder.internal.protocol.window.part;

/** One rank's memory in a window: a single {@link Part}, or the {@link Attachments} of a dynamic window. */
public interface WindowMemory {
    /** The part that holds a whole range. Throws if there is none, or if it has been revoked. */
    Part find(long offset, long bytes);

    /** Returns access to all elements of a place. Throws as {@link #find(long, long)} does. */
    default Elements find(Place place) {
        return find(place.start(), place.span());
    }

    /** Prefetches an offset if that is cheap. An invalid offset is ignored. */
    default void prefetch(long offset) {}

    /** Ends all access. Under the engine lock. */
    void revoke();
}

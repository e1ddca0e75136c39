package dev.yonder.collection;

import org.jspecify.annotations.Nullable;

/** What this rank's unsent calls do to one key, taken together. */
final class Change<V> {
    final int owner;

    /** Null for a removal. */
    @Nullable
    V value;

    /** Whether the value takes the place of the owner's, rather than being combined with it. */
    boolean replaces;

    /** The number of values that have been combined into this one. */
    int merges;

    /** What it counts for in the buffer. */
    long bytes;

    Change(int owner) {
        this.owner = owner;
    }
}

package dev.yonder.internal.message;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds what a frame names by number: a team, a window, a handler. Recent hits are found with no allocation. Guarded by the
 * engine lock.
 *
 * @param <T> what is registered
 */
public final class Registry<T> {
    private static final int RECENT = 16;

    private final Map<Long, T> all = new HashMap<>();
    private final long[] recentKeys = new long[RECENT];
    private final @Nullable Object[] recent = new Object[RECENT];

    @SuppressWarnings("unchecked")
    public @Nullable T get(long key) {
        int slot = Long.hashCode(key) & RECENT - 1;
        if (recentKeys[slot] != key || recent[slot] == null) {
            recentKeys[slot] = key;
            recent[slot] = all.get(key);
        }
        return (T) recent[slot];
    }

    public void put(long key, T value) {
        recent[Long.hashCode(key) & RECENT - 1] = null;
        all.put(key, value);
    }

    public @Nullable T remove(long key) {
        recent[Long.hashCode(key) & RECENT - 1] = null;
        return all.remove(key);
    }

    public int size() {
        return all.size();
    }

    /** A copy, so that the caller can add and remove as it goes. */
    public List<T> values() {
        return List.copyOf(all.values());
    }
}

package dev.yonder.internal.channel;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Finds what a frame names by number: a team, a window, a handler, a transfer. It is a hash table with linear probing, so
 * no call allocates unless the table grows. Guarded by the engine lock.
 *
 * @param <T> what is registered
 */
public final class LongMap<T> {
    private static final int FEWEST_SLOTS = 16;

    private long[] keys = new long[FEWEST_SLOTS];
    private @Nullable Object[] values = new Object[FEWEST_SLOTS];
    private int size;

    @SuppressWarnings("unchecked")
    public @Nullable T get(long key) {
        return (T) values[slotOf(key)];
    }

    public void put(long key, T value) {
        if (2 * size >= keys.length) {
            resize(2 * keys.length);
        }
        int slot = slotOf(key);
        size += values[slot] == null ? 1 : 0;
        keys[slot] = key;
        values[slot] = value;
    }

    @SuppressWarnings("unchecked")
    public @Nullable T remove(long key) {
        int gap = slotOf(key);
        T removed = (T) values[gap];
        if (removed == null) {
            return null;
        }
        // Each later entry of the run moves into the gap unless that would put it before its home.
        int mask = keys.length - 1;
        for (int slot = gap + 1 & mask; values[slot] != null; slot = slot + 1 & mask) {
            if ((slot - home(keys[slot]) & mask) >= (slot - gap & mask)) {
                keys[gap] = keys[slot];
                values[gap] = values[slot];
                gap = slot;
            }
        }
        values[gap] = null;
        size--;
        return removed;
    }

    public int size() {
        return size;
    }

    /** A copy in the order of the keys, so that the caller can add and remove as it goes. */
    public List<T> values() {
        long[] used = new long[size];
        for (int slot = 0, count = 0; count < size; slot++) {
            if (values[slot] != null) {
                used[count++] = keys[slot];
            }
        }
        Arrays.sort(used);
        List<T> all = new ArrayList<>(size);
        for (long key : used) {
            all.add(Objects.requireNonNull(get(key)));
        }
        return all;
    }

    /** The key's slot, or the empty one that it would take. */
    private int slotOf(long key) {
        int slot = home(key);
        while (values[slot] != null && keys[slot] != key) {
            slot = slot + 1 & keys.length - 1;
        }
        return slot;
    }

    private int home(long key) {
        return (int) ((key * 0x9E3779B97F4A7C15L) >>> Integer.SIZE) & (keys.length - 1);
    }

    private void resize(int slots) {
        long[] oldKeys = keys;
        @Nullable Object[] oldValues = values;
        long[] newKeys = new long[slots];
        values = new Object[slots];
        keys = newKeys;
        for (int i = 0; i < oldKeys.length; i++) {
            if (oldValues[i] != null) {
                int slot = slotOf(oldKeys[i]);
                keys[slot] = oldKeys[i];
                values[slot] = oldValues[i];
            }
        }
    }
}

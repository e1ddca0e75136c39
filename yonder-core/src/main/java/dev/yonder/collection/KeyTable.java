package dev.yonder.collection;

import dev.yonder.data.Encoder;
import java.util.Arrays;

/**
 * Numbers encoded keys from 0, in the order in which they are added. It is a hash table with linear probing in a few flat arrays,
 * because a look-up in a table of objects spends its time on cache misses. Not thread-safe.
 */
final class KeyTable {
    /** A key's hash above its number plus 1, or 0 if free. At most half are used. */
    private long[] slots = new long[16];

    /** Key n has the bytes from {@code starts[n]} to {@code starts[n + 1]}. */
    private int[] starts = new int[slots.length / 2 + 1];

    private int[] hashes = new int[slots.length / 2];
    private final Encoder bytes = new Encoder();
    private int size;

    static int shorten(long hash) {
        return (int) (hash >>> Integer.SIZE);
    }

    int size() {
        return size;
    }

    int hash(int number) {
        return hashes[number];
    }

    /** Gives -1 for a key that has not been added. */
    int find(Encoder key) {
        int hash = shorten(key.hash());
        int mask = slots.length - 1;
        for (int at = hash & mask; slots[at] != 0; at = (at + 1) & mask) {
            int number = (int) slots[at] - 1;
            if (shorten(slots[at]) == hash
                    && Arrays.equals(bytes.array(), starts[number], starts[number + 1], key.array(), 0, key.size())) {
                return number;
            }
        }
        return -1;
    }

    int add(Encoder key) {
        if (size == hashes.length) {
            grow();
        }
        bytes.writeBytes(key.array(), 0, key.size());
        starts[size + 1] = bytes.size();
        hashes[size] = shorten(key.hash());
        enter(size);
        return size++;
    }

    void write(int number, Encoder out) {
        out.writeBytes(bytes.array(), starts[number], starts[number + 1] - starts[number]);
    }

    private void grow() {
        starts = Arrays.copyOf(starts, 2 * size + 1);
        int[] moreHashes = Arrays.copyOf(hashes, 2 * size);
        slots = new long[4 * size];
        hashes = moreHashes;
        for (int number = 0; number < size; number++) {
            enter(number);
        }
    }

    private void enter(int number) {
        int mask = slots.length - 1;
        int at = hashes[number] & mask;
        while (slots[at] != 0) {
            at = (at + 1) & mask;
        }
        slots[at] = ((long) hashes[number] << Integer.SIZE) | (number + 1);
    }
}

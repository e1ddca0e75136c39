package dev.yonder.collection;

import dev.yonder.data.Encoder;
import java.util.Arrays;

/**
 * A hash table of encoded keys with linear probing. A look-up spends its time on cache misses, so a slot holds all that a
 * change to a short key needs. Keys are also numbered from 0, in the order in which they are added. Not thread-safe.
 *
 * <pre>
 * word 0      the key's hash (32 bits), its number plus 1 (30), and a mark of the caller's (2); or 0 if the slot is free
 * words 1, 2  the key's first 16 bytes, padded with zeros
 * word 3      a word of the caller's
 * </pre>
 */
final class KeyTable {
    static final int NOT_FOUND = -1;

    private static final int SLOT_WORDS = 4;
    private static final int INLINE_BYTES = 2 * Long.BYTES;
    private static final int MARK_BITS = 2;
    private static final int MARK_MASK = (1 << MARK_BITS) - 1;

    private long[] slots = new long[16 * SLOT_WORDS];

    /** Key n has the bytes from {@code starts[n]} to {@code starts[n + 1]}. */
    private int[] starts = new int[capacity() + 1];

    private final Encoder bytes = new Encoder();
    private int size;

    static int shorten(long hash) {
        return (int) (hash >>> Integer.SIZE);
    }

    int size() {
        return size;
    }

    /** At most 3 of 4 slots are used. Frequent keys tend to come first, and so lie where their probes begin. */
    private int capacity() {
        return slots.length / SLOT_WORDS / 4 * 3;
    }

    /** Gives a key's slot, which holds until the next {@link #add}. */
    int find(Encoder key) {
        int hash = shorten(key.hash());
        long first = key.paddedWord(0);
        long second = key.paddedWord(Long.BYTES);
        for (int slot = home(hash); slots[slot] != 0; slot = next(slot)) {
            if (hash(slot) == hash && slots[slot + 1] == first && slots[slot + 2] == second && hasRestOf(slot, key)) {
                return slot;
            }
        }
        return NOT_FOUND;
    }

    /**
     * Encodings are self-delimiting, so no key is a prefix of another. Two short keys with equal padded words are
     * therefore equal.
     */
    private boolean hasRestOf(int slot, Encoder key) {
        return key.size() <= INLINE_BYTES
                || Arrays.equals(
                        bytes.array(), starts[number(slot)], starts[number(slot) + 1], key.array(), 0, key.size());
    }

    /** Adds a key that is not there, and gives its slot. */
    int add(Encoder key) {
        if (size == capacity()) {
            grow();
        }
        bytes.writeBytes(key.array(), 0, key.size());
        starts[++size] = bytes.size();
        int hash = shorten(key.hash());
        int slot = freeSlot(hash);
        slots[slot] = ((long) hash << Integer.SIZE) | Integer.toUnsignedLong(size << MARK_BITS);
        slots[slot + 1] = key.paddedWord(0);
        slots[slot + 2] = key.paddedWord(Long.BYTES);
        return slot;
    }

    /** The slots of all keys, in the order of their numbers. */
    int[] slots() {
        int[] used = new int[size];
        for (int slot = 0; slot < slots.length; slot += SLOT_WORDS) {
            if (slots[slot] != 0) {
                used[number(slot)] = slot;
            }
        }
        return used;
    }

    int hash(int slot) {
        return shorten(slots[slot]);
    }

    int number(int slot) {
        return ((int) slots[slot] >>> MARK_BITS) - 1;
    }

    byte mark(int slot) {
        return (byte) (slots[slot] & MARK_MASK);
    }

    void setMark(int slot, byte mark) {
        slots[slot] = (slots[slot] & ~MARK_MASK) | (mark & MARK_MASK);
    }

    long word(int slot) {
        return slots[slot + 3];
    }

    void setWord(int slot, long word) {
        slots[slot + 3] = word;
    }

    void writeKey(int slot, Encoder out) {
        int number = number(slot);
        out.writeBytes(bytes.array(), starts[number], starts[number + 1] - starts[number]);
    }

    private int home(int hash) {
        return (hash * SLOT_WORDS) & (slots.length - 1);
    }

    private int next(int slot) {
        return (slot + SLOT_WORDS) & (slots.length - 1);
    }

    private int freeSlot(int hash) {
        int slot = home(hash);
        while (slots[slot] != 0) {
            slot = next(slot);
        }
        return slot;
    }

    private void grow() {
        long[] old = slots;
        int[] used = slots();
        starts = Arrays.copyOf(starts, 2 * capacity() + 1);
        slots = new long[2 * old.length];
        for (int slot : used) {
            System.arraycopy(old, slot, slots, freeSlot(shorten(old[slot])), SLOT_WORDS);
        }
    }
}

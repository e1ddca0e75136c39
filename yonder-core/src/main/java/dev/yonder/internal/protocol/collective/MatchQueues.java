package dev.yonder.internal.protocol.collective;

import java.util.Arrays;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** One FIFO queue for each sender, kept in a fixed hash table of intrusive lists so that it allocates nothing. */
final class MatchQueues {
    private static final int BUCKETS = 16;

    private final @Nullable UnmatchedTransfer[] heads = new UnmatchedTransfer[BUCKETS];
    private final @Nullable UnmatchedTransfer[] tails = new UnmatchedTransfer[BUCKETS];

    void add(UnmatchedTransfer entry) {
        int bucket = entry.source & BUCKETS - 1;
        UnmatchedTransfer tail = tails[bucket];
        entry.next = null;
        if (tail == null) {
            heads[bucket] = entry;
        } else {
            tail.next = entry;
        }
        tails[bucket] = entry;
    }

    /** Takes a sender's oldest entry. */
    @Nullable
    UnmatchedTransfer take(int source) {
        int bucket = source & BUCKETS - 1;
        UnmatchedTransfer before = null;
        UnmatchedTransfer entry = heads[bucket];
        while (entry != null && entry.source != source) {
            before = entry;
            entry = entry.next;
        }
        if (entry == null) {
            return null;
        }
        if (before == null) {
            heads[bucket] = entry.next;
        } else {
            before.next = entry.next;
        }
        if (entry.next == null) {
            tails[bucket] = before;
        }
        return entry;
    }

    void forEachSource(IntConsumer action) {
        for (UnmatchedTransfer head : heads) {
            for (UnmatchedTransfer entry = head; entry != null; entry = entry.next) {
                action.accept(entry.source);
            }
        }
    }

    void clear() {
        Arrays.fill(heads, null);
        Arrays.fill(tails, null);
    }
}

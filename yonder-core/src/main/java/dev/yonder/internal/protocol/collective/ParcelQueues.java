package dev.yonder.internal.protocol.collective;

import java.util.Arrays;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** A queue of parcels for each sender, in a table of fixed size that links the parcels themselves. */
final class ParcelQueues {
    private static final int BUCKETS = 16;

    private final @Nullable Parcel[] heads = new Parcel[BUCKETS];
    private final @Nullable Parcel[] tails = new Parcel[BUCKETS];

    void add(Parcel parcel) {
        int bucket = parcel.source & BUCKETS - 1;
        Parcel tail = tails[bucket];
        parcel.next = null;
        if (tail == null) {
            heads[bucket] = parcel;
        } else {
            tail.next = parcel;
        }
        tails[bucket] = parcel;
    }

    /** Takes a sender's oldest parcel. */
    @Nullable
    Parcel take(int source) {
        int bucket = source & BUCKETS - 1;
        Parcel before = null;
        Parcel parcel = heads[bucket];
        while (parcel != null && parcel.source != source) {
            before = parcel;
            parcel = parcel.next;
        }
        if (parcel == null) {
            return null;
        }
        if (before == null) {
            heads[bucket] = parcel.next;
        } else {
            before.next = parcel.next;
        }
        if (parcel.next == null) {
            tails[bucket] = before;
        }
        return parcel;
    }

    void forEachSource(IntConsumer action) {
        for (Parcel head : heads) {
            for (Parcel parcel = head; parcel != null; parcel = parcel.next) {
                action.accept(parcel.source);
            }
        }
    }

    void clear() {
        Arrays.fill(heads, null);
        Arrays.fill(tails, null);
    }
}

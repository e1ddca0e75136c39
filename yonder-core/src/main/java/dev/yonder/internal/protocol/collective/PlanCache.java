package dev.yonder.internal.protocol.collective;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The plans of a team's latest calls that took one batch. Steps name places and not memory, so a call of the same kind and size
 * follows them again, whatever its buffers. Most loops thus plan only in their first turns, and the JIT compiler never has to
 * compile the algorithms.
 */
final class PlanCache {
    /** A kind of call can take two, since the slots alternate. */
    private static final int MOST = 16;

    private Batch[] batches = {};
    private int nextVictim;

    /** What a plan depends on, beside the call's signature, pattern and size. */
    static long variant(Call call, long lastRound, boolean counted) {
        return (call.unit() << 4)
                | (call.commutes() ? 8 : 0)
                | (call.inPlace ? 4 : 0)
                | (counted ? 2 : 0)
                | (lastRound & 1);
    }

    @Nullable
    Batch find(Call call, long variant) {
        for (Batch batch : batches) {
            if (batch.serves(call, variant)) {
                return batch;
            }
        }
        return null;
    }

    /** Gives a batch to plan in: one that is not kept, or a new one, or else each in turn. */
    Batch spare() {
        for (Batch batch : batches) {
            if (!batch.isKept()) {
                return batch;
            }
        }
        if (batches.length == MOST) {
            return batches[nextVictim++ & MOST - 1];
        }
        Batch added = new Batch();
        batches = Arrays.copyOf(batches, batches.length + 1);
        batches[batches.length - 1] = added;
        return added;
    }
}

package dev.yonder.internal.protocol.collective;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Caches the plans of a team's recent calls that fit in one batch. Steps refer to places and not to memory, so a call
 * of the same kind and size can reuse them with other buffers. Most loops therefore plan only in their first
 * iterations, and the JIT compiler never has to compile the algorithms.
 */
final class PlanCache {
    /** One kind of call can need two entries, since even and odd rounds use different slots. */
    private static final int MOST = 16;

    private Batch[] batches = {};
    private int nextVictim;

    /** Encodes what a plan depends on besides the call's signature, pattern and size. */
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

    /**
     * Returns a batch to plan into: one that holds no cached plan, or a new one, or else the next victim in round-robin
     * order.
     */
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

package dev.yonder.internal.protocol.collective;

import static dev.yonder.internal.protocol.collective.Digests.GOLDEN_RATIO;

import dev.yonder.data.Reduction;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the plans of a team's recent calls, at the start of its {@link Schedule}. Steps refer to places and not to memory,
 * so a call of the same kind and size can reuse them with other buffers. Most loops therefore plan only in their first
 * iterations, and the JIT compiler never has to compile the algorithms. A full cache is emptied.
 */
final class PlanCache {
    static final int MOST_PLANS = 64;

    private static final int MOST_STEPS = 2048;
    private static final int HASH_BITS = 7;

    /** A hash table with linear probing, which is at most half full. An entry is an index into the plans, plus 1. */
    private final byte[] table = new byte[1 << HASH_BITS];

    private Plan[] plans = {};
    private int count;

    /** Encodes what a plan depends on besides the call's signature, pattern and size. */
    static long variant(Call call, boolean counted) {
        long customBytes = call.reduction instanceof Reduction.Custom custom ? custom.elementBytes() : 0;
        return (customBytes << 2) | (call.inPlace ? 2 : 0) | (counted ? 1 : 0);
    }

    private static int home(Call call) {
        return (int) (((call.signature * GOLDEN_RATIO + call.bytes) * GOLDEN_RATIO) >>> (Long.SIZE - HASH_BITS));
    }

    @Nullable
    Plan find(Call call, long variant) {
        for (int at = home(call); table[at] != 0; at = following(at)) {
            Plan plan = plans[table[at] - 1];
            if (plan.serves(call, variant)) {
                return plan;
            }
        }
        return null;
    }

    private int following(int at) {
        return (at + 1) & (table.length - 1);
    }

    /** Returns an object to plan into, whose first step lies behind those that are kept. It is valid until the next call. */
    Plan spare() {
        if (count == MOST_PLANS || keptSteps() > MOST_STEPS) {
            clear();
        }
        if (count == plans.length) {
            plans = Arrays.copyOf(plans, count + 1);
            plans[count] = new Plan();
        }
        plans[count].first = keptSteps();
        return plans[count];
    }

    private int keptSteps() {
        return count == 0 ? 0 : plans[count - 1].end;
    }

    /** Keeps the last {@link #spare}, which has all the steps of this call. */
    void keep(Call call, long variant) {
        int at = home(call);
        while (table[at] != 0) {
            at = following(at);
        }
        plans[count].keepFor(call, variant);
        table[at] = (byte) ++count;
    }

    void clear() {
        Arrays.fill(table, (byte) 0);
        count = 0;
    }
}

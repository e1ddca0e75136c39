package dev.yonder.internal.protocol.collective;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The steps that a {@link Schedule} holds at one time, and the call that they were planned for. Instances are reused.
 */
final class Batch {
    private static final int MOST_KEPT_STEPS = 512;
    private static final Step[] NO_STEPS = {};

    /** The bytes of scratch memory that the steps need. */
    long scratchBytes;

    /** The rounds that the steps take on the slots. */
    int rounds;

    private Step[] steps = NO_STEPS;
    private int size;

    // These fields are the key in the PlanCache. The pattern is null unless the steps are a whole call with equal
    // blocks.
    private Call.@Nullable Pattern pattern;
    private long signature;
    private long bytes;
    private long variant;

    int size() {
        return size;
    }

    Step step(int index) {
        return steps[index];
    }

    void clear() {
        size = 0;
        scratchBytes = 0;
        rounds = 0;
        pattern = null;
    }

    /** Appends a step. Its fields still hold the values of an earlier use. */
    Step add() {
        if (size == steps.length) {
            grow();
        }
        return steps[size++];
    }

    private void grow() {
        Step[] more = Arrays.copyOf(steps, Math.max(8, 2 * size));
        for (int i = size; i < more.length; i++) {
            more[i] = new Step();
        }
        steps = more;
    }

    /** Frees the steps of a call that had unusually many. */
    void trim() {
        if (steps.length > MOST_KEPT_STEPS) {
            steps = NO_STEPS;
            size = 0;
            pattern = null;
        }
    }

    /** Marks the steps as the complete plan of this call, to be reused by every call that {@link #serves} accepts. */
    void keepFor(Call call, long callVariant) {
        pattern = call.pattern;
        signature = call.signature;
        bytes = call.bytes;
        variant = callVariant;
    }

    boolean isKept() {
        return pattern != null;
    }

    boolean serves(Call call, long callVariant) {
        return bytes == call.bytes && signature == call.signature && variant == callVariant && pattern == call.pattern;
    }
}

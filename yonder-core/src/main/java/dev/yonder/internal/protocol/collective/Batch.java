package dev.yonder.internal.protocol.collective;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The steps that a {@link Schedule} holds at one time, and the call that they were planned for. The object is used again. */
final class Batch {
    private static final int MOST_KEPT_STEPS = 512;
    private static final Step[] NO_STEPS = {};

    /** The room that the temporaries need. */
    long scratchBytes;

    /** The rounds that the steps take on the slots. */
    int rounds;

    private Step[] steps = NO_STEPS;
    private int size;

    // All that the plan of a call with equal blocks depends on. The pattern is null unless the steps are a whole call.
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

    /** Gives a further step, whose fields are left from an earlier use. */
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

    /** Notes that the steps are all of this call, and so of every call that {@link #serves} accepts. */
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

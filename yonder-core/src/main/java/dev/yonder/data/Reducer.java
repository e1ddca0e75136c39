package dev.yonder.data;

import java.lang.foreign.MemorySegment;

/** A user-defined reduction operator. It must be associative, and need not be commutative. */
@FunctionalInterface
public interface Reducer {
    /**
     * Sets {@code right[i] = left[i] op right[i]} for every element. The segments have the same size, hold whole
     * elements, and are valid during the call only. It must not communicate.
     *
     * @param left the operands that come from the lower ranks; not to be changed
     * @param right the operands that come from the higher ranks, and the place of the results
     */
    void reduce(MemorySegment left, MemorySegment right);
}

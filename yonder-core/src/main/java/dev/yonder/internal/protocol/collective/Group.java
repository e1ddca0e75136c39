package dev.yonder.internal.protocol.collective;

import java.util.function.IntUnaryOperator;

/**
 * The members that one algorithm runs among.
 *
 * @param self this rank's index
 * @param ranks gives the team rank at an index
 */
record Group(int size, int self, IntUnaryOperator ranks) {
    /** The team rank at an index, which may be off by up to the size either way. */
    int rank(int index) {
        return ranks.applyAsInt(Math.floorMod(index, size));
    }

    /** The same ring, with another member at index 0. */
    Group from(int first) {
        return new Group(size, Math.floorMod(self - first, size), index -> rank(index + first));
    }

    /** In the binomial tree below index 0, the number of indexes from this one on that are it or lie below it. */
    int span(int index) {
        return index == 0 ? size : Math.min(Integer.lowestOneBit(index), size - index);
    }

    /** The index above this rank in the binomial tree. Its children are at the powers of two below its span from it. */
    int parent() {
        return self - Integer.lowestOneBit(self);
    }
}

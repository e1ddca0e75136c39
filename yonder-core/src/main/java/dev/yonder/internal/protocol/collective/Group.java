package dev.yonder.internal.protocol.collective;

import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** The members that one algorithm runs among, as a ring with indexes from 0. For the one thread that plans. */
final class Group {
    private final int size;
    private final int unrotatedSelf;
    private final IntUnaryOperator ranks;
    private int first;
    private @Nullable Group rotated;

    /** The function gives the team rank at an index. */
    Group(int size, int self, IntUnaryOperator ranks) {
        this.size = size;
        this.unrotatedSelf = self;
        this.ranks = ranks;
    }

    int size() {
        return size;
    }

    /** This rank's index. */
    int self() {
        return wrap(unrotatedSelf - first);
    }

    /** Brings an index that is off by up to the size, either way, into the ring. */
    int wrap(int index) {
        return index < 0 ? index + size : index >= size ? index - size : index;
    }

    /** The team rank at an index, which may be off by up to the size either way. */
    int rank(int index) {
        return ranks.applyAsInt(wrap(wrap(index) + first));
    }

    /** The same ring with another member at index 0. It is valid until the next call. */
    Group from(int index) {
        if (rotated == null) {
            rotated = new Group(size, unrotatedSelf, ranks);
        }
        rotated.first = wrap(first + index);
        return rotated;
    }

    /** The number of steps in which a rank's news can reach all. */
    int depth() {
        return Integer.SIZE - Integer.numberOfLeadingZeros(size - 1);
    }

    /** In the binomial tree below index 0, the number of indexes from this one on that are it or lie below it. */
    int span(int index) {
        return index == 0 ? size : Math.min(Integer.lowestOneBit(index), size - index);
    }

    /** The index above this rank in the binomial tree. Its children are at the powers of two below its span from it. */
    int parent() {
        return self() - Integer.lowestOneBit(self());
    }

    /** The size of the <em>core</em>: the power of two that is left once the first members have paired up. */
    int coreSize() {
        return Integer.highestOneBit(size);
    }

    int pairs() {
        return size - coreSize();
    }

    /** The index of a member of the core. Of a pair it is the lower. The core's size gives the group's. */
    int indexOfCore(int core) {
        return core < pairs() ? 2 * core : core + pairs();
    }

    /** This rank's place in the core, or that of the rank that it is paired with. */
    int coreSelf() {
        return self() < 2 * pairs() ? self() / 2 : self() - pairs();
    }
}

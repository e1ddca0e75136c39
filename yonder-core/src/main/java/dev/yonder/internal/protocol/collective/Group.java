package dev.yonder.internal.protocol.collective;

import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** The members among which one algorithm runs, as a ring with indexes from 0. Only the planning thread uses it. */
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

    /** Reduces an index modulo the size. It must lie between -size and 2 * size. */
    int wrap(int index) {
        return index < 0 ? index + size : index >= size ? index - size : index;
    }

    /** Returns the team rank at an index, which is first {@linkplain #wrap wrapped}. */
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

    /** The depth of a binomial tree over the group: log2 of the size, rounded up. */
    int depth() {
        return Integer.SIZE - Integer.numberOfLeadingZeros(size - 1);
    }

    /**
     * The size of an index's subtree in the binomial tree rooted at index 0. The subtree is the consecutive indexes
     * from that one on.
     */
    int span(int index) {
        return index == 0 ? size : Math.min(Integer.lowestOneBit(index), size - index);
    }

    /**
     * This rank's parent in the binomial tree. The children of index i are i + 1, i + 2, i + 4 and so on, within its
     * span.
     */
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

    /**
     * Returns the group index of a core member, which for a pair is the lower one. Passing the core's size returns the
     * group's size.
     */
    int indexOfCore(int core) {
        return core < pairs() ? 2 * core : core + pairs();
    }

    /** This rank's place in the core, or that of the rank that it is paired with. */
    int coreSelf() {
        return self() < 2 * pairs() ? self() / 2 : self() - pairs();
    }
}

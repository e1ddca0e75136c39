package dev.yonder.internal.protocol.collective;

/**
 * Plans the use of a host's {@link Slots}. In a round each mate writes its own slot and posts, and once all have posted each
 * reads any slot. A mate reads before it posts the next round. So when it writes a slot again, two rounds later, all have
 * finished with it, and a mate can write one piece while the others still read the last.
 *
 * <p>A few mates all watch each other's flags, which takes one hand-over of a shared core for each. More mates form a tree: a
 * mate posts once its children have, and all watch the flag of the first.
 */
final class SlotRounds {
    /** Stands for every mate as a reader. */
    static final int ALL = -1;

    /** The most mates that watch each other, and the radix of the tree. As a power of two, it fits a binomial tree. */
    static final int RADIX = 8;

    final int size;
    final int self;

    private final Schedule schedule;
    private final Slots slots;

    SlotRounds(Schedule schedule, Slots slots, Group hostMembers) {
        this.schedule = schedule;
        this.slots = slots;
        this.size = hostMembers.size();
        this.self = hostMembers.self();
    }

    boolean isFlat() {
        return size <= RADIX;
    }

    /** Begins a round, and gives the place of the first mate's data. All give the same size, the most that any writes. */
    long open(long bytes) {
        return Slots.data(schedule.openRound(), bytes);
    }

    /** The place of a mate's data, given that of the first. */
    static long slotOf(long data, int localRank) {
        return data + localRank * Slots.BYTES_PER_RANK;
    }

    /** Says that this rank has written its slot, of which the reader, or each mate, will read so many bytes. */
    void arrive(int reader, long bytes) {
        for (int stride = 1; !isFlat() && hasChildren(stride); stride *= RADIX) {
            awaitChildren(stride);
        }
        post(reader, bytes);
    }

    /** Whether this rank has children in the tree at multiples of a distance, which is a power of the radix. */
    boolean hasChildren(int stride) {
        return self % (stride * RADIX) == 0 && self + stride < size;
    }

    /** Gives the number of the children at multiples of a distance. */
    int awaitChildren(int stride) {
        int children = Math.min(RADIX - 1, (size - 1 - self) / stride);
        for (int child = 1; child <= children; child++) {
            schedule.awaitPost(self + child * stride);
        }
        return children;
    }

    /** The second half of {@link #arrive}, for a caller that has awaited its children itself. */
    void post(int reader, long bytes) {
        schedule.post();
        if (slots.isCounted()) {
            count(reader, bytes);
        }
    }

    private void count(int reader, long bytes) {
        for (int localRank = 0; localRank < size; localRank++) {
            long read = reader == ALL || reader == localRank ? bytes : 0;
            if (localRank != self && (read > 0 || isFlat() || self == 0 || localRank == parent())) {
                schedule.count(localRank, read);
            }
        }
    }

    /** This rank's parent in the tree, unless it is the first. */
    int parent() {
        int stride = RADIX;
        while (self % stride == 0) {
            stride *= RADIX;
        }
        return self - self % stride;
    }

    /** Waits until all have arrived. */
    void awaitAll() {
        int watched = isFlat() ? size : 1;
        for (int localRank = 0; localRank < watched; localRank++) {
            if (localRank != self) {
                schedule.awaitPost(localRank);
            }
        }
    }
}

package dev.yonder.internal.protocol.collective;

/**
 * Plans the use of a host's {@link Slots}. In a round, each local rank writes its own data and then <em>posts</em> by
 * raising its flag. A rank may read the data of those whose flags it has awaited, and finishes reading before it posts the
 * next round. A round opens only when all have read what it overwrites. So a rank can write one piece while the others
 * still read the previous one.
 *
 * <p>Up to {@link #RADIX} ranks all poll each other's flags, so ranks that share a core each need it only once in a
 * round. More ranks form a tree: each posts after its children, and all poll the root's flag.
 */
final class SlotRounds {
    /** As a reader, means every local rank. */
    static final int ALL = -1;

    /**
     * The largest number of ranks that poll each other directly, and the radix of the tree. It is a power of two, so
     * the tree associates operands as a binomial tree does.
     */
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

    /**
     * Begins a round, and returns the place of local rank 0's data. All ranks pass the same size, which is the most
     * that any of them writes.
     */
    long open(long bytes) {
        return schedule.openRound(bytes);
    }

    /** The place of a local rank's data, given that of the first. */
    static long slotOf(long data, int localRank) {
        return data + localRank * Slots.BYTES_PER_RANK;
    }

    /** The position of a reader's piece in a writer's slot, which has none for the writer itself. */
    static int indexAmongOthers(int reader, int writer) {
        return reader < writer ? reader : reader - 1;
    }

    /** Posts this rank's slot. {@code reader} and {@code bytes} say who will read how much of it, for the counters. */
    void arrive(int reader, long bytes) {
        awaitSubtree();
        post(reader, bytes);
    }

    /** Posts this rank's slot, for a caller that uses {@link #countRead}. */
    void arriveUncounted() {
        awaitSubtree();
        schedule.post();
    }

    /** Tells the counters how much of this rank's slot a local rank reads. */
    void countRead(int localRank, long bytes) {
        if (slots.isCounted()) {
            schedule.count(localRank, bytes);
        }
    }

    private void awaitSubtree() {
        for (int stride = 1; !isFlat() && hasChildren(stride); stride *= RADIX) {
            awaitChildren(stride);
        }
    }

    /** Whether this rank has children in the tree at multiples of a distance, which is a power of the radix. */
    boolean hasChildren(int stride) {
        return self % (stride * RADIX) == 0 && self + stride < size;
    }

    /** Waits for the children at multiples of {@code stride}, and returns their number. */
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

    /** The number of local ranks, from the first on, whose flags together show that all have arrived. */
    static int watched(int size) {
        return size <= RADIX ? size : 1;
    }

    /** Waits until all have arrived. */
    void awaitAll() {
        for (int localRank = 0; localRank < watched(size); localRank++) {
            if (localRank != self) {
                schedule.awaitPost(localRank);
            }
        }
    }

    /**
     * Waits in a round whose data all goes to or from one local rank, unless that is {@link #ALL}. The root waits for
     * everybody, and so finds any mismatch. The others need only agree with the root, unless their flags form a tree.
     */
    void awaitAround(int root) {
        if (root == ALL || root == self || !isFlat()) {
            awaitAll();
        } else {
            schedule.awaitPost(root);
        }
    }
}

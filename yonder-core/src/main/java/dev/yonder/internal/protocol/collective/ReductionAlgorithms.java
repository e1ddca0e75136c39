package dev.yonder.internal.protocol.collective;

/**
 * The algorithms that reduce within a group by messages. Each reads this rank's operand at one place and accumulates at
 * another, which may be the same. Unless the operator commutes, lower indexes are the left operands. The order of
 * association depends only on the sizes, so results are reproducible.
 */
final class ReductionAlgorithms {
    /** From this size on, a reduction is limited by bandwidth more than by the number of steps. */
    private static final long LARGE_BYTES = 64 << 10;

    /**
     * The purpose of a recursive halving. All but the first start with the nearest partner, which keeps the operands in
     * rank order.
     */
    private enum Goal {
        /** With the farthest partner first, each member of the core ends with the share at its own position. */
        SCATTER_IN_ANY_ORDER,
        SCATTER,
        REDUCE,
        ALL_REDUCE
    }

    private final Schedule schedule;
    private final RingAlgorithms rings;
    private final BlockOffsets shares = new BlockOffsets();
    private final Partition ringShares = new Partition();

    ReductionAlgorithms(Schedule schedule) {
        this.schedule = schedule;
        this.rings = new RingAlgorithms(schedule);
    }

    /**
     * Recursive halving matches the ring's bandwidth in fewer steps, but only if the group's size is a power of two.
     */
    static boolean allReducesByRing(Group group, long bytes, boolean commutes) {
        return commutes && group.pairs() > 0 && RingAlgorithms.pays(group, bytes);
    }

    /** Reduces up a binomial tree. Only index 0 writes to {@code into}. */
    void reduceByTree(Group group, long from, long into, long bytes) {
        int self = group.self();
        long mark = schedule.temporary(self > 0 && group.span(self) > 1 ? bytes : 0);
        long work = self == 0 ? into : mark;
        long own = from;
        for (int step = 1; step < group.span(self); step *= 2) {
            own = receiveOneWayAndCombine(group.rank(self + step), own, work, bytes, true);
        }
        if (self == 0) {
            schedule.copy(own, into, bytes);
        } else {
            schedule.sendOneWay(group.rank(group.parent()), own, bytes);
            schedule.await();
        }
        schedule.release(mark);
    }

    /**
     * Reduces to index 0. Small data goes up a tree. Large data takes a reduce-scatter and a gather, so that the root
     * receives only twice its size.
     */
    void reduce(Group group, long from, long work, long bytes, long unit) {
        if (bytes < LARGE_BYTES || group.size() <= 2) {
            reduceByTree(group, from, work, bytes);
        } else if (isPairedAway(group)) {
            schedule.sendOneWay(group.rank(group.self() - 1), from, bytes);
            schedule.await();
        } else {
            long own = isPaired(group)
                    ? receiveOneWayAndCombine(group.rank(group.self() + 1), from, work, bytes, true)
                    : from;
            halve(group, evenShares(group, bytes, unit), 1, 0, own, work, Goal.REDUCE);
        }
    }

    /**
     * Uses a ring, or else pairs up neighbours until a power of two is left and then runs recursive doubling or halving
     * among those.
     */
    void allReduce(Group group, long from, long into, long bytes, long unit, boolean commutes) {
        int self = group.self();
        if (allReducesByRing(group, bytes, commutes)) {
            ringShares.spread(bytes, group.size(), unit);
            rings.reduceScatter(group, ringShares, 0, from, into + ringShares.offset(self));
            rings.allGather(group, ringShares, 0, into);
            return;
        }
        if (isPairedAway(group)) {
            askPartner(group, from, bytes, into, bytes);
            return;
        }
        long own = isPaired(group) ? receiveAndCombine(group.rank(self + 1), from, into, bytes, true) : from;
        if (bytes >= LARGE_BYTES) {
            halve(group, evenShares(group, bytes, unit), 1, 0, own, into, Goal.ALL_REDUCE);
        } else {
            exchangeWhole(group, own, into, bytes);
        }
        if (isPaired(group)) {
            schedule.send(group.rank(self + 1), into, bytes);
            schedule.await();
        }
    }

    /**
     * Reduce-scatters in place by recursive halving. {@code starts} has the offsets of the core members' shares, in the
     * order of {@link #coreAt}. Within a pair, the upper rank's range follows the lower rank's.
     */
    void reduceScatter(Group group, long data, BlockOffsets starts, long ownAt, long ownBytes, boolean commutes) {
        long bytes = starts.at(group.coreSize());
        if (isPairedAway(group)) {
            askPartner(group, data, bytes, data + ownAt, ownBytes);
            return;
        }
        if (isPaired(group)) {
            receiveAndCombine(group.rank(group.self() + 1), data, data, bytes, true);
        }
        halve(group, starts, 1, 0, data, data, commutes ? Goal.SCATTER_IN_ANY_ORDER : Goal.SCATTER);
        if (isPaired(group)) {
            long end = starts.at(coreAt(group, group.coreSelf(), commutes) + 1);
            schedule.send(group.rank(group.self() + 1), data + ownAt + ownBytes, end - ownAt - ownBytes);
            schedule.await();
        }
    }

    /** Maps the position of a share to the core member that ends up with it. The mapping is its own inverse. */
    static int coreAt(Group group, int position, boolean commutes) {
        return commutes || group.coreSize() == 1
                ? position
                : Integer.reverse(position) >>> Integer.numberOfLeadingZeros(group.coreSize() - 1);
    }

    private static boolean isPaired(Group group) {
        return group.self() < 2 * group.pairs();
    }

    /** Whether this rank is the upper of a pair, which leaves the work to the lower. */
    private static boolean isPairedAway(Group group) {
        return isPaired(group) && group.self() % 2 == 1;
    }

    private void askPartner(Group group, long from, long bytes, long into, long resultBytes) {
        schedule.send(group.rank(group.self() - 1), from, bytes);
        // The partner answers only once it has the whole operand, so the two may share their place.
        schedule.receive(group.rank(group.self() - 1), into, resultBytes);
        schedule.await();
    }

    private BlockOffsets evenShares(Group group, long bytes, long unit) {
        return shares.every(Math.ceilDiv(Math.ceilDiv(bytes, unit), group.coreSize()) * unit, bytes);
    }

    private void exchangeWhole(Group group, long from, long into, long bytes) {
        int self = group.coreSelf();
        long own = from;
        for (int distance = 1; distance < group.coreSize(); distance *= 2) {
            int partner = group.rank(group.indexOfCore(self ^ distance));
            schedule.send(partner, own, bytes);
            own = receiveAndCombine(partner, own, into, bytes, (self & distance) == 0);
        }
    }

    /**
     * Rabenseifner's algorithm. In each step a rank keeps half of its shares, which begin at {@code first}, and sends
     * the other half. The results then travel back through the same partners.
     */
    private void halve(Group group, BlockOffsets starts, int distance, int first, long from, long work, Goal goal) {
        int half = group.coreSize() / distance / 2;
        if (half == 0) {
            return;
        }
        int self = group.coreSelf();
        int bit = goal == Goal.SCATTER_IN_ANY_ORDER ? half : distance;
        int partner = group.rank(group.indexOfCore(self ^ bit));
        boolean lower = (self & bit) == 0;
        int kept = lower ? first : first + half;
        int given = lower ? first + half : first;
        schedule.send(partner, from + starts.at(given), starts.bytes(given, half));
        receiveAndCombine(partner, from + starts.at(kept), work + starts.at(kept), starts.bytes(kept, half), lower);
        halve(group, starts, 2 * distance, kept, work, work, goal);
        boolean gathers = goal == Goal.REDUCE && self < 2 * distance;
        if (goal == Goal.ALL_REDUCE || (gathers && !lower)) {
            schedule.send(partner, work + starts.at(kept), starts.bytes(kept, half));
        }
        if (goal == Goal.ALL_REDUCE || (gathers && lower)) {
            schedule.receive(partner, work + starts.at(given), starts.bytes(given, half));
        }
        schedule.await();
    }

    /**
     * The inclusive scan of Hillis and Steele among a group's first ranks, in which each step doubles the ranks covered. Gives the
     * result's place.
     */
    long scan(Group group, int ranks, long from, long work, long bytes) {
        int self = group.self();
        long own = from;
        for (int distance = 1; distance < ranks && self < ranks; distance *= 2) {
            if (self + distance < ranks) {
                schedule.sendOneWay(group.rank(self + distance), own, bytes);
            }
            if (self >= distance) {
                own = receiveOneWayAndCombine(group.rank(self - distance), own, work, bytes, false);
            }
        }
        schedule.await();
        return own;
    }

    /** Combines another rank's operand with this rank's, and gives the result's place. */
    private long receiveAndCombine(int rank, long own, long into, long bytes, boolean ownIsLeft) {
        long inbox = schedule.temporary(bytes);
        schedule.receive(rank, inbox, bytes);
        return combine(inbox, own, into, bytes, ownIsLeft);
    }

    private long receiveOneWayAndCombine(int rank, long own, long into, long bytes, boolean ownIsLeft) {
        long inbox = schedule.temporary(bytes);
        schedule.receiveOneWay(rank, inbox, bytes);
        return combine(inbox, own, into, bytes, ownIsLeft);
    }

    private long combine(long inbox, long own, long into, long bytes, boolean ownIsLeft) {
        schedule.await();
        schedule.combine(ownIsLeft ? own : inbox, ownIsLeft ? inbox : own, into, bytes);
        schedule.release(inbox);
        return into;
    }
}

package dev.yonder.internal.protocol.collective;

import static dev.yonder.internal.protocol.collective.SlotRounds.ALL;
import static dev.yonder.internal.protocol.collective.SlotRounds.slotOf;

/**
 * The algorithms that reduce among a host's local ranks, reading each operand directly from its slot. They associate
 * the operands as {@link ReductionAlgorithms#reduceByTree} and {@link ReductionAlgorithms#scan} do, so a result has the
 * same bits with or without slots.
 */
final class SlotReductions {
    /** If it takes at most this much more reading, each reader reduces all operands itself, which saves a round. */
    private static final long MOST_EXTRA_READ_BYTES = 16 << 10;

    /** Up to this size, a host with many ranks reduces the data along the same tree as the flags. */
    private static final long MOST_TREE_BYTES = 4 << 10;

    private final Schedule schedule;
    private final SlotRounds rounds;
    private final int size;
    private final int self;

    SlotReductions(Schedule schedule, SlotRounds rounds) {
        this.schedule = schedule;
        this.rounds = rounds;
        this.size = rounds.size;
        this.self = rounds.self;
    }

    /** Whether a slot holds at least two units for each local rank. */
    boolean fits(long unit) {
        return unit <= Slots.CAPACITY && 2 * unit * size <= Slots.CAPACITY;
    }

    /** Gives the result to one local rank, or to {@link SlotRounds#ALL}. */
    void reduce(long from, long into, long bytes, int reader, long unit) {
        if (bytes <= MOST_TREE_BYTES && !rounds.isFlat()) {
            reduceUpTree(from, into, bytes, reader);
            return;
        }
        // A rank reads size - 1 operands whole, or twice as many shares.
        boolean whole = rounds.isFlat() && bytes * (size - 1) * (size - 2) / size <= MOST_EXTRA_READ_BYTES;
        long most = Slots.CAPACITY / unit * unit;
        long at = 0;
        do {
            long piece = Math.min(most, bytes - at);
            if (whole) {
                reduceWhole(from + at, into + at, piece, reader);
            } else {
                reduceInShares(from + at, into + at, piece, reader, unit);
            }
            at += piece;
        } while (at < bytes);
    }

    private void reduceWhole(long from, long into, long bytes, int reader) {
        long data = rounds.open(bytes);
        if (reader != self) {
            schedule.copy(from, slotOf(data, self), bytes);
        }
        rounds.arrive(reader, bytes);
        rounds.awaitAround(reader);
        if (reader == ALL || reader == self) {
            fold(0, 1, size, data, from, into, bytes);
        }
    }

    private void reduceUpTree(long from, long into, long bytes, int reader) {
        long data = rounds.open(bytes);
        long own = from;
        for (int stride = 1; rounds.hasChildren(stride); stride *= SlotRounds.RADIX) {
            fold(self, stride, 1 + rounds.awaitChildren(stride), data, own, slotOf(data, self), bytes);
            own = slotOf(data, self);
        }
        schedule.copy(own, slotOf(data, self), bytes);
        rounds.post(self == 0 ? reader : rounds.parent(), bytes);
        rounds.awaitAll();
        if (reader == ALL || reader == self) {
            schedule.copy(data, into, bytes);
        }
    }

    /** Each local rank reduces its share of a piece in one round, and the readers collect the shares in the next. */
    private void reduceInShares(long from, long into, long bytes, int reader, long unit) {
        long share = Math.ceilDiv(bytes, size * unit) * unit;
        long start = Math.min(self * share, bytes);
        long end = Math.min(start + share, bytes);
        long operands = rounds.open(bytes);
        schedule.copy(from, slotOf(operands, self), start);
        schedule.copy(from + end, slotOf(operands, self) + end, bytes - end);
        rounds.arrive(ALL, share);
        rounds.awaitAll();
        long results = rounds.open(share);
        fold(0, 1, size, operands + start, from + start, slotOf(results, self), end - start);
        rounds.arrive(reader, end - start);
        if (reader == ALL || reader == self) {
            schedule.copy(slotOf(results, self), into + start, end - start);
        }
        rounds.awaitAround(reader);
        for (int localRank = 0; (reader == ALL || reader == self) && localRank * share < bytes; localRank++) {
            if (localRank != self) {
                schedule.copy(
                        slotOf(results, localRank),
                        into + localRank * share,
                        Math.min(share, bytes - localRank * share));
            }
        }
    }

    /** One round, with one piece of every block of the source. Tells whether more follow. */
    boolean reduceScatter(Partition blocks, long batch, long unit) {
        if (batch == 0) {
            blocks.cut(Slots.CAPACITY - size * unit, unit);
        }
        long data = rounds.open(Math.min(blocks.total(), Slots.CAPACITY));
        long at = 0;
        long ownAt = 0;
        for (int localRank = 0; localRank < size; localRank++) {
            if (localRank == self) {
                ownAt = at;
            } else {
                schedule.copy(
                        Schedule.SOURCE + blocks.pieceOffset(localRank, batch),
                        slotOf(data, self) + at,
                        blocks.pieceBytes(localRank, batch));
            }
            at += blocks.pieceBytes(localRank, batch);
        }
        rounds.arrive(ALL, at / size);
        rounds.awaitAll();
        long from = Schedule.SOURCE + blocks.pieceOffset(self, batch);
        long into = Schedule.DESTINATION + blocks.pieceStart(self, batch);
        fold(0, 1, size, data + ownAt, from, into, blocks.pieceBytes(self, batch));
        return batch + 1 < blocks.pieces();
    }

    /**
     * Scans one piece that fits in a slot, associating as {@link ReductionAlgorithms#scan} does. A few ranks read all
     * their operands in one round. Many ranks use recursive doubling.
     */
    void scan(long from, long into, long bytes, boolean inclusive) {
        int last = inclusive ? self : self - 1;
        if (rounds.isFlat()) {
            long data = publish(from, bytes, self + 1 < size);
            if (last >= 0) {
                schedule.copy(foldUpTo(last, last + 1, data, from, into, bytes), into, bytes);
            }
            return;
        }
        long own = from;
        long work = inclusive ? into : schedule.temporary(bytes);
        for (int distance = 1; distance < size; distance *= 2) {
            long data = publish(own, bytes, self + distance < size);
            if (self >= distance) {
                schedule.combine(slotOf(data, self - distance), own, work, bytes);
                own = work;
            }
        }
        if (!inclusive) {
            own = slotOf(publish(own, bytes, self + 1 < size), last);
        }
        if (last >= 0) {
            schedule.copy(own, into, bytes);
        }
    }

    /**
     * Runs a round in which this rank copies its data to its slot if any rank will read it. Returns the place of local
     * rank 0's data.
     */
    private long publish(long from, long bytes, boolean isRead) {
        long data = rounds.open(bytes);
        schedule.copy(from, slotOf(data, self), isRead ? bytes : 0);
        rounds.arrive(ALL, isRead ? bytes : 0);
        rounds.awaitAll();
        return data;
    }

    /**
     * Combines the operands of the {@code count} local ranks that end at {@code last}, and returns the result's place.
     * For a single operand, that is the operand's own place.
     */
    private long foldUpTo(int last, int count, long data, long own, long into, long bytes) {
        if (count == 1) {
            return last == self ? own : slotOf(data, last);
        }
        int half = Integer.highestOneBit(count - 1);
        long mark = schedule.temporary(count - half > 1 ? bytes : 0);
        long left = foldUpTo(last - half, count - half, data, own, mark, bytes);
        long right = foldUpTo(last, half, data, own, schedule.temporary(half > 1 ? bytes : 0), bytes);
        schedule.combine(left, right, into, bytes);
        schedule.release(mark);
        return into;
    }

    /**
     * Combines the operands of two or more local ranks, a stride apart. Only the last step writes the result.
     *
     * @param data the place of local rank 0's operand
     * @param own the place of this rank's, which need not be in its slot
     */
    private void fold(int first, int stride, int count, long data, long own, long into, long bytes) {
        int half = Integer.highestOneBit(count - 1);
        int second = first + half * stride;
        long mark = schedule.temporary(0);
        long left = first == self ? own : slotOf(data, first);
        long right = second == self ? own : slotOf(data, second);
        if (half > 1) {
            left = schedule.temporary(bytes);
            fold(first, stride, half, data, own, left, bytes);
        }
        if (count - half > 1) {
            right = schedule.temporary(bytes);
            fold(second, stride, count - half, data, own, right, bytes);
        }
        schedule.combine(left, right, into, bytes);
        schedule.release(mark);
    }
}

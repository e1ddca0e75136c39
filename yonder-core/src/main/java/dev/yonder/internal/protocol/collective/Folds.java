package dev.yonder.internal.protocol.collective;

import dev.yonder.data.Reduction;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.function.IntUnaryOperator;

/**
 * The algorithms that reduce within a group. Each starts with this rank's operand in {@code own} and leaves its result
 * there. Lower indexes are always the left operands, and the brackets depend on the sizes alone.
 */
final class Folds {
    /** From this size on, an all-reduce is limited by bandwidth more than by the number of steps. */
    private static final long LARGE_BYTES = 64 << 10;

    private final Schedule schedule;
    private final Reduction reduction;
    private final MemorySegment own;
    private MemorySegment inbox = MemorySegment.NULL;

    Folds(Schedule schedule, Reduction reduction, MemorySegment own) {
        this.schedule = schedule;
        this.reduction = reduction;
        this.own = own;
    }

    /** Up a binomial tree to index 0. */
    void reduce(Group group) {
        for (int step = 1; step < group.span(group.self()); step *= 2) {
            absorb(group.rank(group.self() + step), own, true);
        }
        if (group.self() > 0) {
            schedule.send(group.rank(group.parent()), own);
            schedule.await();
        }
    }

    /** Neighbours pair up until a power of two is left, which doubles or halves recursively. */
    void allReduce(Group group) {
        int size = Integer.highestOneBit(group.size());
        int pairs = group.size() - size;
        int self = group.self();
        boolean paired = self < 2 * pairs;
        if (paired && self % 2 == 1) {
            schedule.send(group.rank(self - 1), own);
            schedule.await();
            schedule.receive(group.rank(self - 1), own);
            schedule.await();
            return;
        }
        if (paired) {
            absorb(group.rank(self + 1), own, true);
        }
        IntUnaryOperator ranks = index -> group.rank(index < pairs ? 2 * index : index + pairs);
        Group core = new Group(size, paired ? self / 2 : self - pairs, ranks);
        if (own.byteSize() >= LARGE_BYTES) {
            halveAndDouble(core);
        } else {
            exchangeWhole(core);
        }
        if (paired) {
            schedule.send(group.rank(self + 1), own);
        }
    }

    private void exchangeWhole(Group core) {
        for (int distance = 1; distance < core.size(); distance *= 2) {
            int partner = core.rank(core.self() ^ distance);
            schedule.send(partner, own);
            absorb(partner, own, (core.self() & distance) == 0);
        }
    }

    /** Rabenseifner's: each rank reduces ever less of the data, and the results then go the same way back. */
    private void halveAndDouble(Group core) {
        ArrayDeque<Split> splits = new ArrayDeque<>();
        MemorySegment kept = own;
        for (int distance = 1; distance < core.size(); distance *= 2) {
            boolean lower = (core.self() & distance) == 0;
            long half = Math.ceilDiv(kept.byteSize() / reduction.elementBytes(), 2) * reduction.elementBytes();
            MemorySegment given = lower ? kept.asSlice(half) : kept.asSlice(0, half);
            kept = lower ? kept.asSlice(0, half) : kept.asSlice(half);
            int partner = core.rank(core.self() ^ distance);
            schedule.send(partner, given);
            absorb(partner, kept, lower);
            splits.push(new Split(partner, kept, given));
        }
        for (Split split : splits) {
            schedule.send(split.partner, split.kept);
            schedule.receive(split.partner, split.given);
            schedule.await();
        }
    }

    private record Split(int partner, MemorySegment kept, MemorySegment given) {}

    /** The inclusive scan of Hillis and Steele: each step doubles the number of ranks that a result covers. */
    void scan(Group group) {
        for (int distance = 1; distance < group.size(); distance *= 2) {
            if (group.self() + distance < group.size()) {
                schedule.send(group.rank(group.self() + distance), own);
            }
            if (group.self() >= distance) {
                absorb(group.rank(group.self() - distance), own, false);
            }
        }
    }

    private void absorb(int rank, MemorySegment part, boolean ownIsLeft) {
        if (inbox.byteSize() < part.byteSize()) {
            inbox = schedule.temporary(part.byteSize());
        }
        MemorySegment received = inbox.asSlice(0, part.byteSize());
        schedule.receive(rank, received);
        schedule.combine(reduction, part, received, ownIsLeft);
    }
}

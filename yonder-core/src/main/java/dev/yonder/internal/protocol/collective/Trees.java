package dev.yonder.internal.protocol.collective;

import java.lang.foreign.MemorySegment;
import java.util.function.IntToLongFunction;

/**
 * The algorithms that move data within a group in a logarithmic number of steps. A root is at index 0. Blocks follow each
 * other in the order of the indexes, and {@code starts} gives where each begins and where the last ends.
 */
final class Trees {
    /** From this size on, a broadcast is limited by bandwidth more than by the number of steps. */
    private static final long LARGE_BROADCAST_BYTES = 256 << 10;

    private static final int NOBODY = -1;

    private Trees() {}

    /** A binomial tree; or, so that no rank sends more than twice the data, a scatter and an all-gather. */
    static void broadcast(Schedule schedule, Group group, MemorySegment data) {
        if (data.byteSize() >= LARGE_BROADCAST_BYTES && group.size() > 3) {
            long share = Math.ceilDiv(data.byteSize(), group.size());
            IntToLongFunction starts = index -> Math.min(share * index, data.byteSize());
            scatter(schedule, group, data.asSlice(starts.applyAsLong(group.self())), starts);
            circulate(schedule, group, data, starts, 0);
            return;
        }
        if (group.self() > 0) {
            schedule.receive(group.rank(group.parent()), data);
            schedule.await();
        }
        for (int step = Integer.highestOneBit(group.span(group.self()) - 1); step > 0; step /= 2) {
            schedule.send(group.rank(group.self() + step), data);
        }
    }

    /** Hands blocks down a binomial tree. The buffer starts with this rank's block, and holds those of its subtree. */
    static void scatter(Schedule schedule, Group group, MemorySegment buffer, IntToLongFunction starts) {
        if (group.self() > 0) {
            schedule.receive(group.rank(group.parent()), subtree(group, group.self(), buffer, starts));
            schedule.await();
        }
        for (int step = Integer.highestOneBit(group.span(group.self()) - 1); step > 0; step /= 2) {
            int child = group.self() + step;
            schedule.send(group.rank(child), subtree(group, child, buffer, starts));
        }
        schedule.await();
    }

    /** The reverse of {@link #scatter}. */
    static void gather(Schedule schedule, Group group, MemorySegment buffer, IntToLongFunction starts) {
        for (int step = 1; step < group.span(group.self()); step *= 2) {
            int child = group.self() + step;
            schedule.receive(group.rank(child), subtree(group, child, buffer, starts));
        }
        schedule.await();
        if (group.self() > 0) {
            schedule.send(group.rank(group.parent()), subtree(group, group.self(), buffer, starts));
            schedule.await();
        }
    }

    private static MemorySegment subtree(Group group, int top, MemorySegment buffer, IntToLongFunction starts) {
        long start = starts.applyAsLong(top);
        return buffer.asSlice(
                start - starts.applyAsLong(group.self()), starts.applyAsLong(top + group.span(top)) - start);
    }

    /** Gives all ranks all blocks, when each has its own in place. */
    static void allGather(Schedule schedule, Group group, MemorySegment buffer, IntToLongFunction starts) {
        circulate(schedule, group, buffer, starts, NOBODY);
    }

    /** Bruck's all-gather, with no rotation: a rank has the blocks from its own on, and twice as many after each step. */
    private static void circulate(
            Schedule schedule, Group group, MemorySegment buffer, IntToLongFunction starts, int hasAll) {
        int size = group.size();
        int self = group.self();
        for (int have = 1; have < size; have *= 2) {
            int count = Math.min(have, size - have);
            if (Math.floorMod(self - have, size) != hasAll) {
                for (MemorySegment piece : around(buffer, starts, size, self, count)) {
                    schedule.send(group.rank(self - have), piece);
                }
            }
            if (self != hasAll) {
                for (MemorySegment piece : around(buffer, starts, size, (self + have) % size, count)) {
                    schedule.receive(group.rank(self + have), piece);
                }
            }
            schedule.await();
        }
    }

    /** So many blocks from the first on, in two pieces if they wrap around. */
    private static MemorySegment[] around(
            MemorySegment buffer, IntToLongFunction starts, int size, int first, int count) {
        long start = starts.applyAsLong(first);
        MemorySegment head = buffer.asSlice(start, starts.applyAsLong(Math.min(first + count, size)) - start);
        return first + count <= size
                ? new MemorySegment[] {head}
                : new MemorySegment[] {head, buffer.asSlice(0, starts.applyAsLong(first + count - size))};
    }
}

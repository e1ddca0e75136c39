package dev.yonder.internal.protocol.collective;

import static dev.yonder.internal.protocol.collective.Schedule.DESTINATION;
import static dev.yonder.internal.protocol.collective.Schedule.SOURCE;
import static dev.yonder.internal.protocol.collective.SlotRounds.slotOf;

import dev.yonder.internal.protocol.collective.Call.Pattern;

/**
 * A gather, scatter or all-to-all of uneven blocks, for a team on one host. Only a block's two ends know its size, so there
 * is one round on the slots. In it a sender states the size of each block, and adds the blocks that fit their share of its
 * slot. The others follow as messages, which stream at the same speed and hold up no third rank.
 */
final class UnevenMovements {
    /** All messages are started at once, and a share of a slot must stay worth its round. */
    static final int LARGEST_TEAM = AllToAll.PARTNERS_AT_ONCE;

    /** A shorter block gains more from lying next to its size than from a new place. */
    private static final long LEAST_MOVING_BYTES = 1 << 10;

    private static final long NO_BLOCK = -1;

    private final Schedule schedule;
    private final SlotRounds rounds;
    private final int size;
    private final int self;

    UnevenMovements(Schedule schedule, SlotRounds rounds) {
        this.schedule = schedule;
        this.rounds = rounds;
        this.size = rounds.size;
        this.self = rounds.self;
    }

    /** Plans the whole call, and so returns that no batch follows. */
    boolean plan(Call call) {
        // In a gather, a slot has only one reader.
        long stride = call.pattern == Pattern.GATHER ? 0 : Slots.CAPACITY / (size - 1) & -Slots.LINE_BYTES;
        long room = (stride == 0 ? Slots.CAPACITY : stride) - Long.BYTES;
        long data = rounds.open(Slots.CAPACITY);
        for (int rank = 0; rank < size; rank++) {
            long bytes = bytesTo(call, rank);
            long place = slotOf(data, self) + SlotRounds.indexAmongOthers(rank, self) * stride;
            if (rank != self && bytes != NO_BLOCK) {
                schedule.stateSize(place, bytes);
                if (bytes <= room) {
                    schedule.copy(source(call, rank), place + start(call, bytes, room), bytes);
                    rounds.countRead(rank, bytes);
                }
            }
        }
        rounds.arriveUncounted();
        if (bytesTo(call, self) != NO_BLOCK && !call.inPlace) {
            schedule.copy(source(call, self), destination(call, self), call.bytes);
        }
        rounds.awaitAround(call.pattern == Pattern.ALL_TO_ALL ? SlotRounds.ALL : call.root);
        for (int rank = 0; rank < size; rank++) {
            long bytes = bytesFrom(call, rank);
            long place = slotOf(data, rank) + SlotRounds.indexAmongOthers(self, rank) * stride;
            if (rank != self && bytes != NO_BLOCK) {
                schedule.checkSize(rank, place, bytes);
                if (bytes <= room) {
                    schedule.copy(place + start(call, bytes, room), destination(call, rank), bytes);
                }
            }
        }
        exchangeLargerThan(room, call);
        return false;
    }

    /**
     * Where a block begins in its share of a slot, behind the size. That differs from call to call, or the blocks would only ever use a
     * few cache lines, which stay in the readers' caches.
     */
    private static long start(Call call, long bytes, long room) {
        if (bytes < LEAST_MOVING_BYTES) {
            return Long.BYTES;
        }
        long fraction = (call.number * Digests.GOLDEN_RATIO) >>> Integer.SIZE;
        return Long.BYTES + (((fraction * (room - bytes)) >>> Integer.SIZE) & -Slots.LINE_BYTES);
    }

    private void exchangeLargerThan(long room, Call call) {
        for (int step = 1; step < size; step++) {
            int source = (self + size - step) % size;
            if (bytesFrom(call, source) > room) {
                schedule.receive(source, destination(call, source), bytesFrom(call, source));
            }
            int target = (self + step) % size;
            if (bytesTo(call, target) > room) {
                schedule.send(target, source(call, target), bytesTo(call, target));
            }
        }
    }

    private long bytesTo(Call call, int rank) {
        if (call.pattern == Pattern.GATHER) {
            return rank == call.root ? call.bytes : NO_BLOCK;
        }
        return call.pattern == Pattern.ALL_TO_ALL || self == call.root ? call.out.bytes(rank) : NO_BLOCK;
    }

    private long bytesFrom(Call call, int rank) {
        if (call.pattern == Pattern.SCATTER) {
            return rank == call.root ? call.bytes : NO_BLOCK;
        }
        return call.pattern == Pattern.ALL_TO_ALL || self == call.root ? call.in.bytes(rank) : NO_BLOCK;
    }

    private static long source(Call call, int rank) {
        return call.pattern == Pattern.GATHER ? SOURCE : SOURCE + call.out.offset(rank);
    }

    private static long destination(Call call, int rank) {
        return call.pattern == Pattern.SCATTER ? DESTINATION : DESTINATION + call.in.offset(rank);
    }
}

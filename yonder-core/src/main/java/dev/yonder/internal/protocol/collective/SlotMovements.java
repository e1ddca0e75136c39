package dev.yonder.internal.protocol.collective;

import static dev.yonder.internal.protocol.collective.Schedule.DESTINATION;
import static dev.yonder.internal.protocol.collective.Schedule.SOURCE;
import static dev.yonder.internal.protocol.collective.SlotRounds.ALL;
import static dev.yonder.internal.protocol.collective.SlotRounds.indexAmongOthers;
import static dev.yonder.internal.protocol.collective.SlotRounds.slotOf;

/**
 * The algorithms that move data among a host's local ranks, with one copy into a slot and one out of it. The methods
 * that take a {@link Call} require the whole team to be on this host. They plan one round, and return whether more
 * follow.
 */
final class SlotMovements {
    /** A broadcast's readers idle while the root writes the first piece, so it has this many if they are long enough. */
    private static final int BROADCAST_PIECES = 8;

    private static final long LEAST_PIECE_BYTES = 16 << 10;

    private final Schedule schedule;
    private final SlotRounds rounds;
    private final int size;
    private final int self;

    /** The bytes for each destination, in a slot that holds a piece for every other local rank. */
    private final long portion;

    SlotMovements(Schedule schedule, SlotRounds rounds) {
        this.schedule = schedule;
        this.rounds = rounds;
        this.size = rounds.size;
        this.self = rounds.self;
        long even = Slots.CAPACITY / (size - 1);
        this.portion = even < Slots.LINE_BYTES ? even : even & -Slots.LINE_BYTES;
    }

    void broadcast(int root, long place, long bytes) {
        long lines = Math.ceilDiv(bytes, BROADCAST_PIECES * Slots.LINE_BYTES);
        long most = Math.clamp(lines * Slots.LINE_BYTES, LEAST_PIECE_BYTES, Slots.CAPACITY);
        long at = 0;
        do {
            long piece = Math.min(most, bytes - at);
            long data = slotOf(rounds.open(piece), root);
            if (self == root) {
                schedule.copy(place + at, data, piece);
            }
            rounds.arrive(ALL, self == root ? piece : 0);
            if (self != root || !rounds.isFlat() || at + piece == bytes) {
                rounds.awaitAround(root);
            }
            if (self != root) {
                schedule.copy(data, place + at, piece);
            }
            at += piece;
        } while (at < bytes);
    }

    /** Gathers at one local rank, or at {@link SlotRounds#ALL}. */
    boolean gather(Call call, long batch, int reader) {
        Partition blocks = call.in;
        long at = batch * Slots.CAPACITY;
        long own = Math.clamp(call.bytes - at, 0, Slots.CAPACITY);
        boolean reads = reader == ALL || reader == self;
        long data = rounds.open(Math.min(blocks.largest() - at, Slots.CAPACITY));
        if (reader != self) {
            schedule.copy(SOURCE + at, slotOf(data, self), own);
        }
        rounds.arrive(reader, own);
        if (reads && !call.inPlace) {
            schedule.copy(SOURCE + at, DESTINATION + blocks.offset(self) + at, own);
        }
        rounds.awaitAround(reader);
        for (int localRank = 0; reads && localRank < size; localRank++) {
            if (localRank != self) {
                long bytes = Math.clamp(blocks.bytes(localRank) - at, 0, Slots.CAPACITY);
                schedule.copy(slotOf(data, localRank), DESTINATION + blocks.offset(localRank) + at, bytes);
            }
        }
        return at + Slots.CAPACITY < blocks.largest();
    }

    /** For equal blocks. */
    boolean scatter(Call call, long batch) {
        long at = batch * portion;
        long piece = Math.min(portion, call.bytes - at);
        long data = slotOf(rounds.open(piece * (size - 1)), call.root);
        if (self == call.root) {
            deal(call, at, data, piece);
        }
        rounds.arrive(ALL, self == call.root ? piece : 0);
        if (self == call.root && !call.inPlace) {
            schedule.copy(SOURCE + self * call.bytes + at, DESTINATION + at, piece);
        }
        rounds.awaitAround(call.root);
        if (self != call.root) {
            schedule.copy(data + indexAmongOthers(self, call.root) * piece, DESTINATION + at, piece);
        }
        return at + piece < call.bytes;
    }

    /** For equal blocks. A round reads its piece of each block before it writes it, so it works in place. */
    boolean allToAll(Call call, long batch) {
        long at = batch * portion;
        long piece = Math.min(portion, call.bytes - at);
        long data = rounds.open(piece * (size - 1));
        deal(call, at, slotOf(data, self), piece);
        rounds.arrive(ALL, piece);
        if (!call.inPlace) {
            schedule.copy(SOURCE + self * call.bytes + at, DESTINATION + self * call.bytes + at, piece);
        }
        rounds.awaitAll();
        for (int localRank = 0; localRank < size; localRank++) {
            if (localRank != self) {
                schedule.copy(
                        slotOf(data, localRank) + indexAmongOthers(self, localRank) * piece,
                        DESTINATION + localRank * call.bytes + at,
                        piece);
            }
        }
        return at + piece < call.bytes;
    }

    /** Puts a piece of each other local rank's block into this rank's slot. */
    private void deal(Call call, long at, long slot, long piece) {
        for (int localRank = 0; localRank < size; localRank++) {
            if (localRank != self) {
                schedule.copy(
                        SOURCE + localRank * call.bytes + at, slot + indexAmongOthers(localRank, self) * piece, piece);
            }
        }
    }
}

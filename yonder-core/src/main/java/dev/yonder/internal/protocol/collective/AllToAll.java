package dev.yonder.internal.protocol.collective;

import java.lang.foreign.MemorySegment;

/** The algorithms in which every rank has a block for every other. */
final class AllToAll {
    private static final long LARGEST_RELAYED_BYTES = 256;
    private static final int SMALLEST_RELAYING_TEAM = 8;
    private static final int PARTNERS_AT_ONCE = 32;

    private AllToAll() {}

    static boolean isWorthRelaying(int size, long blockBytes) {
        return size >= SMALLEST_RELAYING_TEAM && blockBytes <= LARGEST_RELAYED_BYTES;
    }

    /** Each block goes straight to its rank. Ranks start at different partners, so that none is flooded. */
    static void direct(
            Schedule schedule,
            Group team,
            MemorySegment source,
            Partition out,
            MemorySegment destination,
            Partition in) {
        int self = team.self();
        for (int step = 1; step < team.size(); step++) {
            schedule.send(team.rank(self + step), out.block(source, team.rank(self + step)));
            schedule.receive(team.rank(self - step), in.block(destination, team.rank(self - step)));
            if (step % PARTNERS_AT_ONCE == 0) {
                schedule.await();
            }
        }
        schedule.copy(out.block(source, self), in.block(destination, self));
    }

    /** Bruck's: a block that must go so many ranks on makes one hop for each bit of that number. */
    static void relayed(Schedule schedule, Group team, MemorySegment source, MemorySegment destination) {
        long total = source.byteSize();
        long bytes = total / team.size();
        MemorySegment byDistance = schedule.temporary(total);
        MemorySegment outbox = schedule.temporary(total / 2);
        MemorySegment inbox = schedule.temporary(total / 2);
        Movements.rotate(schedule, source, byDistance, team.self() * bytes);
        for (int hop = 1; hop < team.size(); hop *= 2) {
            long packed = copyRuns(schedule, byDistance, hop * bytes, outbox, true);
            schedule.send(team.rank(team.self() + hop), outbox.asSlice(0, packed));
            schedule.receive(team.rank(team.self() - hop), inbox.asSlice(0, packed));
            copyRuns(schedule, byDistance, hop * bytes, inbox, false);
        }
        for (int distance = 0; distance < team.size(); distance++) {
            schedule.copy(
                    byDistance.asSlice(distance * bytes, bytes),
                    destination.asSlice(team.rank(team.self() - distance) * bytes, bytes));
        }
    }

    /** Packs or unpacks every second run of the buffer, and gives their size. */
    private static long copyRuns(
            Schedule schedule, MemorySegment spread, long runBytes, MemorySegment packed, boolean packing) {
        long done = 0;
        for (long at = runBytes; at < spread.byteSize(); at += 2 * runBytes) {
            MemorySegment run = spread.asSlice(at, Math.min(runBytes, spread.byteSize() - at));
            MemorySegment place = packed.asSlice(done, run.byteSize());
            schedule.copy(packing ? run : place, packing ? place : run);
            done += run.byteSize();
        }
        return done;
    }
}

package dev.yonder.internal.protocol.collective;

import static dev.yonder.internal.protocol.collective.Schedule.DESTINATION;
import static dev.yonder.internal.protocol.collective.Schedule.SOURCE;

/** The algorithms in which every rank has a message for every other. Each plans a batch, and tells whether more follow. */
final class AllToAll {
    static final int PARTNERS_AT_ONCE = 32;

    private static final long LARGEST_RELAYED_BYTES = 256;
    private static final int SMALLEST_RELAYING_TEAM = 8;

    private final Schedule schedule;
    private final Group team;

    AllToAll(Schedule schedule, Group team) {
        this.schedule = schedule;
        this.team = team;
    }

    boolean plan(Call call, long batch) {
        if (call.hasBlocks) {
            return direct(call, batch, PARTNERS_AT_ONCE, 0, Long.MAX_VALUE);
        } else if (team.size() >= SMALLEST_RELAYING_TEAM && call.bytes <= LARGEST_RELAYED_BYTES) {
            relay(call.bytes);
            return false;
        }
        long piece = Math.clamp(call.bytes, 1, RingAlgorithms.PIECE_BYTES);
        long pieces = Math.max(1, Math.ceilDiv(call.bytes, piece));
        int partners = (int) Math.min(PARTNERS_AT_ONCE, Schedule.SEGMENT_BYTES / piece);
        return direct(call, batch / pieces, partners, batch % pieces * piece, piece) || batch % pieces + 1 < pieces;
    }

    /**
     * Exchanges one piece with each partner of a set. Every step pairs the ranks differently, so no rank is flooded. A
     * piece is sent in the same step that overwrites it, which lets the call work in place.
     */
    private boolean direct(Call call, long set, int partners, long at, long piece) {
        int self = team.self();
        int end = (int) Math.min((set + 1) * partners, team.size());
        boolean hasOwn = false;
        for (int step = (int) set * partners; step < end; step++) {
            int partner = team.wrap(step - self);
            if (partner == self) {
                hasOwn = true;
                continue;
            }
            long from = SOURCE + call.out.offset(partner) + at;
            long bytes = Math.min(piece, call.out.bytes(partner) - at);
            if (call.inPlace) {
                long copy = schedule.temporary(bytes);
                schedule.copy(from, copy, bytes);
                from = copy;
            }
            schedule.send(partner, from, bytes);
            schedule.receive(
                    partner, DESTINATION + call.in.offset(partner) + at, Math.min(piece, call.in.bytes(partner) - at));
        }
        if (hasOwn && !call.inPlace) {
            schedule.copy(
                    SOURCE + call.out.offset(self) + at,
                    DESTINATION + call.in.offset(self) + at,
                    Math.min(piece, call.bytes - at));
        }
        return end < team.size();
    }

    /** Bruck's algorithm: a block whose target is d ranks ahead makes one hop for each set bit of d. */
    private void relay(long bytes) {
        int self = team.self();
        int size = team.size();
        long total = size * bytes;
        long byDistance = schedule.temporary(total);
        long outbox = schedule.temporary(total / 2);
        long inbox = schedule.temporary(total / 2);
        schedule.copy(SOURCE + self * bytes, byDistance, total - self * bytes);
        schedule.copy(SOURCE, byDistance + total - self * bytes, self * bytes);
        for (int hop = 1; hop < size; hop *= 2) {
            // Every second run of blocks makes this hop. The last of them may be short.
            long run = hop * bytes;
            long runs = size / (2L * hop);
            long lastAt = (2 * runs + 1) * run;
            long lastBytes = Math.max(0, total - lastAt);
            schedule.copy(byDistance + run, 2 * run, outbox, run, run, runs);
            schedule.copy(byDistance + lastAt, outbox + runs * run, lastBytes);
            schedule.send(team.rank(self + hop), outbox, runs * run + lastBytes);
            schedule.receive(team.rank(self - hop), inbox, runs * run + lastBytes);
            schedule.await();
            schedule.copy(inbox, run, byDistance + run, 2 * run, run, runs);
            schedule.copy(inbox + runs * run, byDistance + lastAt, lastBytes);
        }
        schedule.copy(byDistance, bytes, DESTINATION + self * bytes, -bytes, bytes, self + 1L);
        schedule.copy(
                byDistance + (self + 1) * bytes, bytes, DESTINATION + total - bytes, -bytes, bytes, size - self - 1L);
    }
}

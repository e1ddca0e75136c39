package dev.yonder.internal.protocol.collective;

import static dev.yonder.internal.protocol.collective.Schedule.DESTINATION;
import static dev.yonder.internal.protocol.collective.Schedule.SEGMENT_BYTES;
import static dev.yonder.internal.protocol.collective.Schedule.SOURCE;

/** Chooses the algorithms of the calls that reduce. A batch is one segment of the data. */
final class CombinationPlans {
    /** In two tiers segments are short, so that the mates' copies for one overlap with the leaders' work on another. */
    private static final long LAYERED_SEGMENT_BYTES = 2 * Slots.CAPACITY;

    private final Schedule schedule;
    private final Group team;
    private final Tiers byHost;
    /** Tiers that keep the order of the ranks, for operators that may not commute. */
    private final Tiers inOrder;

    private final Folds folds;
    private final Rings rings;
    private final Starts starts = new Starts();

    CombinationPlans(Schedule schedule, Group team, Tiers byHost, Tiers inOrder) {
        this.schedule = schedule;
        this.team = team;
        this.byHost = byHost;
        this.inOrder = inOrder;
        this.folds = new Folds(schedule);
        this.rings = new Rings(schedule);
    }

    private Tiers tiers(Call call) {
        return call.commutes() ? byHost : inOrder;
    }

    /** The size that cuts the data into even segments, which pass a limit by less than a unit. */
    private static long segment(Call call, long limit) {
        if (call.bytes <= limit) {
            return call.bytes;
        }
        return Math.ceilDiv(Math.ceilDiv(call.bytes, Math.ceilDiv(call.bytes, limit)), call.unit()) * call.unit();
    }

    private static long limit(Tiers tiers) {
        return tiers.hosts.isLayered() ? LAYERED_SEGMENT_BYTES : SEGMENT_BYTES;
    }

    private static long operand(Call call) {
        return call.inPlace ? DESTINATION : SOURCE;
    }

    boolean allReduce(Call call, long batch) {
        Tiers tiers = tiers(call);
        Group leaders = tiers.leaders;
        boolean ring = !tiers.hosts.isLayered() && Folds.allReducesByRing(leaders, call.bytes, call.commutes());
        long segment = segment(call, ring ? leaders.size() * Rings.PIECE_BYTES : limit(tiers));
        long at = batch * segment;
        long bytes = Math.min(segment, call.bytes - at);
        long from = operand(call) + at;
        long into = DESTINATION + at;
        boolean more = at + bytes < call.bytes;
        if (tiers.isOneHost()) {
            tiers.reduce(from, into, bytes, Rounds.ALL, call.unit());
        } else if (tiers.mates.size() == 1) {
            folds.allReduce(leaders, from, into, bytes, call.unit(), call.commutes());
        } else {
            // The mates copy out the last segment, and copy in the next, while their leader is on the network.
            tiers.reduce(from, into, bytes, 0, call.unit());
            if (batch > 0) {
                tiers.broadcast(0, into - segment, segment);
            }
            if (tiers.leads()) {
                folds.allReduce(leaders, into, into, bytes, call.unit(), call.commutes());
            }
            if (!more) {
                tiers.broadcast(0, into, bytes);
            }
        }
        return more;
    }

    boolean reduce(Call call, long batch) {
        Tiers tiers = tiers(call);
        long segment = segment(call, limit(tiers));
        long at = batch * segment;
        long bytes = Math.min(segment, call.bytes - at);
        if (tiers.isOneHost()) {
            tiers.reduce(operand(call) + at, DESTINATION + at, bytes, call.root, call.unit());
        } else {
            reduceAmongHosts(call, tiers, at, bytes);
        }
        return at + bytes < call.bytes;
    }

    private void reduceAmongHosts(Call call, Tiers tiers, long at, long bytes) {
        int self = team.self();
        int topHost = call.commutes() ? tiers.hosts.hostOf(call.root) : 0;
        int top = tiers.leaders.rank(topHost);
        long work = self == call.root ? DESTINATION + at : schedule.temporary(tiers.leads() ? bytes : 0);
        long own = operand(call) + at;
        if (tiers.mates.size() > 1) {
            tiers.reduce(own, work, bytes, 0, call.unit());
            own = work;
        }
        if (tiers.leads()) {
            folds.reduce(tiers.leaders.from(topHost), own, work, bytes, call.unit());
        }
        if (self == top && self != call.root) {
            schedule.sendOneWay(call.root, work, bytes);
        } else if (self == call.root && self != top) {
            schedule.receiveOneWay(top, work, bytes);
        }
    }

    boolean scan(Call call, long batch) {
        int self = team.self();
        SlotFolds onSlots = byHost.isOneHost() ? byHost.slotFolds(call.unit()) : null;
        long segment = segment(call, onSlots == null ? SEGMENT_BYTES : Slots.CAPACITY - call.unit());
        long at = batch * segment;
        long bytes = Math.min(segment, call.bytes - at);
        long from = operand(call) + at;
        long into = DESTINATION + at;
        if (onSlots != null) {
            onSlots.scan(from, into, bytes, call.pattern == Call.Pattern.SCAN);
        } else if (call.pattern == Call.Pattern.SCAN) {
            schedule.copy(folds.scan(team, from, into, bytes), into, bytes);
        } else {
            long inclusive = folds.scan(team, from, schedule.temporary(bytes), bytes);
            if (self + 1 < team.size()) {
                schedule.sendOneWay(self + 1, inclusive, bytes);
            }
            if (self > 0) {
                schedule.receiveOneWay(self - 1, into, bytes);
            }
        }
        return at + bytes < call.bytes;
    }

    /** A batch has one piece of every block. */
    boolean reduceScatter(Call call, long batch) {
        Tiers tiers = tiers(call);
        Partition blocks = call.out;
        SlotFolds onSlots = tiers.isOneHost() ? tiers.slotFolds(call.unit()) : null;
        if (onSlots != null) {
            return onSlots.reduceScatter(blocks, batch, call.unit());
        }
        boolean flat = tiers.leaders.size() == team.size() && team.size() > 1;
        if (flat && call.commutes() && Rings.pays(team, blocks.total())) {
            blocks.cutLargest(Rings.PIECE_BYTES, call.unit());
            rings.reduceScatter(team, blocks, batch, SOURCE, DESTINATION + blocks.pieceStart(team.self(), batch));
        } else {
            blocks.cut(SEGMENT_BYTES, call.unit());
            reduceScatterByHalving(call, tiers, batch);
        }
        return batch + 1 < blocks.pieces();
    }

    /** Packs the pieces host by host, in the order in which halving deals them out to the leaders. */
    private void reduceScatterByHalving(Call call, Tiers tiers, long batch) {
        Partition blocks = call.out;
        Group leaders = tiers.leaders;
        Hosts hosts = tiers.hosts;
        long packed = schedule.temporary(blocks.batchBytes(batch));
        starts.listed(leaders.coreSize());
        long at = 0;
        long ownAt = 0;
        long hostAt = 0;
        long hostBytes = 0;
        for (int position = 0; position < leaders.coreSize(); position++) {
            starts.set(position, at);
            int core = Folds.coreAt(leaders, position, call.commutes());
            int end = hosts.start(leaders.indexOfCore(core + 1));
            for (int place = hosts.start(leaders.indexOfCore(core)); place < end; place++) {
                int rank = hosts.rankAt(place);
                long bytes = blocks.pieceBytes(rank, batch);
                schedule.copy(SOURCE + blocks.pieceOffset(rank, batch), packed + at, bytes);
                ownAt = rank == team.self() ? at : ownAt;
                hostAt = rank == tiers.mates.rank(0) ? at : hostAt;
                hostBytes += hosts.hostOf(rank) == leaders.self() ? bytes : 0;
                at += bytes;
            }
        }
        starts.set(leaders.coreSize(), at);
        tiers.reduce(packed, packed, at, 0, call.unit());
        if (tiers.leads()) {
            folds.reduceScatter(leaders, packed, starts, hostAt, hostBytes, call.commutes());
        }
        tiers.broadcast(0, packed + hostAt, hostBytes);
        int self = team.self();
        schedule.copy(packed + ownAt, DESTINATION + blocks.pieceStart(self, batch), blocks.pieceBytes(self, batch));
    }
}

package dev.yonder.internal.protocol.collective;

import static dev.yonder.internal.protocol.collective.Schedule.DESTINATION;
import static dev.yonder.internal.protocol.collective.Schedule.SEGMENT_BYTES;
import static dev.yonder.internal.protocol.collective.Schedule.SOURCE;

/** Chooses the algorithms of the calls that reduce. A batch is one segment of the data. */
final class ReductionPlans {
    /**
     * With several ranks on each of several hosts, segments are short. The copies within a host for one segment then
     * overlap the leaders' network traffic for another.
     */
    private static final long LAYERED_SEGMENT_BYTES = Slots.CAPACITY;

    private final Schedule schedule;
    private final Group team;
    private final Hierarchy byHost;
    /** A hierarchy that keeps the ranks in order, for operators that may not commute. */
    private final Hierarchy inOrder;

    private final ReductionAlgorithms algorithms;
    private final RingAlgorithms rings;
    private final BlockOffsets starts = new BlockOffsets();

    ReductionPlans(Schedule schedule, Group team, Hierarchy byHost, Hierarchy inOrder) {
        this.schedule = schedule;
        this.team = team;
        this.byHost = byHost;
        this.inOrder = inOrder;
        this.algorithms = new ReductionAlgorithms(schedule);
        this.rings = new RingAlgorithms(schedule);
    }

    private Hierarchy hierarchy(Call call) {
        return call.commutes() ? byHost : inOrder;
    }

    /**
     * Returns the segment size that divides the data evenly. It exceeds the limit by less than one {@link Call#unit}.
     */
    private static long segment(Call call, long limit) {
        if (call.bytes <= limit) {
            return call.bytes;
        }
        return Math.ceilDiv(Math.ceilDiv(call.bytes, Math.ceilDiv(call.bytes, limit)), call.unit()) * call.unit();
    }

    private static long limit(Hierarchy hierarchy) {
        return hierarchy.hosts.isLayered() ? LAYERED_SEGMENT_BYTES : SEGMENT_BYTES;
    }

    private static long operand(Call call) {
        return call.inPlace ? DESTINATION : SOURCE;
    }

    boolean allReduce(Call call, long batch) {
        Hierarchy hierarchy = hierarchy(call);
        Group leaders = hierarchy.leaders;
        boolean ring = !hierarchy.hosts.isLayered()
                && ReductionAlgorithms.allReducesByRing(leaders, call.bytes, call.commutes());
        long segment = segment(call, ring ? leaders.size() * RingAlgorithms.PIECE_BYTES : limit(hierarchy));
        long at = batch * segment;
        long bytes = Math.min(segment, call.bytes - at);
        long from = operand(call) + at;
        long into = DESTINATION + at;
        boolean more = at + bytes < call.bytes;
        if (hierarchy.isOneHost()) {
            hierarchy.reduce(from, into, bytes, SlotRounds.ALL, call.unit());
        } else if (hierarchy.hostMembers.size() == 1) {
            algorithms.allReduce(leaders, from, into, bytes, call.unit(), call.commutes());
        } else {
            // While their leader is on the network, the local ranks copy the previous segment out and the next one in.
            hierarchy.reduce(from, into, bytes, 0, call.unit());
            if (batch > 0) {
                hierarchy.broadcast(0, into - segment, segment);
            }
            if (hierarchy.leads()) {
                algorithms.allReduce(leaders, into, into, bytes, call.unit(), call.commutes());
            }
            if (!more) {
                hierarchy.broadcast(0, into, bytes);
            }
        }
        return more;
    }

    boolean reduce(Call call, long batch) {
        Hierarchy hierarchy = hierarchy(call);
        long segment = segment(call, limit(hierarchy));
        long at = batch * segment;
        long bytes = Math.min(segment, call.bytes - at);
        if (hierarchy.isOneHost()) {
            hierarchy.reduce(operand(call) + at, DESTINATION + at, bytes, call.root, call.unit());
        } else {
            reduceAmongHosts(call, hierarchy, at, bytes);
        }
        return at + bytes < call.bytes;
    }

    private void reduceAmongHosts(Call call, Hierarchy hierarchy, long at, long bytes) {
        int self = team.self();
        int topHost = call.commutes() ? hierarchy.hosts.hostOf(call.root) : 0;
        int top = hierarchy.leaders.rank(topHost);
        long work = self == call.root ? DESTINATION + at : schedule.temporary(hierarchy.leads() ? bytes : 0);
        long own = operand(call) + at;
        if (hierarchy.hostMembers.size() > 1) {
            hierarchy.reduce(own, work, bytes, 0, call.unit());
            own = work;
        }
        if (hierarchy.leads()) {
            algorithms.reduce(hierarchy.leaders.from(topHost), own, work, bytes, call.unit());
        }
        if (self == top && self != call.root) {
            schedule.sendOneWay(call.root, work, bytes);
        } else if (self == call.root && self != top) {
            schedule.receiveOneWay(top, work, bytes);
        }
    }

    boolean scan(Call call, long batch) {
        int self = team.self();
        SlotReductions onSlots = byHost.isOneHost() ? byHost.slotReductions(call.unit()) : null;
        long segment = segment(call, onSlots == null ? SEGMENT_BYTES : Slots.CAPACITY - call.unit());
        long at = batch * segment;
        long bytes = Math.min(segment, call.bytes - at);
        long from = operand(call) + at;
        long into = DESTINATION + at;
        if (onSlots != null) {
            onSlots.scan(from, into, bytes, call.pattern == Call.Pattern.SCAN);
        } else if (call.pattern == Call.Pattern.SCAN) {
            schedule.copy(algorithms.scan(team, team.size(), from, into, bytes), into, bytes);
        } else {
            // Nobody needs the last rank's operand.
            long inclusive = algorithms.scan(team, team.size() - 1, from, schedule.temporary(bytes), bytes);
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
        Hierarchy hierarchy = hierarchy(call);
        Partition blocks = call.out;
        SlotReductions onSlots = hierarchy.isOneHost() ? hierarchy.slotReductions(call.unit()) : null;
        if (onSlots != null) {
            return onSlots.reduceScatter(blocks, batch, call.unit());
        }
        boolean flat = hierarchy.leaders.size() == team.size() && team.size() > 1;
        if (flat && call.commutes() && RingAlgorithms.pays(team, blocks.total())) {
            blocks.cutLargest(RingAlgorithms.PIECE_BYTES, call.unit());
            rings.reduceScatter(team, blocks, batch, SOURCE, DESTINATION + blocks.pieceStart(team.self(), batch));
        } else {
            blocks.cut(SEGMENT_BYTES, call.unit());
            reduceScatterByHalving(call, hierarchy, batch);
        }
        return batch + 1 < blocks.pieces();
    }

    /** Packs the pieces host by host, in the order in which recursive halving distributes them to the leaders. */
    private void reduceScatterByHalving(Call call, Hierarchy hierarchy, long batch) {
        Partition blocks = call.out;
        Group leaders = hierarchy.leaders;
        Hosts hosts = hierarchy.hosts;
        long packed = schedule.temporary(blocks.batchBytes(batch));
        starts.listed(leaders.coreSize());
        long at = 0;
        long ownAt = 0;
        long hostAt = 0;
        long hostBytes = 0;
        for (int position = 0; position < leaders.coreSize(); position++) {
            starts.set(position, at);
            int core = ReductionAlgorithms.coreAt(leaders, position, call.commutes());
            int end = hosts.start(leaders.indexOfCore(core + 1));
            for (int place = hosts.start(leaders.indexOfCore(core)); place < end; place++) {
                int rank = hosts.rankAt(place);
                long bytes = blocks.pieceBytes(rank, batch);
                schedule.copy(SOURCE + blocks.pieceOffset(rank, batch), packed + at, bytes);
                ownAt = rank == team.self() ? at : ownAt;
                hostAt = rank == hierarchy.hostMembers.rank(0) ? at : hostAt;
                hostBytes += hosts.hostOf(rank) == leaders.self() ? bytes : 0;
                at += bytes;
            }
        }
        starts.set(leaders.coreSize(), at);
        hierarchy.reduce(packed, packed, at, 0, call.unit());
        if (hierarchy.leads()) {
            algorithms.reduceScatter(leaders, packed, starts, hostAt, hostBytes, call.commutes());
        }
        hierarchy.broadcast(0, packed + hostAt, hostBytes);
        int self = team.self();
        schedule.copy(packed + ownAt, DESTINATION + blocks.pieceStart(self, batch), blocks.pieceBytes(self, batch));
    }
}

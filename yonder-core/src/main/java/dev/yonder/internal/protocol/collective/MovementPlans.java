package dev.yonder.internal.protocol.collective;

import static dev.yonder.internal.protocol.collective.Schedule.DESTINATION;
import static dev.yonder.internal.protocol.collective.Schedule.SEGMENT_BYTES;
import static dev.yonder.internal.protocol.collective.Schedule.SOURCE;

import org.jspecify.annotations.Nullable;

/** Chooses the algorithms of the calls that move data unchanged. Each method plans a batch, and tells whether more follow. */
final class MovementPlans {
    /** Larger blocks go straight between the root and each rank, since passing them on costs more than it saves. */
    private static final long LARGEST_RELAYED_BYTES = 4 << 10;

    /** A broadcast's pieces are no shorter than this. */
    private static final long LEAST_PIECE_BYTES = 32 << 10;

    private final Schedule schedule;
    private final Group team;
    private final Hierarchy flat;
    private final Hierarchy byHost;
    private final TreeAlgorithms trees;
    private final RingAlgorithms rings;
    private final AllToAll allToAll;
    private final BlockOffsets starts = new BlockOffsets();
    private final BlockOffsets localStarts = new BlockOffsets();
    private final int self;
    private final int size;

    /** The algorithms on the slots, if all members share them. */
    private final @Nullable SlotMovements onSlots;

    /** The same for blocks of different sizes, if the team is also small enough. */
    private final @Nullable UnevenMovements unevenOnSlots;

    MovementPlans(Schedule schedule, Hierarchy flat, Hierarchy byHost) {
        this.schedule = schedule;
        this.team = flat.leaders;
        this.flat = flat;
        this.byHost = byHost;
        this.trees = new TreeAlgorithms(schedule);
        this.rings = new RingAlgorithms(schedule);
        this.allToAll = new AllToAll(schedule, team);
        this.self = team.self();
        this.size = team.size();
        this.onSlots = byHost.isOneHost() ? byHost.slotMovements : null;
        SlotRounds rounds = byHost.isOneHost() && size <= UnevenMovements.LARGEST_TEAM ? byHost.rounds : null;
        this.unevenOnSlots = rounds == null ? null : new UnevenMovements(schedule, rounds);
    }

    /**
     * Uses two levels only if there are several hosts and one has several members. Otherwise leaders would save no
     * network traffic.
     */
    private Hierarchy hierarchy() {
        return byHost.hosts.isLayered() ? byHost : flat;
    }

    boolean broadcast(Call call, long batch) {
        long data = self == call.root ? SOURCE : DESTINATION;
        if (onSlots == null) {
            return broadcastAmongHosts(call, data, batch);
        }
        long at = batch * SEGMENT_BYTES;
        onSlots.broadcast(call.root, data + at, Math.min(SEGMENT_BYTES, call.bytes - at));
        return at + SEGMENT_BYTES < call.bytes;
    }

    private boolean broadcastAmongHosts(Call call, long data, long batch) {
        Hierarchy hierarchy = hierarchy();
        Group leaders = hierarchy.leaders.from(hierarchy.hosts.hostOf(call.root));
        boolean hasRoot = leaders.self() == 0;
        int first = hasRoot ? hierarchy.hosts.localRankOf(call.root) : 0;
        if (call.bytes < 2 * LEAST_PIECE_BYTES || (size <= 3 && !hierarchy.hosts.isLayered())) {
            if (hasRoot && first > 0) {
                hierarchy.broadcast(first, data, call.bytes);
            }
            if (hierarchy.leads()) {
                trees.broadcast(leaders, data, call.bytes);
            }
            if (first == 0) {
                hierarchy.broadcast(0, data, call.bytes);
            }
            return false;
        }
        // With more pieces than the tree has levels, filling the pipeline is the lesser part of the time.
        long piece = Math.clamp(call.bytes / (4L * leaders.depth()), LEAST_PIECE_BYTES, RingAlgorithms.PIECE_BYTES);
        if (hierarchy.leads()) {
            trees.relay(leaders, data, call.bytes, piece, batch);
        }
        long at = (hasRoot ? batch : batch - 1) * piece;
        if (at >= 0 && at < call.bytes) {
            hierarchy.broadcast(first, data + at, Math.min(piece, call.bytes - at));
        }
        return batch * piece < call.bytes;
    }

    /** Broadcasts a few bytes from each host's leader to its local ranks. */
    boolean broadcastOnHost(Call call) {
        byHost.broadcast(0, DESTINATION, call.bytes);
        return false;
    }

    boolean gather(Call call, long batch) {
        boolean equal = !call.hasBlocks;
        if (equal && onSlots != null) {
            return onSlots.gather(call, batch, call.root);
        } else if (unevenOnSlots != null) {
            return unevenOnSlots.plan(call);
        } else if (equal && call.bytes <= LARGEST_RELAYED_BYTES) {
            return relay(call, batch, true);
        } else if (self != call.root) {
            schedule.sendOneWay(call.root, SOURCE, call.bytes);
            return false;
        }
        for (int step = firstStep(batch); step < Math.min(size, firstStep(batch + 1)); step++) {
            int rank = team.wrap(self + step);
            schedule.receiveOneWay(rank, DESTINATION + call.in.offset(rank), call.in.bytes(rank));
        }
        if (batch == 0 && !call.inPlace) {
            schedule.copy(SOURCE, DESTINATION + call.in.offset(self), call.bytes);
        }
        return firstStep(batch + 1) < size;
    }

    boolean scatter(Call call, long batch) {
        boolean equal = !call.hasBlocks;
        if (equal && onSlots != null) {
            return onSlots.scatter(call, batch);
        } else if (unevenOnSlots != null) {
            return unevenOnSlots.plan(call);
        } else if (equal && call.bytes <= LARGEST_RELAYED_BYTES) {
            return relay(call, batch, false);
        } else if (self != call.root) {
            schedule.receiveOneWay(call.root, DESTINATION, call.bytes);
            return false;
        }
        for (int step = firstStep(batch); step < Math.min(size, firstStep(batch + 1)); step++) {
            int rank = team.wrap(self + step);
            schedule.sendOneWay(rank, SOURCE + call.out.offset(rank), call.out.bytes(rank));
        }
        if (batch == 0 && !call.inPlace) {
            schedule.copy(SOURCE + call.out.offset(self), DESTINATION, call.bytes);
        }
        return firstStep(batch + 1) < size;
    }

    private static int firstStep(long batch) {
        return 1 + (int) batch * AllToAll.PARTNERS_AT_ONCE;
    }

    /**
     * Gathers or scatters one piece of each of the equal blocks along a binomial tree. The root's temporary holds the
     * blocks rotated, with its own first.
     */
    private boolean relay(Call call, long batch, boolean gathers) {
        Group group = team.from(call.root);
        long most = Math.max(1, SEGMENT_BYTES / size);
        long at = batch * most;
        long piece = Math.min(most, call.bytes - at);
        long subtree = schedule.temporary(piece * group.span(group.self()));
        long wrapped = subtree + (size - self) * piece;
        starts.every(piece, piece * size);
        if (gathers) {
            schedule.copy(SOURCE + at, subtree, piece);
            trees.gather(group, subtree, starts);
            if (self == call.root) {
                schedule.copy(subtree, piece, DESTINATION + self * call.bytes + at, call.bytes, piece, size - self);
                schedule.copy(wrapped, piece, DESTINATION + at, call.bytes, piece, self);
            }
        } else {
            if (self == call.root) {
                schedule.copy(SOURCE + self * call.bytes + at, call.bytes, subtree, piece, piece, size - self);
                schedule.copy(SOURCE + at, call.bytes, wrapped, piece, piece, self);
            }
            trees.scatter(group, subtree, starts);
            schedule.copy(subtree, DESTINATION + at, piece);
        }
        return at + piece < call.bytes;
    }

    boolean allGather(Call call, long batch) {
        if (onSlots != null) {
            return onSlots.gather(call, batch, SlotRounds.ALL);
        }
        Partition blocks = call.in;
        boolean layered = byHost.hosts.isLayered();
        boolean ring = RingAlgorithms.pays(team, blocks.total());
        if (layered || !(ring || blocks.isEqual())) {
            blocks.cut(SEGMENT_BYTES, Slots.LINE_BYTES);
            allGatherPacked(blocks, hierarchy(), batch);
            return batch + 1 < blocks.pieces();
        }
        if (!call.inPlace) {
            schedule.copy(SOURCE, DESTINATION + blocks.offset(self), call.bytes);
        }
        if (ring) {
            rings.allGather(team, blocks, 0, DESTINATION);
        } else {
            trees.allGather(team, DESTINATION, starts.every(call.bytes, blocks.total()));
        }
        return false;
    }

    /** Works on a piece of every block, packed in the order by host. */
    private void allGatherPacked(Partition blocks, Hierarchy hierarchy, long batch) {
        Hosts hosts = hierarchy.hosts;
        int firstLocal = hosts.start(hierarchy.leaders.self());
        starts.listed(hosts.count());
        localStarts.listed(hierarchy.hostMembers.size());
        long total = 0;
        for (int host = 0; host < hosts.count(); host++) {
            starts.set(host, total);
            for (int place = hosts.start(host); place < hosts.start(host + 1); place++) {
                total += blocks.pieceBytes(hosts.rankAt(place), batch);
                if (host == hierarchy.leaders.self()) {
                    localStarts.set(place - firstLocal + 1, total - starts.at(host));
                }
            }
        }
        starts.set(hosts.count(), total);
        long packed = schedule.temporary(total);
        long own = packed + starts.at(hierarchy.leaders.self()) + localStarts.at(hierarchy.hostMembers.self());
        schedule.copy(SOURCE + blocks.pieceStart(self, batch), own, blocks.pieceBytes(self, batch));
        trees.gather(hierarchy.hostMembers, own, localStarts);
        if (hierarchy.leads()) {
            trees.allGather(hierarchy.leaders, packed, starts);
        }
        hierarchy.broadcast(0, packed, total);
        long at = packed;
        for (int place = 0; place < size; place++) {
            int rank = hosts.rankAt(place);
            schedule.copy(at, DESTINATION + blocks.pieceOffset(rank, batch), blocks.pieceBytes(rank, batch));
            at += blocks.pieceBytes(rank, batch);
        }
    }

    boolean allToAll(Call call, long batch) {
        if (onSlots != null && !call.hasBlocks) {
            return onSlots.allToAll(call, batch);
        }
        return unevenOnSlots != null ? unevenOnSlots.plan(call) : allToAll.plan(call, batch);
    }
}

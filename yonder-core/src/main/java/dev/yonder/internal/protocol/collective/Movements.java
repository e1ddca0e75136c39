package dev.yonder.internal.protocol.collective;

import static dev.yonder.internal.protocol.collective.Call.UNUSED;

import dev.yonder.data.Blocks;
import dev.yonder.internal.message.Members;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A team's calls that move data unchanged: checks their arguments and chooses their algorithms. No blocks mean equal ones. */
public final class Movements {
    /** Larger blocks go straight between the root and each rank, since passing them on costs more than it saves. */
    private static final long LARGEST_RELAYED_BYTES = 4 << 10;

    private final Members members;
    private final Hosts tiers;
    private final Group team;
    private final int self;
    private final int size;

    Movements(Members members, Hosts hosts) {
        this.members = members;
        this.tiers = hosts.tiers();
        this.self = members.rank();
        this.size = members.size();
        this.team = new Group(size, self, rank -> rank);
    }

    public Call broadcast(int root, MemorySegment data) {
        Collective kind = Collective.BROADCAST;
        boolean isRoot = self == root;
        return new Call(
                kind,
                signature(kind, root),
                data.byteSize(),
                isRoot ? data : UNUSED,
                isRoot ? UNUSED : data,
                (schedule, source, destination) -> {
                    Group neighbours = tiers.neighbours(self, root);
                    if (neighbours.self() == 0) {
                        Trees.broadcast(schedule, tiers.leaders(self, root), isRoot ? source : destination);
                    }
                    Trees.broadcast(schedule, neighbours, isRoot ? source : destination);
                });
    }

    public Call gather(int root, MemorySegment mine, MemorySegment all, @Nullable Blocks blocks) {
        Collective kind = blocks == null ? Collective.GATHER : Collective.GATHER_BLOCKS;
        long signature = signature(kind, root);
        long extent = blocks == null ? mine.byteSize() : 0;
        boolean relayed = blocks == null && extent <= LARGEST_RELAYED_BYTES;
        if (self != root) {
            return new Call(kind, signature, extent, mine, UNUSED, (schedule, source, _) -> {
                if (relayed) {
                    relayUp(schedule, root, source);
                } else {
                    schedule.send(root, source);
                }
            });
        }
        Partition partition = Partition.ofDestination(all, blocks, size);
        partition.checkOwn("source", mine, self);
        return new Call(kind, signature, extent, mine, all, (schedule, source, destination) -> {
            if (relayed) {
                rotate(schedule, relayUp(schedule, root, source), destination, (size - root) * extent);
                return;
            }
            MemorySegment own = partition.block(destination, self);
            schedule.copy(schedule.apart(source, own, own), own);
            for (int step = 1; step < size; step++) {
                schedule.receive(team.rank(self + step), partition.block(destination, team.rank(self + step)));
            }
        });
    }

    /** Gives the blocks of this rank's subtree, from its own on. */
    private MemorySegment relayUp(Schedule schedule, int root, MemorySegment own) {
        Group group = team.from(root);
        long bytes = own.byteSize();
        MemorySegment subtree = schedule.temporary(bytes * group.span(group.self()));
        schedule.copy(own, subtree.asSlice(0, bytes));
        Trees.gather(schedule, group, subtree, index -> index * bytes);
        return subtree;
    }

    public Call scatter(int root, MemorySegment all, @Nullable Blocks blocks, MemorySegment mine) {
        Collective kind = blocks == null ? Collective.SCATTER : Collective.SCATTER_BLOCKS;
        long signature = signature(kind, root);
        long extent = blocks == null ? mine.byteSize() : 0;
        boolean relayed = blocks == null && extent <= LARGEST_RELAYED_BYTES;
        if (self != root) {
            return new Call(kind, signature, extent, UNUSED, mine, (schedule, _, destination) -> {
                if (relayed) {
                    relayDown(schedule, root, UNUSED, destination);
                } else {
                    schedule.receive(root, destination);
                }
            });
        }
        Partition partition = Partition.ofSource(all, blocks, size);
        partition.checkOwn("destination", mine, self);
        return new Call(kind, signature, extent, all, mine, (schedule, source, destination) -> {
            if (relayed) {
                relayDown(schedule, root, source, destination);
                return;
            }
            for (int step = 1; step < size; step++) {
                schedule.send(team.rank(self + step), partition.block(source, team.rank(self + step)));
            }
            schedule.copy(schedule.apart(partition.block(source, self), destination, destination), destination);
        });
    }

    private void relayDown(Schedule schedule, int root, MemorySegment all, MemorySegment own) {
        Group group = team.from(root);
        long bytes = own.byteSize();
        MemorySegment subtree = schedule.temporary(bytes * group.span(group.self()));
        if (self == root) {
            rotate(schedule, all, subtree, root * bytes);
        }
        Trees.scatter(schedule, group, subtree, index -> index * bytes);
        schedule.copy(subtree.asSlice(0, bytes), own);
    }

    /** Copies so that the byte at the cut comes first. */
    static void rotate(Schedule schedule, MemorySegment from, MemorySegment into, long cut) {
        long rest = from.byteSize() - cut;
        schedule.copy(from.asSlice(cut), into.asSlice(0, rest));
        schedule.copy(from.asSlice(0, cut), into.asSlice(rest));
    }

    public Call allGather(MemorySegment mine, MemorySegment all, @Nullable Blocks blocks) {
        return allGather(blocks == null ? Collective.ALL_GATHER : Collective.ALL_GATHER_BLOCKS, mine, all, blocks);
    }

    Call allGather(Collective kind, MemorySegment mine, MemorySegment all, @Nullable Blocks blocks) {
        Partition partition = Partition.ofDestination(all, blocks, size);
        partition.checkOwn("source", mine, self);
        return new Call(
                kind,
                kind.signature(),
                partition.extent(),
                mine,
                all,
                (schedule, source, destination) -> allGather(schedule, source, destination, partition));
    }

    /** Works on the blocks packed in the order by host, which is the destination itself if it is laid out so. */
    private void allGather(Schedule schedule, MemorySegment source, MemorySegment destination, Partition partition) {
        long[] starts = new long[size + 1];
        boolean direct = true;
        for (int place = 0; place < size; place++) {
            direct &= partition.offset(tiers.rankAt(place)) == starts[place];
            starts[place + 1] = starts[place] + partition.bytes(tiers.rankAt(place));
        }
        MemorySegment packed = direct ? destination.asSlice(0, starts[size]) : schedule.temporary(starts[size]);
        Group neighbours = tiers.neighbours(self, 0);
        int first = tiers.start(tiers.hostOf(self));
        MemorySegment fromOwn = packed.asSlice(starts[first + neighbours.self()]);
        MemorySegment own = fromOwn.asSlice(0, source.byteSize());
        schedule.copy(schedule.apart(source, own, own), own);
        Trees.gather(schedule, neighbours, fromOwn, index -> starts[first + index]);
        if (neighbours.self() == 0) {
            Trees.allGather(schedule, tiers.leaders(self, 0), packed, host -> starts[tiers.start(host)]);
        }
        Trees.broadcast(schedule, neighbours, packed);
        for (int place = 0; place < size && !direct; place++) {
            MemorySegment block = partition.block(destination, tiers.rankAt(place));
            schedule.copy(packed.asSlice(starts[place], block.byteSize()), block);
        }
    }

    public Call allToAll(
            MemorySegment outgoing, @Nullable Blocks outBlocks, MemorySegment incoming, @Nullable Blocks inBlocks) {
        Partition out = Partition.ofSource(outgoing, outBlocks, size);
        Partition in = Partition.ofDestination(incoming, inBlocks, size);
        if (out.bytes(self) != in.bytes(self)) {
            throw new IllegalArgumentException("block " + self + " has " + out.bytes(self)
                    + " bytes in the source, but " + in.bytes(self) + " in the destination");
        }
        boolean equal = outBlocks == null && inBlocks == null;
        Collective kind = equal ? Collective.ALL_TO_ALL : Collective.ALL_TO_ALL_BLOCKS;
        long extent = equal ? out.extent() : 0;
        return new Call(kind, kind.signature(), extent, outgoing, incoming, (schedule, source, destination) -> {
            if (equal && AllToAll.isWorthRelaying(size, extent)) {
                AllToAll.relayed(schedule, team, source, destination);
            } else {
                AllToAll.direct(schedule, team, schedule.apart(source, destination, UNUSED), out, destination, in);
            }
        });
    }

    private long signature(Collective kind, int root) {
        members.jobRank(root);
        return kind.signature(null, null, root);
    }
}

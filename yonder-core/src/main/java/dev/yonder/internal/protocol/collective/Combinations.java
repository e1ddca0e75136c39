package dev.yonder.internal.protocol.collective;

import static dev.yonder.internal.protocol.collective.Call.UNUSED;

import dev.yonder.data.Blocks;
import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import dev.yonder.data.Reduction;
import dev.yonder.internal.memory.reduce.ArrayKind;
import dev.yonder.internal.message.Members;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A team's calls that reduce: checks their arguments and chooses their algorithms. */
public final class Combinations {
    private final Members members;
    private final Hosts byHost;
    /** Tiers that keep the order of the ranks, for operators that may not commute. */
    private final Hosts inOrder;

    private final Group team;
    private final int self;

    Combinations(Members members, Hosts hosts) {
        this.members = members;
        this.byHost = hosts.tiers();
        this.inOrder = byHost.keepsOrder() ? byHost : Hosts.separate(members.size());
        this.self = members.rank();
        this.team = new Group(members.size(), self, rank -> rank);
    }

    /** An all-reduce of nothing. */
    public Call barrier() {
        Collective kind = Collective.BARRIER_ASYNC;
        Reduction any = Reduction.of(Op.OR, DataType.BYTE);
        return new Call(
                kind, kind.signature(), 0, UNUSED, UNUSED, (schedule, _, _) -> combineAll(schedule, any, UNUSED));
    }

    public Call reduce(int root, Reduction reduction, MemorySegment operand, MemorySegment result) {
        members.jobRank(root);
        if (self == root) {
            checkSameSize(operand, result);
        }
        MemorySegment written = self == root ? result : UNUSED;
        return call(Collective.REDUCE, root, reduction, operand, written, (schedule, source, destination) -> {
            int top = reduction instanceof Reduction.Predefined ? root : 0;
            Hosts tiers = tiers(reduction);
            Group neighbours = tiers.neighbours(self, top);
            MemorySegment own =
                    self == root ? workspace(schedule, reduction, source, destination) : schedule.temporaryCopy(source);
            Folds folds = new Folds(schedule, reduction, own);
            folds.reduce(neighbours);
            if (neighbours.self() == 0) {
                folds.reduce(tiers.leaders(self, top));
            }
            if (self == root && self == top) {
                schedule.copy(own, destination);
            } else if (self == root) {
                schedule.receive(top, destination);
            } else if (self == top) {
                schedule.send(root, own);
            }
        });
    }

    public Call allReduce(Reduction reduction, MemorySegment operand, MemorySegment result) {
        checkSameSize(operand, result);
        return call(Collective.ALL_REDUCE, Collective.NO_ROOT, reduction, operand, result, (schedule, source, into) -> {
            MemorySegment own = workspace(schedule, reduction, source, into);
            combineAll(schedule, reduction, own);
            schedule.copy(own, into);
        });
    }

    private void combineAll(Schedule schedule, Reduction reduction, MemorySegment own) {
        Hosts tiers = tiers(reduction);
        Group neighbours = tiers.neighbours(self, 0);
        Folds folds = new Folds(schedule, reduction, own);
        folds.reduce(neighbours);
        if (neighbours.self() == 0) {
            folds.allReduce(tiers.leaders(self, 0));
        }
        Trees.broadcast(schedule, neighbours, own);
    }

    public Call scan(Reduction reduction, MemorySegment operand, MemorySegment result) {
        checkSameSize(operand, result);
        return call(Collective.SCAN, Collective.NO_ROOT, reduction, operand, result, (schedule, source, into) -> {
            MemorySegment own = workspace(schedule, reduction, source, into);
            new Folds(schedule, reduction, own).scan(team);
            schedule.copy(own, into);
        });
    }

    public Call exclusiveScan(Reduction reduction, MemorySegment operand, MemorySegment result) {
        checkSameSize(operand, result);
        Collective kind = Collective.EXCLUSIVE_SCAN;
        return call(kind, Collective.NO_ROOT, reduction, operand, result, (schedule, source, into) -> {
            MemorySegment own = schedule.temporaryCopy(source);
            new Folds(schedule, reduction, own).scan(team);
            if (self + 1 < team.size()) {
                schedule.send(self + 1, own);
            }
            if (self > 0) {
                schedule.receive(self - 1, into);
            }
        });
    }

    public Call reduceScatter(Reduction reduction, MemorySegment operand, @Nullable Blocks blocks, MemorySegment mine) {
        Partition partition = Partition.ofSource(operand, blocks, team.size());
        partition.checkOwn("destination", mine, self);
        checkArrays(reduction, operand, mine);
        long[] starts = new long[team.size() + 1];
        for (int rank = 0; rank < team.size(); rank++) {
            checkWhole(reduction, partition.bytes(rank));
            starts[rank + 1] = starts[rank] + partition.bytes(rank);
        }
        Collective kind = blocks == null ? Collective.REDUCE_SCATTER : Collective.REDUCE_SCATTER_BLOCKS;
        long signature = signature(kind, Collective.NO_ROOT, reduction);
        return new Call(kind, signature, partition.extent(), operand, mine, (schedule, source, destination) -> {
            MemorySegment own = schedule.temporary(starts[team.size()]);
            for (int rank = 0; rank < team.size(); rank++) {
                schedule.copy(partition.block(source, rank), own.asSlice(starts[rank], partition.bytes(rank)));
            }
            combineAll(schedule, reduction, own);
            schedule.copy(own.asSlice(starts[self], destination.byteSize()), destination);
        });
    }

    private Hosts tiers(Reduction reduction) {
        return reduction instanceof Reduction.Predefined ? byHost : inOrder;
    }

    /** Memory that starts as the source and can be worked in. A user's reducer never sees the caller's buffers. */
    private static MemorySegment workspace(
            Schedule schedule, Reduction reduction, MemorySegment source, MemorySegment destination) {
        if (reduction instanceof Reduction.Custom) {
            return schedule.temporaryCopy(source);
        }
        schedule.copy(schedule.apart(source, destination, destination), destination);
        return destination;
    }

    private static Call call(
            Collective kind,
            int root,
            Reduction reduction,
            MemorySegment operand,
            MemorySegment result,
            Call.Algorithm algorithm) {
        checkWhole(reduction, operand.byteSize());
        checkArrays(reduction, operand, result);
        return new Call(kind, signature(kind, root, reduction), operand.byteSize(), operand, result, algorithm);
    }

    private static long signature(Collective kind, int root, Reduction reduction) {
        return switch (reduction) {
            case Reduction.Predefined(Op op, DataType type) -> kind.signature(op, type, root);
            case Reduction.Custom custom -> kind.signature(custom.elementBytes(), root);
        };
    }

    private static void checkArrays(Reduction reduction, MemorySegment operand, MemorySegment result) {
        if (reduction instanceof Reduction.Predefined predefined) {
            ArrayKind.check("source", operand, predefined.type());
            ArrayKind.check("destination", result, predefined.type());
        }
    }

    private static void checkWhole(Reduction reduction, long bytes) {
        if (bytes % reduction.elementBytes() != 0) {
            throw new IllegalArgumentException(
                    bytes + " bytes are not a whole number of elements of " + reduction.elementBytes() + " bytes");
        }
    }

    private static void checkSameSize(MemorySegment operand, MemorySegment result) {
        if (operand.byteSize() != result.byteSize()) {
            throw new IllegalArgumentException(
                    "the source has " + operand.byteSize() + " bytes, but the destination has " + result.byteSize());
        }
    }
}

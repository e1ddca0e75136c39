package dev.yonder.internal.protocol.collective;

import dev.yonder.data.Blocks;
import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import dev.yonder.data.Reduction;
import dev.yonder.internal.memory.reduce.ArrayKind;
import dev.yonder.internal.protocol.collective.Call.Pattern;
import dev.yonder.internal.protocol.team.Members;
import org.jspecify.annotations.Nullable;

/** Checks the arguments of a team's reducing collectives, and completes a {@link Call} that has its buffers. */
public final class ReductionCalls {
    private final Collectives team;
    private final Members members;
    private final int self;
    private Reduction.Predefined last = new Reduction.Predefined(Op.SUM, DataType.LONG);

    ReductionCalls(Collectives team, Members members) {
        this.team = team;
        this.members = members;
        this.self = members.rank();
    }

    /**
     * Caches the last reduction, so that a loop allocates nothing. The record is immutable, so a race on the field is
     * harmless.
     */
    public Reduction predefined(Op op, DataType type) {
        Reduction.Predefined known = last;
        if (known.op() != op || known.type() != type) {
            known = new Reduction.Predefined(op, type);
            last = known;
        }
        return known;
    }

    /** A barrier is an all-reduce of zero bytes. */
    public Call barrier(Collective kind) {
        return team.newCall()
                .begin(kind, Pattern.ALL_REDUCE, kind.signature(), 0)
                .sized(0, 0);
    }

    /** An all-reduce of the first {@code count} elements of the call's own {@link Call#words}. */
    Call onWords(Collective kind, long signature, Op op, DataType type, int count) {
        Call call = team.newCall().begin(kind, Pattern.ALL_REDUCE, signature, 0);
        call.source.setOwn(call.wordMemory);
        call.destination.setOwn(call.wordMemory);
        call.reduction = predefined(op, type);
        return call.sized((long) count * type.bytes(), 0);
    }

    public Call reduce(Call call, int root, Reduction reduction) {
        members.jobRank(root);
        if (self == root) {
            checkSameSize(call);
        } else {
            call.destination.clear();
        }
        return complete(call, Collective.REDUCE, Pattern.REDUCE, root, reduction);
    }

    public Call allReduce(Call call, Reduction reduction) {
        return allReduce(call, Collective.ALL_REDUCE, reduction);
    }

    Call allReduce(Call call, Collective kind, Reduction reduction) {
        checkSameSize(call);
        return complete(call, kind, Pattern.ALL_REDUCE, Collective.NO_ROOT, reduction);
    }

    public Call scan(Call call, Reduction reduction) {
        checkSameSize(call);
        return complete(call, Collective.SCAN, Pattern.SCAN, Collective.NO_ROOT, reduction);
    }

    public Call exclusiveScan(Call call, Reduction reduction) {
        checkSameSize(call);
        return complete(call, Collective.EXCLUSIVE_SCAN, Pattern.EXCLUSIVE_SCAN, Collective.NO_ROOT, reduction);
    }

    public Call reduceScatter(Call call, Reduction reduction, @Nullable Blocks blocks) {
        call.out.divideSource(call.source, blocks, members.size());
        call.out.checkOwn("destination", call.destination, self);
        checkArrays(call, reduction);
        for (int rank = blocks == null ? 0 : members.size() - 1; rank >= 0; rank--) {
            checkWhole(reduction, call.out.bytes(rank));
        }
        Collective kind = blocks == null ? Collective.REDUCE_SCATTER : Collective.REDUCE_SCATTER_BLOCKS;
        call.reduction = reduction;
        // The source's blocks may overlap each other, and then a result must not land in one of them.
        long distance = call.out.isAscending() ? -call.out.offset(self) : Call.NEVER_IN_PLACE;
        return call.begin(
                        kind, Pattern.REDUCE_SCATTER, signature(kind, Collective.NO_ROOT, reduction), call.out.extent())
                .sized(call.destination.bytes(), distance);
    }

    private static Call complete(Call call, Collective kind, Pattern pattern, int root, Reduction reduction) {
        long bytes = call.source.bytes();
        checkWhole(reduction, bytes);
        checkArrays(call, reduction);
        call.root = root;
        call.reduction = reduction;
        return call.begin(kind, pattern, signature(kind, root, reduction), bytes)
                .sized(bytes, 0);
    }

    private static long signature(Collective kind, int root, Reduction reduction) {
        return reduction instanceof Reduction.Predefined predefined
                ? kind.signature(predefined.op(), predefined.type(), root)
                : kind.signature(reduction.elementBytes(), root);
    }

    private static void checkArrays(Call call, Reduction reduction) {
        if (reduction instanceof Reduction.Predefined predefined) {
            ArrayKind.check("source", call.source, predefined.type());
            ArrayKind.check("destination", call.destination, predefined.type());
        }
    }

    private static void checkWhole(Reduction reduction, long bytes) {
        if (bytes % reduction.elementBytes() != 0) {
            throw new IllegalArgumentException(
                    bytes + " bytes are not a whole number of elements of " + reduction.elementBytes() + " bytes");
        }
    }

    private static void checkSameSize(Call call) {
        if (call.source.bytes() != call.destination.bytes()) {
            throw new IllegalArgumentException("the source has " + call.source.bytes()
                    + " bytes, but the destination has " + call.destination.bytes());
        }
    }
}

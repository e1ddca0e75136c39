package dev.yonder.internal.protocol.collective;

import static dev.yonder.internal.protocol.collective.Call.UNUSED;

import dev.yonder.data.Blocks;
import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import dev.yonder.data.Reduction;
import dev.yonder.internal.memory.reduce.ArrayKind;
import dev.yonder.internal.protocol.collective.Call.Pattern;
import dev.yonder.internal.protocol.team.Members;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Checks the arguments of a team's reducing collectives, and builds their {@link Call}. */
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
                .on(UNUSED, UNUSED, 0, 0);
    }

    /** An all-reduce of the first {@code count} elements of the call's own {@link Call#words}. */
    Call onWords(Collective kind, long signature, Op op, DataType type, int count) {
        Call call = team.newCall().begin(kind, Pattern.ALL_REDUCE, signature, 0);
        call.reduction = predefined(op, type);
        return call.on(call.wordMemory, call.wordMemory, (long) count * type.bytes(), 0);
    }

    public Call reduce(int root, Reduction reduction, MemorySegment operand, MemorySegment result) {
        members.jobRank(root);
        if (self == root) {
            checkSameSize(operand, result);
        }
        return call(Collective.REDUCE, Pattern.REDUCE, root, reduction, operand, self == root ? result : UNUSED);
    }

    public Call allReduce(Reduction reduction, MemorySegment operand, MemorySegment result) {
        checkSameSize(operand, result);
        return call(Collective.ALL_REDUCE, Pattern.ALL_REDUCE, Collective.NO_ROOT, reduction, operand, result);
    }

    Call allReduce(Collective kind, Op op, long[] values) {
        MemorySegment memory = MemorySegment.ofArray(values);
        return call(kind, Pattern.ALL_REDUCE, Collective.NO_ROOT, predefined(op, DataType.LONG), memory, memory);
    }

    public Call scan(Reduction reduction, MemorySegment operand, MemorySegment result) {
        checkSameSize(operand, result);
        return call(Collective.SCAN, Pattern.SCAN, Collective.NO_ROOT, reduction, operand, result);
    }

    public Call exclusiveScan(Reduction reduction, MemorySegment operand, MemorySegment result) {
        checkSameSize(operand, result);
        return call(Collective.EXCLUSIVE_SCAN, Pattern.EXCLUSIVE_SCAN, Collective.NO_ROOT, reduction, operand, result);
    }

    public Call reduceScatter(Reduction reduction, MemorySegment operand, @Nullable Blocks blocks, MemorySegment mine) {
        Call call = team.newCall();
        call.out.divideSource(operand, blocks, members.size());
        call.out.checkOwn("destination", mine, self);
        checkArrays(reduction, operand, mine);
        for (int rank = blocks == null ? 0 : members.size() - 1; rank >= 0; rank--) {
            checkWhole(reduction, call.out.bytes(rank));
        }
        Collective kind = blocks == null ? Collective.REDUCE_SCATTER : Collective.REDUCE_SCATTER_BLOCKS;
        call.reduction = reduction;
        // The source's blocks may overlap each other, and then a result must not land in one of them.
        long distance = call.out.isAscending() ? -call.out.offset(self) : Call.NEVER_IN_PLACE;
        return call.begin(
                        kind, Pattern.REDUCE_SCATTER, signature(kind, Collective.NO_ROOT, reduction), call.out.extent())
                .on(operand, mine, mine.byteSize(), distance);
    }

    private Call call(
            Collective kind,
            Pattern pattern,
            int root,
            Reduction reduction,
            MemorySegment operand,
            MemorySegment result) {
        long bytes = operand.byteSize();
        checkWhole(reduction, bytes);
        checkArrays(reduction, operand, result);
        Call call = team.newCall().begin(kind, pattern, signature(kind, root, reduction), bytes);
        call.root = root;
        call.reduction = reduction;
        return call.on(operand, result, bytes, 0);
    }

    private static long signature(Collective kind, int root, Reduction reduction) {
        return reduction instanceof Reduction.Predefined predefined
                ? kind.signature(predefined.op(), predefined.type(), root)
                : kind.signature(reduction.elementBytes(), root);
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

package dev.yonder.mpi.collective;

import dev.yonder.Team;
import dev.yonder.data.Blocks;
import dev.yonder.data.Op;
import dev.yonder.data.Reduction;
import dev.yonder.mpi.comm.Context;
import dev.yonder.mpi.data.Data;
import dev.yonder.mpi.data.Items;
import dev.yonder.mpi.data.Operator;
import dev.yonder.mpi.data.Predefined;
import dev.yonder.mpi.data.Scalars;
import dev.yonder.mpi.error.Checks;
import dev.yonder.mpi.request.Operation;
import dev.yonder.mpi.request.Transfer;
import java.lang.foreign.MemorySegment;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * The collectives that combine data. Each waits for its end, or else only starts, and works in place if its two buffers are
 * the same. Both have the same datatype.
 */
public record Reductions(Context context, boolean waits, Operator operator) {
    private MemorySegment source(Data data) {
        return items(data).source();
    }

    private Items items(Data data) {
        return operator.operands(data);
    }

    private CrossReduction across(Data sent) {
        return new CrossReduction(context, waits, operator.reduction(sent.type()));
    }

    public Operation reduce(Data sent, Data result, int root) {
        Role role = Role.of(context, root);
        if (context.isInter() && role != Role.PEER) {
            return role == Role.ROOT ? across(result).receive(items(result)) : CrossReduction.skip(context);
        } else if (context.isInter()) {
            return across(sent).contribute(items(sent), root);
        }
        Reduction reduction = operator.reduction(sent.type());
        Items into = role == Role.ROOT ? items(result) : Items.NONE;
        if (!waits) {
            return Transfer.into(into, context.team().reduceAsync(root, reduction, source(sent), into.destination()));
        }
        context.team().reduce(root, reduction, source(sent), into.destination());
        into.settle();
        return Transfer.DONE;
    }

    public Operation allReduce(Data sent, Data result) {
        Team team = context.team();
        if (context.isInter()) {
            return across(sent).swap(items(sent), items(result), 0);
        } else if (waits && sent.count() == 1 && allReduceScalar(team, sent, result)) {
            return Transfer.DONE;
        }
        Reduction reduction = operator.reduction(sent.type());
        Items into = items(result);
        if (!waits) {
            return Transfer.into(into, team.allReduceAsync(reduction, source(sent), into.destination()));
        }
        team.allReduce(reduction, source(sent), into.destination());
        into.settle();
        return Transfer.DONE;
    }

    /** Reduces one number on the team's shorter path for scalars, and tells whether the call was of that kind. */
    private boolean allReduceScalar(Team team, Data sent, Data result) {
        Predefined element = sent.type().predefined();
        Op op = element == null ? null : operator.forReduction(element);
        if (element == null || op == null || element.unit() != element || element.type.bytes() < Integer.BYTES) {
            return false;
        }
        MemorySegment place = Scalars.place(result.buffer(), result.origin(), element.type);
        long bits = Scalars.read(sent.buffer(), sent.origin(), element.type);
        Scalars.write(
                place,
                result.origin(),
                element.type,
                switch (element) {
                    case INT -> team.allReduceInt(op, (int) bits);
                    case FLOAT -> Float.floatToRawIntBits(team.allReduceFloat(op, Float.intBitsToFloat((int) bits)));
                    case DOUBLE -> Double.doubleToRawLongBits(team.allReduceDouble(op, Double.longBitsToDouble(bits)));
                    default -> team.allReduceLong(op, bits);
                });
        return true;
    }

    public Operation scan(Data sent, Data result) {
        Team team = context.team();
        Reduction reduction = operator.reduction(sent.type());
        Items into = items(result);
        if (!waits) {
            return Transfer.into(into, team.scanAsync(reduction, source(sent), into.destination()));
        }
        team.scan(reduction, source(sent), into.destination());
        into.settle();
        return Transfer.DONE;
    }

    /** Rank 0's result is not looked at. */
    public Operation exclusiveScan(Data sent, Data result) {
        Team team = context.team();
        Reduction reduction = operator.reduction(sent.type());
        Items own = items(sent);
        Items into = team.rank() == 0 ? Items.NONE : items(result);
        MemorySegment destination = team.rank() == 0 ? own.scratch() : into.destination();
        if (!waits) {
            return Transfer.into(into, team.exclusiveScanAsync(reduction, own.source(), destination));
        }
        team.exclusiveScan(reduction, own.source(), destination);
        into.settle();
        return Transfer.DONE;
    }

    /** Gives each rank an equal block. */
    public Operation reduceScatter(Data firstSent, Data result) {
        Team team = context.ownGroup();
        Reduction reduction = operator.reduction(result.type());
        Items into = items(result);
        Items all = items(firstSent.times(team.size()));
        if (context.isInter()) {
            return across(result).swap(all, into, into.bytes() * team.rank());
        } else if (!waits) {
            return Transfer.into(into, team.reduceScatterAsync(reduction, all.source(), into.destination()));
        }
        team.reduceScatter(reduction, all.source(), into.destination());
        into.settle();
        return Transfer.DONE;
    }

    /** Gives each rank its count of items. The counts in the two arguments are not used. */
    public Operation reduceScatter(Data sent, Data result, int[] counts) {
        Team team = context.ownGroup();
        Reduction reduction = operator.reduction(result.type());
        Checks.requireLength(counts.length, team.size(), "counts");
        long[] checked = IntStream.of(counts)
                .limit(team.size())
                .mapToLong(Items::checkedCount)
                .toArray();
        long itemBytes = operator.operand(result.type()).map().layout().bytes();
        Blocks blocks = Blocks.packed(
                LongStream.of(checked).map(count -> count * itemBytes).toArray());
        Items into = items(result.after(0, checked[team.rank()]));
        Items all = items(sent.after(0, LongStream.of(checked).sum()));
        if (context.isInter()) {
            return across(result).swap(all, into, blocks.offset(team.rank()));
        } else if (!waits) {
            return Transfer.into(into, team.reduceScatterAsync(reduction, all.source(), blocks, into.destination()));
        }
        team.reduceScatter(reduction, all.source(), blocks, into.destination());
        into.settle();
        return Transfer.DONE;
    }

    /** Combines two buffers of this rank into the second. */
    public static void local(Operator operator, Data in, Data inOut) {
        Reduction reduction = operator.reduction(in.type());
        Items into = operator.operands(inOut);
        MemorySegment right = into.copy();
        Team.reduceLocally(reduction, operator.operands(in).source(), right);
        into.unpack(right, 0, right.byteSize());
    }
}

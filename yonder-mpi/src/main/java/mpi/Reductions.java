package mpi;

import dev.yonder.Team;
import dev.yonder.data.Blocks;
import dev.yonder.data.Layout;
import dev.yonder.data.Reduction;
import java.lang.foreign.MemorySegment;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Plans the collectives that combine data. Each works in place if its two buffers are the same. */
final class Reductions {
    private final Team team;
    private final Reduction reduction;
    private final Layout operand;

    Reductions(Team team, Datatype type, Op op) {
        this.team = team;
        reduction = op.reduction(type);
        operand = op.operand(type);
    }

    /** Reduces one number on the team's shorter path for scalars, and tells whether the call was of that kind. */
    static boolean allReduceScalar(Team team, Object sendBuffer, Object buffer, int count, Datatype type, Op op) {
        Predefined element = type.predefined();
        dev.yonder.data.Op operator = element == null ? null : op.forReduction(element);
        if (count != 1
                || element == null
                || operator == null
                || element.unit() != element
                || element.type.bytes() < Integer.BYTES) {
            return false;
        }
        MemorySegment result = Scalars.place(buffer, element.type);
        long bits = Scalars.read(sendBuffer, element.type);
        Scalars.write(
                result,
                element.type,
                switch (element) {
                    case INT -> team.allReduceInt(operator, (int) bits);
                    case FLOAT ->
                        Float.floatToRawIntBits(team.allReduceFloat(operator, Float.intBitsToFloat((int) bits)));
                    case DOUBLE ->
                        Double.doubleToRawLongBits(team.allReduceDouble(operator, Double.longBitsToDouble(bits)));
                    default -> team.allReduceLong(operator, bits);
                });
        return true;
    }

    private MemorySegment source(Object buffer, long count) {
        return Items.of(buffer, count, operand).source();
    }

    Plan reduce(Object sendBuffer, Object buffer, int count, int root) {
        Items into = new Movements(team).isRoot(root) ? Items.of(buffer, count, operand) : Items.NONE;
        MemorySegment source = source(sendBuffer, count);
        MemorySegment destination = into.destination();
        return Plan.of(
                () -> team.reduce(root, reduction, source, destination),
                () -> team.reduceAsync(root, reduction, source, destination),
                into::settle);
    }

    Plan allReduce(Object sendBuffer, Object buffer, int count) {
        Items into = Items.of(buffer, count, operand);
        MemorySegment source = source(sendBuffer, count);
        MemorySegment destination = into.destination();
        return Plan.of(
                () -> team.allReduce(reduction, source, destination),
                () -> team.allReduceAsync(reduction, source, destination),
                into::settle);
    }

    Plan scan(Object sendBuffer, Object buffer, int count) {
        Items into = Items.of(buffer, count, operand);
        MemorySegment source = source(sendBuffer, count);
        MemorySegment destination = into.destination();
        return Plan.of(
                () -> team.scan(reduction, source, destination),
                () -> team.scanAsync(reduction, source, destination),
                into::settle);
    }

    Plan exclusiveScan(Object sendBuffer, Object buffer, int count) {
        Items sent = Items.of(sendBuffer, count, operand);
        Items into = team.rank() == 0 ? sent.standIn() : Items.of(buffer, count, operand);
        MemorySegment source = sent.source();
        MemorySegment destination = into.destination();
        return Plan.of(
                () -> team.exclusiveScan(reduction, source, destination),
                () -> team.exclusiveScanAsync(reduction, source, destination),
                into::settle);
    }

    Plan reduceScatter(Object sendBuffer, Object buffer, int count) {
        Items into = Items.of(buffer, count, operand);
        MemorySegment source = source(sendBuffer, (long) count * team.size());
        MemorySegment destination = into.destination();
        return Plan.of(
                () -> team.reduceScatter(reduction, source, destination),
                () -> team.reduceScatterAsync(reduction, source, destination),
                into::settle);
    }

    Plan reduceScatter(Object sendBuffer, Object buffer, int[] counts) {
        Checks.requireLength(counts.length, team.size(), "counts");
        long[] checked = IntStream.of(counts)
                .limit(team.size())
                .mapToLong(Items::checkedCount)
                .toArray();
        Blocks blocks = Blocks.packed(
                LongStream.of(checked).map(count -> count * operand.bytes()).toArray());
        Items into = Items.of(buffer, checked[team.rank()], operand);
        MemorySegment source = source(sendBuffer, LongStream.of(checked).sum());
        MemorySegment destination = into.destination();
        return Plan.of(
                () -> team.reduceScatter(reduction, source, blocks, destination),
                () -> team.reduceScatterAsync(reduction, source, blocks, destination),
                into::settle);
    }

    void local(Object in, Object inOut, int count) {
        Items into = Items.of(inOut, count, operand);
        MemorySegment right = into.copy();
        Team.reduceLocally(reduction, source(in, count), right);
        into.unpack(right, 0, right.byteSize());
    }
}

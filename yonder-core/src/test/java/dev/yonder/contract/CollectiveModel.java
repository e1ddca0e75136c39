package dev.yonder.contract;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.Request;
import dev.yonder.Team;
import dev.yonder.data.Blocks;
import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import dev.yonder.data.Reduction;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/**
 * Makes one rank's collective calls on longs, and compares each result with a plain loop. Each rank chooses for itself whether
 * a call is async, what memory it uses and how its buffers overlap.
 */
final class CollectiveModel {
    static final Reduction SUM = Reduction.of(Op.SUM, DataType.LONG);

    static final Reduction COMPOSITION = Reduction.of(
            (left, right) -> {
                for (long at = 0; at < left.byteSize(); at += Long.BYTES) {
                    right.set(
                            JAVA_LONG_UNALIGNED,
                            at,
                            compose(left.get(JAVA_LONG_UNALIGNED, at), right.get(JAVA_LONG_UNALIGNED, at)));
                }
            },
            Long.BYTES);

    private final Team team;
    private final int self;
    private final int size;
    private final Random own;

    CollectiveModel(Team team, long seed) {
        this.team = team;
        this.self = team.rank();
        this.size = team.size();
        this.own = new Random(new Random(seed * size + self).nextLong());
    }

    /** Composes maps x -> ax + b, with a and b in the halves of a long. It is associative and does not commute. */
    static long compose(long first, long second) {
        int factor = (int) (second >> 32);
        int product = (int) (first >> 32) * factor;
        return (long) product << 32 | Integer.toUnsignedLong((int) first * factor + (int) second);
    }

    /** An element of a rank's source. */
    private static long element(int rank, long index) {
        return (rank * 10_000_019L + index + 1) * 0x9E37_79B9_7F4A_7C15L | 1L << 32;
    }

    private static long fold(Reduction reduction, int ranks, long index) {
        long result = element(0, index);
        for (int rank = 1; rank < ranks; rank++) {
            result = reduction instanceof Reduction.Custom
                    ? compose(result, element(rank, index))
                    : result + element(rank, index);
        }
        return result;
    }

    private static long[] array(int count, IntToLongFunction values) {
        long[] array = new long[count];
        Arrays.setAll(array, values);
        return array;
    }

    private static Blocks packed(int[] counts) {
        return Blocks.packed(IntStream.of(counts).mapToLong(count -> 8L * count).toArray());
    }

    private int before(int[] counts) {
        return IntStream.of(counts).limit(self).sum();
    }

    /** Every call whose blocks are equal, with so many elements for each rank. */
    void checkEqualBlocks(int count, int root) {
        long[] joined = array(count * size, i -> element(i / count, i % count));
        check(
                "broadcast",
                count,
                array(count, i -> element(root, i)),
                0,
                (from, into) -> team.broadcast(root, self == root ? into.copyFrom(from) : into),
                (from, into) -> team.broadcastAsync(root, self == root ? into.copyFrom(from) : into));
        check(
                "gather",
                count,
                self == root ? joined : new long[0],
                self == root ? self * count : 0,
                (from, into) -> team.gather(root, from, into),
                (from, into) -> team.gatherAsync(root, from, into));
        check(
                "scatter",
                self == root ? count * size : 0,
                array(count, i -> element(root, (long) self * count + i)),
                self == root ? -self * count : 0,
                (from, into) -> team.scatter(root, from, into),
                (from, into) -> team.scatterAsync(root, from, into));
        check("allGather", count, joined, self * count, team::allGather, team::allGatherAsync);
        check(
                "allToAll",
                count * size,
                array(count * size, i -> element(i / count, (long) self * count + i % count)),
                0,
                team::allToAll,
                team::allToAllAsync);
        for (Reduction reduction : new Reduction[] {SUM, COMPOSITION}) {
            check(
                    "reduceScatter",
                    count * size,
                    array(count, i -> fold(reduction, size, (long) self * count + i)),
                    -self * count,
                    (from, into) -> team.reduceScatter(reduction, from, into),
                    (from, into) -> team.reduceScatterAsync(reduction, from, into));
        }
    }

    /** Every call that takes blocks, with so many elements for each rank. */
    void checkBlocks(int[] counts, int root) {
        Blocks blocks = packed(counts);
        int total = IntStream.of(counts).sum();
        int start = before(counts);
        long[] joined = IntStream.range(0, size)
                .boxed()
                .flatMapToLong(rank -> Arrays.stream(array(counts[rank], i -> element(rank, i))))
                .toArray();
        check(
                "gather with blocks",
                counts[self],
                self == root ? joined : new long[0],
                self == root ? start : 0,
                (from, into) -> team.gather(root, from, into, blocks),
                (from, into) -> team.gatherAsync(root, from, into, blocks));
        check(
                "scatter with blocks",
                self == root ? total : 0,
                array(counts[self], i -> element(root, (long) start + i)),
                self == root ? -start : 0,
                (from, into) -> team.scatter(root, from, blocks, into),
                (from, into) -> team.scatterAsync(root, from, blocks, into));
        check(
                "allGather with blocks",
                counts[self],
                joined,
                start,
                (from, into) -> team.allGather(from, into, blocks),
                (from, into) -> team.allGatherAsync(from, into, blocks));
        int count = counts[self];
        Blocks incoming = packed(IntStream.range(0, size).map(_ -> count).toArray());
        check(
                "allToAll with blocks",
                total,
                array(count * size, i -> element(i / count, (long) start + i % count)),
                0,
                (from, into) -> team.allToAll(from, blocks, into, incoming),
                (from, into) -> team.allToAllAsync(from, blocks, into, incoming));
        for (Reduction reduction : new Reduction[] {SUM, COMPOSITION}) {
            check(
                    "reduceScatter with blocks",
                    total,
                    array(count, i -> fold(reduction, size, (long) start + i)),
                    -start,
                    (from, into) -> team.reduceScatter(reduction, from, blocks, into),
                    (from, into) -> team.reduceScatterAsync(reduction, from, blocks, into));
        }
    }

    /** Every call that reduces whole buffers of so many elements. */
    void checkReductions(Reduction reduction, int count, int root) {
        long[] all = array(count, i -> fold(reduction, size, i));
        check(
                "allReduce",
                count,
                all,
                0,
                (from, into) -> team.allReduce(reduction, from, into),
                (from, into) -> team.allReduceAsync(reduction, from, into));
        check(
                "reduce",
                count,
                self == root ? all : new long[0],
                0,
                (from, into) -> team.reduce(root, reduction, from, into),
                (from, into) -> team.reduceAsync(root, reduction, from, into));
        check(
                "scan",
                count,
                array(count, i -> fold(reduction, self + 1, i)),
                0,
                (from, into) -> team.scan(reduction, from, into),
                (from, into) -> team.scanAsync(reduction, from, into));
        // Rank 0's destination stays as it is, so there it is the source.
        check(
                "exclusiveScan",
                count,
                self == 0 ? new long[0] : array(count, i -> fold(reduction, self, i)),
                0,
                (from, into) -> team.exclusiveScan(reduction, from, self == 0 ? from : into),
                (from, into) -> team.exclusiveScanAsync(reduction, from, self == 0 ? from : into));
    }

    /** The call is in place when its source starts so many elements behind its destination. */
    private void check(
            String call,
            int count,
            long[] expected,
            int inPlace,
            BiConsumer<MemorySegment, MemorySegment> plain,
            BiFunction<MemorySegment, MemorySegment, Request<?>> async) {
        int distance = new int[] {expected.length, inPlace, 1, -3}[own.nextInt(4)];
        int fromAt = Math.max(distance, 0);
        int intoAt = Math.max(-distance, 0);
        int length = Math.max(fromAt + count, intoAt + expected.length);
        int form = own.nextInt(4);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment memory = form == 0 ? arena.allocate(8L * length) : MemorySegment.ofArray(new long[length]);
            MemorySegment from = memory.asSlice(8L * fromAt, 8L * count)
                    .copyFrom(MemorySegment.ofArray(array(count, i -> element(self, i))));
            MemorySegment into = memory.asSlice(8L * intoAt, 8L * expected.length);
            if (form == 1) {
                async.apply(from, into).await();
            } else {
                plain.accept(from, into);
            }
            assertThat(into.mismatch(MemorySegment.ofArray(expected)))
                    .as(
                            "the first wrong byte of %s from %d elements on rank %d of %d, %d apart, in form %d",
                            call, count, self, size, distance, form)
                    .isEqualTo(-1);
        }
    }
}

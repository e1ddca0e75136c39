package dev.yonder.contract;

import static dev.yonder.contract.CollectiveModel.COMPOSITION;
import static dev.yonder.contract.CollectiveModel.SUM;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.yonder.Job;
import dev.yonder.Request;
import dev.yonder.Team;
import dev.yonder.data.Blocks;
import dev.yonder.data.DataType;
import dev.yonder.data.Located;
import dev.yonder.data.Op;
import dev.yonder.data.Reduction;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.LongBinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class CollectiveTest {
    private static final int[] TEAM_SIZES = {1, 2, 3, 5, 8};
    /** In longs: nothing, eager, and above the eager limit. */
    private static final int[] COUNTS = {0, 3, 2_100};

    /** Teams of each size from the job's last ranks, backwards, so that team ranks are not job ranks. */
    private static void onEverySize(Medium medium, Consumer<Team> body) {
        medium.run(8, job -> {
            for (int size : TEAM_SIZES) {
                if (job.rank() < job.size() - size) {
                    job.abstainFromSplit();
                    continue;
                }
                try (Team team = job.split(0, -job.rank())) {
                    body.accept(team);
                }
            }
        });
    }

    private static long[] data(int seed, int count) {
        long[] data = new long[count];
        Arrays.setAll(data, i -> (seed * 1_000_003L + i + 1) * 0x9E37_79B9_7F4A_7C15L | 1L << 32);
        return data;
    }

    private static long[] fold(LongBinaryOperator operator, int ranks, int count) {
        long[] result = data(0, count);
        for (int rank = 1; rank < ranks; rank++) {
            long[] next = data(rank, count);
            Arrays.setAll(result, i -> operator.applyAsLong(result[i], next[i]));
        }
        return result;
    }

    private static long[] joined(int ranks, IntFunction<long[]> block) {
        return IntStream.range(0, ranks)
                .mapToObj(block)
                .flatMapToLong(LongStream::of)
                .toArray();
    }

    private static MemorySegment of(long[] array) {
        return MemorySegment.ofArray(array);
    }

    private static void assertFills(long[] expected, Consumer<MemorySegment> call) {
        long[] actual = new long[expected.length];
        call.accept(of(actual));
        assertThat(Arrays.mismatch(actual, expected))
                .as("the first wrong element")
                .isEqualTo(-1);
    }

    @OnEveryMedium
    void movesEqualBlocks(Medium medium) {
        onEverySize(medium, team -> {
            int self = team.rank();
            int size = team.size();
            for (int count : COUNTS) {
                MemorySegment mine = of(data(self, count)).asReadOnly();
                long[] all = joined(size, rank -> data(rank, count));
                for (int root : new int[] {0, size * 2 / 3}) {
                    assertFills(
                            data(root, count), into -> team.broadcast(root, self == root ? into.copyFrom(mine) : into));
                    assertFills(self == root ? all : new long[1], into -> team.gather(root, mine, into));
                    assertFills(data(self, count), into -> team.scatter(root, self == root ? of(all) : mine, into));
                }
                assertFills(all, into -> team.allGather(mine, into));
                assertFills(
                        all,
                        into -> team.allGather(
                                into.asSlice(8L * count * self, 8L * count).copyFrom(mine), into));
                MemorySegment outgoing = of(joined(size, rank -> data(self * size + rank, count)));
                long[] incoming = joined(size, rank -> data(rank * size + self, count));
                assertFills(incoming, into -> team.allToAll(outgoing, into));
                assertFills(incoming, into -> team.allToAll(into.copyFrom(outgoing), into));
            }
        });
    }

    /** Lays out blocks backwards, with an element of -1 before each. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Spread(long[] contents, Blocks blocks) {
        static Spread of(int ranks, IntFunction<long[]> block) {
            long[] offsets = new long[ranks];
            long[] sizes = new long[ranks];
            LongStream.Builder contents = LongStream.builder();
            long at = 0;
            for (int rank = ranks - 1; rank >= 0; rank--) {
                contents.add(-1);
                LongStream.of(block.apply(rank)).forEach(contents);
                offsets[rank] = at + Long.BYTES;
                sizes[rank] = 8L * block.apply(rank).length;
                at = offsets[rank] + sizes[rank];
            }
            return new Spread(contents.build().toArray(), Blocks.at(offsets, sizes));
        }
    }

    @OnEveryMedium
    void movesUnequalBlocksAndLeavesGapsAlone(Medium medium) {
        onEverySize(medium, team -> {
            int self = team.rank();
            int size = team.size();
            int root = size / 2;
            IntFunction<long[]> block = seed -> data(seed, COUNTS[(seed + 1) % COUNTS.length]);
            MemorySegment mine = of(block.apply(self));
            Spread all = Spread.of(size, block);
            byte gap = -1;
            assertFills(all.contents, into -> team.allGather(mine, into.fill(gap), all.blocks));
            assertFills(
                    self == root ? all.contents : new long[] {-1},
                    into -> team.gather(root, mine, into.fill(gap), all.blocks));
            assertFills(block.apply(self), into -> team.scatter(root, of(all.contents), all.blocks, into));
            Blocks packed = Blocks.packed(
                    IntStream.range(0, size).mapToLong(all.blocks::bytes).toArray());
            assertFills(joined(size, block), into -> team.allGather(mine, into, packed));
            long[] times =
                    LongStream.of(block.apply(self)).map(value -> value * size).toArray();
            assertFills(times, into -> team.reduceScatter(SUM, of(all.contents), all.blocks, into));
            Spread out = Spread.of(size, rank -> block.apply(self * size + rank));
            Spread in = Spread.of(size, rank -> block.apply(rank * size + self));
            assertFills(in.contents, into -> team.allToAll(of(out.contents), out.blocks, into.fill(gap), in.blocks));
        });
    }

    @OnEveryMedium
    void reducesInRankOrder(Medium medium) {
        onEverySize(medium, team -> {
            for (int count : new int[] {0, 3, 8_201}) {
                checkReductions(team, SUM, Long::sum, count);
                checkReductions(team, COMPOSITION, CollectiveModel::compose, count);
            }
        });
    }

    private static void checkReductions(Team team, Reduction reduction, LongBinaryOperator model, int count) {
        int self = team.rank();
        int size = team.size();
        int root = size * 2 / 3;
        MemorySegment mine = of(data(self, count)).asReadOnly();
        long[] all = fold(model, size, count);
        assertFills(all, into -> team.allReduce(reduction, mine, into));
        assertFills(
                all,
                into -> team.allReduceAsync(reduction, into.copyFrom(mine), into)
                        .await());
        assertFills(self == root ? all : new long[1], into -> team.reduce(root, reduction, mine, into));
        assertFills(fold(model, self + 1, count), into -> team.scan(reduction, into.copyFrom(mine), into));
        assertFills(
                self == 0 ? new long[count] : fold(model, self, count),
                into -> team.exclusiveScan(reduction, mine, into));
        int share = count / size;
        assertFills(
                Arrays.copyOfRange(all, self * share, (self + 1) * share),
                into -> team.reduceScatter(reduction, mine.asSlice(0, 8L * share * size), into));
    }

    @OnEveryMedium
    void takesLargeConfinedMemory(Medium medium) {
        int count = 140_001;
        long[] sum = fold(Long::sum, 5, count);
        medium.run(5, job -> {
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment buffer = arena.allocateFrom(JAVA_LONG_UNALIGNED, data(job.rank(), count));
                job.allReduce(Op.SUM, DataType.LONG, buffer, buffer);
                assertThat(buffer.mismatch(of(sum))).isEqualTo(-1);
                job.broadcast(3, job.rank() == 3 ? buffer.asReadOnly() : buffer.fill((byte) 0));
                assertThat(buffer.mismatch(of(sum))).isEqualTo(-1);
            }
        });
    }

    @Test
    void worksInTwoLevelsOnHostsOfUnequalSizes() {
        Job.runInProcess(11, Medium.MIXED.options().with("yonder.hosts", "5"), job -> {
            long[] large = data(7, 40_000);
            assertFills(large, into -> job.broadcast(7, job.rank() == 7 ? into.copyFrom(of(large)) : into));
            assertFills(joined(11, rank -> data(rank, 3)), into -> job.allGather(of(data(job.rank(), 3)), into));
            assertThat(job.allReduceInt(Op.SUM, job.rank())).isEqualTo(55);
            checkReductions(job, SUM, Long::sum, 8_201);
            try (Team byHost = job.split(0, job.hostOf(job.rank()))) {
                checkReductions(byHost, COMPOSITION, CollectiveModel::compose, 3);
            }
        });
    }

    @OnEveryMedium
    void floatingPointSumsHaveTheSameBitsOnEveryRankAndRun(Medium medium) {
        medium.run(5, job -> {
            for (int count : new int[] {1, 9_000}) {
                double[] mine = LongStream.of(data(job.rank(), count))
                        .mapToDouble(value -> value / 3.0)
                        .toArray();
                MemorySegment sums = MemorySegment.ofArray(new double[count]);
                job.allReduce(Op.SUM, DataType.DOUBLE, MemorySegment.ofArray(mine), sums);
                long[] first = sums.toArray(JAVA_LONG_UNALIGNED);
                job.allReduceAsync(
                                Reduction.of(Op.SUM, DataType.DOUBLE), MemorySegment.ofArray(mine), sums.fill((byte) 0))
                        .await();
                assertFills(first, into -> into.copyFrom(sums));
                assertFills(first, into -> job.broadcast(4, into.copyFrom(of(first))));
                assertThat(of(first).get(JAVA_DOUBLE_UNALIGNED, 0)).isNotZero();
                long scalar = Double.doubleToRawLongBits(job.allReduceDouble(Op.SUM, mine[0]));
                assertThat(job.allReduceLong(Op.MAX, scalar)).isEqualTo(scalar);
            }
        });
    }

    @OnEveryMedium
    void aLocationComesWithItsValueAndTheSmallerIndexBreaksATie(Medium medium) {
        medium.run(4, job -> {
            double value = new double[] {2.5, -1, 2.5, -1}[job.rank()];
            int index = new int[] {7, -3, 5, 9}[job.rank()];
            assertThat(job.allReduceLocation(Op.MAX_LOCATION, value, index)).isEqualTo(new Located(2.5, 5));
            assertThat(job.allReduceLocation(Op.MIN_LOCATION, value, index)).isEqualTo(new Located(-1, -3));
            assertThatThrownBy(() -> job.allReduceLocation(Op.MAX, value, index))
                    .hasMessageContaining("MAX_LOCATION");
            assertThatThrownBy(() -> job.allReduceDouble(Op.MAX_LOCATION, value))
                    .hasMessageContaining("allReduceLocation");
        });
    }

    @OnEveryMedium
    void manyCallsAreOutstandingAndProgressWithNobodyAwaiting(Medium medium) {
        medium.run(3, job -> {
            long[][] results = new long[100][2];
            List<Request<?>> requests = new ArrayList<>();
            for (int i = 0; i < results.length; i++) {
                requests.add(
                        job.allReduceAsync(i % 2 == 0 ? SUM : COMPOSITION, of(data(job.rank(), 2)), of(results[i])));
            }
            requests.add(job.barrierAsync());
            if (job.rank() == 1) {
                job.receive(0, 0, MemorySegment.NULL);
            }
            Request.awaitAll(requests);
            if (job.rank() == 0) {
                job.send(1, 0, MemorySegment.NULL);
            }
            for (int i = 0; i < results.length; i++) {
                assertThat(results[i]).isEqualTo(fold(i % 2 == 0 ? Long::sum : CollectiveModel::compose, 3, 2));
            }
        });
    }

    @OnEveryMedium
    void badArgumentsThrowBeforeAnythingIsSent(Medium medium) {
        medium.run(2, job -> {
            MemorySegment one = of(new long[1]);
            MemorySegment two = of(new long[2]);
            if (job.rank() == 0) {
                assertThatThrownBy(() -> job.broadcast(2, one)).hasMessageContaining("rank 2 is out of range");
                assertThatThrownBy(() -> job.broadcast(1, one.asReadOnly())).hasMessageContaining("read-only");
                assertThatThrownBy(() -> job.allReduce(SUM, one, two)).hasMessageContainingAll("8 bytes", "16");
                assertThatThrownBy(() -> job.scan(SUM, one.asSlice(1), one.asSlice(1)))
                        .hasMessageContaining("7 bytes");
                assertThatThrownBy(() -> Reduction.of(Op.REPLACE, DataType.INT)).hasMessageContaining("REPLACE");
                assertThatThrownBy(() -> job.allGather(two, two)).hasMessageContaining("block 0 has 8");
                assertThatThrownBy(() -> job.allGather(one, two, Blocks.packed(8)))
                        .hasMessageContaining("1 blocks");
                assertThatThrownBy(() -> job.allGather(one, two, Blocks.packed(8, 9)))
                        .hasMessageContaining("need 17");
                assertThatThrownBy(() -> job.allGather(one, two, Blocks.at(new long[] {0, 4}, new long[] {8, 8})))
                        .hasMessageContaining("overlap");
                assertThatThrownBy(() -> job.split(-1, 0)).hasMessageContaining("abstainFromSplit");
                try (Arena arena = Arena.ofConfined()) {
                    assertThatThrownBy(() -> job.broadcastAsync(0, arena.allocate(8)))
                            .hasMessageContaining("confined");
                }
            }
            assertFills(new long[] {1, 2}, into -> job.allGather(Payloads.longs(job.rank() + 1), into));
        });
    }
}

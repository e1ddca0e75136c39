package dev.yonder.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.sun.management.ThreadMXBean;
import dev.yonder.Internals;
import dev.yonder.Job;
import dev.yonder.JobOptions;
import dev.yonder.Request;
import dev.yonder.Team;
import dev.yonder.data.Blocks;
import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import dev.yonder.data.Reduction;
import dev.yonder.error.CollectiveMismatchException;
import dev.yonder.error.PeerFailedException;
import dev.yonder.internal.protocol.collective.Collective;
import dev.yonder.internal.protocol.collective.Collectives;
import dev.yonder.internal.runtime.Faults;
import java.io.ByteArrayOutputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Collectives through a host's shared slots. A team's first call only sets them up, so most tests begin with a barrier. */
class SlotsTest {
    private static MemorySegment bytes(int count) {
        return MemorySegment.ofArray(new byte[count]);
    }

    @Test
    void collectivesOnOneHostSendNoMessages() {
        // Ranks that never sleep need no frames to wake them either.
        Job.runInProcess(3, Medium.SHM.options().with("yonder.wait.yield", "60s"), job -> {
            job.barrier();
            long before = Faults.framesSent(job, _ -> true);
            int rounds = 200;
            for (int i = 0; i < rounds; i++) {
                job.barrier();
                job.broadcast(i % 3, bytes(40));
                job.allReduce(Op.MAX, DataType.INT, bytes(40), bytes(40));
                job.reduce(i % 3, Op.MAX, DataType.INT, bytes(40), bytes(40));
                job.scan(Op.SUM, new int[10]);
                job.exclusiveScan(Op.SUM, new int[10]);
                job.allGather(bytes(40), bytes(120));
                job.allToAll(bytes(120), bytes(120));
                Blocks uneven = Blocks.packed(0, 1, 2);
                Blocks alike = Blocks.packed(job.rank(), job.rank(), job.rank());
                job.gather(i % 3, bytes(job.rank()), bytes(3), uneven);
                job.scatter(i % 3, bytes(3), uneven, bytes(job.rank()));
                job.allToAll(bytes(6), alike, bytes(3), uneven);
            }
            // A call that is kept waiting for long sends a few.
            assertThat(Faults.framesSent(job, _ -> true) - before).isLessThan(rounds);
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {6, 10})
    void teamsBeyondThePoolWorkWithoutSlotsAndGetTheSameBits(int ranks) {
        Job.runInProcess(ranks, Medium.SHM.options().with("yonder.collective.pool", "5m"), job -> {
            job.barrier();
            long each = Faults.slotBytes(job);
            assertThat(each).isPositive();
            try (Team first = job.duplicate();
                    Team second = job.duplicate()) {
                assertThat(Faults.slotBytes(job)).isEqualTo(each);
                double[][] byMessages = sums(first, ranks);
                assertThat(Faults.slotBytes(job))
                        .as("a few small calls take no slots")
                        .isEqualTo(each);
                for (int count : new int[] {ranks, 30_000, ranks}) {
                    assertThat(sums(first, count)).isEqualTo(sums(second, count));
                }
                assertThat(sums(first, ranks)).isEqualTo(byMessages);
                assertThat(Faults.slotBytes(job)).isEqualTo(2 * each);
            }
            assertThat(Faults.slotBytes(job)).isEqualTo(each);
        });
    }

    /** With four ranks, a block of 87,352 bytes is the largest that fits its share of a slot. In a gather, it is 262,136. */
    @ParameterizedTest
    @ValueSource(ints = {4, 10})
    void unevenBlocksArriveWhetherOrNotTheyFitTheSlots(int ranks) {
        int[] sizes = {0, 87_352, 87_353, 7, 5_000, 262_136, 262_137};
        Job.runInProcess(ranks, Medium.SHM.options(), job -> {
            job.barrier();
            for (int turn = 0; turn < sizes.length; turn++) {
                int shift = turn;
                int root = turn % ranks;
                byte[][] out = new byte[ranks][];
                byte[][] in = new byte[ranks][];
                for (int rank = 0; rank < ranks; rank++) {
                    out[rank] = block(job.rank(), rank, sizes[(2 * job.rank() + rank + shift) % sizes.length]);
                    in[rank] = block(rank, job.rank(), sizes[(2 * rank + job.rank() + shift) % sizes.length]);
                }
                MemorySegment all = bytes((int) blocks(in).extent());
                job.allToAll(joined(out), blocks(out), all, blocks(in));
                assertThat(all.mismatch(joined(in))).isEqualTo(-1);

                job.gatherAsync(root, MemorySegment.ofArray(out[root]), all.fill((byte) 0), blocks(in))
                        .await();
                assertThat(job.rank() != root || all.mismatch(joined(in)) < 0).isTrue();

                byte[] mine = new byte[in[root].length];
                job.scatter(root, joined(out), blocks(out), MemorySegment.ofArray(mine));
                assertThat(Arrays.mismatch(mine, in[root])).isEqualTo(-1);
            }
        });
    }

    private static byte[] block(int from, int to, int bytes) {
        byte[] block = new byte[bytes];
        new Random(100L * from + to).nextBytes(block);
        return block;
    }

    private static Blocks blocks(byte[][] parts) {
        return Blocks.packed(Arrays.stream(parts).mapToLong(part -> part.length).toArray());
    }

    private static MemorySegment joined(byte[][] parts) {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        Arrays.stream(parts).forEach(all::writeBytes);
        return MemorySegment.ofArray(all.toByteArray());
    }

    @Test
    void anUnevenBlockOfAnotherSizeIsReportedEvenIfOnlyOneSideFitsTheSlot() {
        Job.runInProcess(2, Medium.SHM.options(), job -> {
            job.barrier();
            assertThatThrownBy(() -> {
                        job.gather(0, bytes(job.rank() == 0 ? 8 : 300_000), bytes(16), Blocks.packed(8, 8));
                        job.barrier();
                    })
                    .isInstanceOf(CollectiveMismatchException.class)
                    .hasMessageContaining("rank 1 sent 300000 bytes where rank 0 expected 8");
        });
    }

    private static double[][] sums(Team team, int count) {
        MemorySegment mine =
                MemorySegment.ofArray(new Random(team.rank()).doubles(count).toArray());
        Reduction sum = Reduction.of(Op.SUM, DataType.DOUBLE);
        double[][] results = {
            new double[count], new double[count], new double[count / team.size()], new double[count], new double[count]
        };
        team.allReduce(sum, mine, MemorySegment.ofArray(results[0]));
        team.reduce(4, sum, mine, MemorySegment.ofArray(results[1]));
        team.reduceScatter(sum, mine, MemorySegment.ofArray(results[2]));
        team.scan(sum, mine, MemorySegment.ofArray(results[3]));
        team.exclusiveScan(sum, mine, MemorySegment.ofArray(results[4]));
        return results;
    }

    @Test
    void oneMemberWithAnEmptyPoolKeepsAllOnMessages() {
        Job.runInProcess(3, Medium.SHM.options().with("yonder.collective.pool", "5m"), job -> {
            try (Team pair = job.split(job.rank() == 0 ? 0 : 1, 0);
                    Team all = job.duplicate()) {
                Faults.takeSlots(job);
                Faults.takeSlots(pair);
                long before = Faults.slotBytes(job);
                Faults.takeSlots(all);
                assertThat(all.allReduceInt(Op.SUM, job.rank())).isEqualTo(3);
                assertThat(Faults.slotBytes(job)).isEqualTo(before);
            }
        });
    }

    @Test
    void manyThreadsTakeNoSlots() {
        Job.runInProcess(114, job -> {
            assertThat(job.allReduceInt(Op.SUM, 1)).isEqualTo(job.size());
            assertThat(Faults.slotBytes(job)).isZero();
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 11})
    void aMemberInAnotherCallIsFoundByItsFlag(int ranks) {
        Medium.SHM.run(ranks, job -> {
            boolean odd = job.rank() == ranks - 1;
            assertMismatch(job, team -> team.broadcast(odd ? 1 : 0, bytes(8)), "root 0", "root 1");
            assertMismatch(job, team -> team.broadcast(0, bytes(odd ? 8 : 400_000)), "8 bytes", "400000 bytes");
            assertMismatch(job, team -> team.broadcast(odd ? 1 : 0, bytes(odd ? 40_000 : 3 << 20)), "root 0", "root 1");
            assertMismatch(job, team -> team.allReduceInt(odd ? Op.MIN : Op.MAX, 1), "MIN", "MAX");
            assertMismatch(
                    job, odd ? Team::barrier : team -> team.allGather(bytes(1), bytes(ranks)), "barrier", "allGather");
            // This call goes by messages, so no flag is ever raised for it.
            Blocks none = Blocks.packed(new long[ranks]);
            assertMismatch(
                    job,
                    odd ? team -> team.allToAll(bytes(0), none, bytes(0), none) : Team::barrier,
                    "allToAll",
                    "barrier");
        });
    }

    /** Only the member with the long call sets out to map the slots. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void membersThatDifferInWhetherSlotsAreDueFindTheirMismatch(int longOne) {
        Medium.SHM.run(2, job -> {
            try (Team team = job.duplicate()) {
                assertThatThrownBy(() -> team.allReduce(Op.SUM, new int[job.rank() == longOne ? 1 << 20 : 1]))
                        .isInstanceOf(CollectiveMismatchException.class)
                        .hasMessageContainingAll(" 4 bytes", "4194304 bytes");
            }
        });
    }

    /** Ranks 1 and 3 each agree with their own root, and so may both go on to the next call. */
    @RepeatedTest(20)
    void aCallBehindAMismatchThrowsOrHasTheRightData() {
        Medium.SHM.run(4, job -> {
            try (Team team = job.duplicate()) {
                Faults.takeSlots(team);
                byte[] sent = block(1, 1, 1024);
                byte[] data = job.rank() == 1 ? sent : new byte[sent.length];
                Throwable thrown = catchThrowable(() -> {
                    team.broadcast(job.rank() & 2, bytes(job.rank() < 2 ? 1024 : 4096));
                    team.broadcast(1, data);
                });
                if (thrown == null) {
                    assertThat(data).isEqualTo(sent);
                } else {
                    assertThat(thrown).isInstanceOf(CollectiveMismatchException.class);
                }
                job.barrier();
            }
        });
    }

    private static void assertMismatch(Job job, Consumer<Team> call, String... words) {
        try (Team team = job.duplicate()) {
            Faults.takeSlots(team);
            assertThatThrownBy(() -> call.accept(team))
                    .isInstanceOf(CollectiveMismatchException.class)
                    .hasMessageContainingAll(words);
            assertThatThrownBy(team::barrier).isInstanceOf(CollectiveMismatchException.class);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 11})
    void aDeathBetweenTwoFlagsOfACallEndsItWithinTwoSeconds(int ranks) {
        AtomicLong deathNanos = new AtomicLong();
        Medium.SHM.run(ranks, job -> {
            job.barrier();
            int[] pieces = {0};
            Reduction fatal = Reduction.of(
                    (_, _) -> {
                        if (job.rank() == 2 && ++pieces[0] == ranks) {
                            deathNanos.set(System.nanoTime());
                            Faults.kill(job);
                        }
                    },
                    8);
            if (job.rank() == 2) {
                job.allReduce(fatal, bytes(1 << 20), bytes(1 << 20));
                return;
            }
            assertThatThrownBy(() -> job.allReduce(fatal, bytes(1 << 20), bytes(1 << 20)))
                    .isInstanceOfSatisfying(
                            PeerFailedException.class, e -> assertThat(e.rank()).isEqualTo(2));
            assertThat(System.nanoTime() - deathNanos.get()).isLessThan(2_000_000_000L);
            assertThat(job.shrink().allReduceInt(Op.SUM, 1)).isEqualTo(ranks - 1);
        });
    }

    /** With no time to spin or yield, nearly every wait is a sleep, and a lost wake-up would hang. */
    @ParameterizedTest
    @ValueSource(ints = {2, 10})
    void sleepersAndAsyncCallsAreWoken(int ranks) {
        JobOptions sleepy = Medium.SHM.options().with("yonder.wait.spin", "0us").with("yonder.wait.yield", "0us");
        Job.runInProcess(ranks, sleepy, job -> {
            Reduction sum = Reduction.of(Op.SUM, DataType.LONG);
            Random random = new Random(job.rank());
            long[] values = new long[6_000 / ranks];
            List<Request<?>> requests = new ArrayList<>();
            for (int i = 0; i < values.length; i++) {
                values[i] = 1;
                MemorySegment value = MemorySegment.ofArray(values).asSlice(8L * i, 8);
                if (random.nextInt(3) == 0) {
                    requests.add(job.allReduceAsync(sum, value, value));
                } else {
                    job.allReduce(sum, value, value);
                }
            }
            Request.awaitAll(requests);
            assertThat(values).containsOnly(ranks);
        });
    }

    @Test
    void asyncCallsOutlastTheirTeamsCloseAndThenFreeItsSlots() {
        Medium.SHM.run(2, job -> {
            job.barrier();
            long before = Faults.slotBytes(job);
            Team team = job.duplicate();
            Faults.takeSlots(team);
            assertThat(Faults.slotBytes(job)).isGreaterThan(before);
            Reduction sum = Reduction.of(Op.SUM, DataType.INT);
            int[] values = {1, 2};
            MemorySegment memory = MemorySegment.ofArray(values);
            if (job.rank() == 1) {
                job.receive(0, 0, bytes(0));
            }
            Request<?> good = team.allReduceAsync(sum, memory, memory);
            Request<?> bad = team.broadcastAsync(job.rank(), bytes(8));
            team.close();
            if (job.rank() == 0) {
                job.send(1, 0, bytes(0));
            }
            good.await();
            assertThat(values).containsExactly(2, 4);
            assertThatThrownBy(bad::await).isInstanceOf(CollectiveMismatchException.class);
            job.barrier();
            assertThat(Faults.slotBytes(job)).isEqualTo(before);
        });
    }

    @Test
    void aCallThatRacesWithItsTeamsCloseThrows() {
        Medium.SHM.run(2, job -> {
            Team team = job.duplicate();
            Faults.takeSlots(team);
            Collectives seenOpen = Internals.stateOf(team).collectives();
            team.close();
            assertThatThrownBy(() -> seenOpen.barrier(Collective.BARRIER)).hasMessage("the team is closed");
        });
    }

    @Test
    void aReducerThatCommunicatesThrows() {
        Medium.SHM.run(2, job -> {
            Reduction talking = Reduction.of((_, _) -> job.barrier(), 8);
            assertThatThrownBy(() -> job.allReduce(talking, bytes(8), bytes(8)))
                    .hasMessageContaining("a reducer must not communicate");
        });
    }

    /** The buffers are native, since asking a segment for its array allocates until C2 has compiled the caller. */
    @Test
    void repeatedCallsAllocateNothing() {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        Job.runInProcess(2, Medium.SHM.options().with("yonder.wait.yield", "60s"), job -> {
            MemorySegment small = Arena.ofAuto().allocate(64);
            MemorySegment large = Arena.ofAuto().allocate(128);
            int rounds = 2_000;
            long before = 0;
            for (int i = -rounds; i < rounds; i++) {
                before = i == 0 ? threads.getCurrentThreadAllocatedBytes() : before;
                job.barrier();
                job.allReduce(Op.SUM, DataType.DOUBLE, large, large);
                job.broadcast(i & 1, large);
                job.allGather(small, large);
                job.allToAll(large, large);
            }
            // Less than the smallest object for each round. A wait that lasts allocates a little.
            assertThat((threads.getCurrentThreadAllocatedBytes() - before) / rounds)
                    .isLessThan(16);
        });
    }
}

package dev.yonder.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.yonder.Job;
import dev.yonder.JobOptions;
import dev.yonder.Request;
import dev.yonder.Team;
import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import dev.yonder.data.Reduction;
import dev.yonder.error.CollectiveMismatchException;
import dev.yonder.error.PeerFailedException;
import dev.yonder.internal.runtime.Faults;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Phaser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * In a rooted collective on the slots, a rank waits only for the root, and so can be calls ahead of another. The ranks order
 * themselves with phasers, so that no message drives their progress. A team's first call only sets up its slots.
 */
class RunningAheadTest {
    private static final Reduction SUM = Reduction.of(Op.SUM, DataType.LONG);

    /** In longs. A flag's cache line holds 4, a cell 60 and a slot 16,384. */
    private static final int[] COUNTS = {0, 1, 4, 5, 60, 61, 8, 30, 600, 16_385};

    /** With no time to spin or yield, nearly every wait is a sleep, and a lost wake-up would hang. */
    private static JobOptions sleepy(Medium medium) {
        return medium.options().with("yonder.wait.spin", "0us").with("yonder.wait.yield", "0us");
    }

    private static MemorySegment filled(int count, long value) {
        long[] values = new long[count];
        Arrays.fill(values, value);
        return MemorySegment.ofArray(values);
    }

    private static void assertFilled(MemorySegment data, long value) {
        assertThat(data.mismatch(filled((int) (data.byteSize() / Long.BYTES), value)))
                .isEqualTo(-1);
    }

    private static void broadcast(Team team, int root, int count, long value) {
        MemorySegment data = filled(count, team.rank() == root ? value : -1);
        team.broadcast(root, data);
        assertFilled(data, value);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 60, 61, 1_000})
    void onlyTheRootWaitsForALateRank(int count) {
        Phaser passed = new Phaser(1);
        Medium.SHM.run(3, job -> {
            job.barrier();
            if (job.rank() == 2) {
                passed.awaitAdvance(0);
            }
            broadcast(job, 0, count, 7);
            if (job.rank() == 1) {
                passed.arrive();
            }
        });
    }

    /** Rank 0 stops in its reducer with the operands of ranks 2 and 3 unread, while they start two more calls. */
    @ParameterizedTest
    @CsvSource({"1, 1", "60, 60", "61, 61", "60, 61", "61, 60", "1000, 1000"})
    void aSlowRootReadsWhatWasWrittenForIt(int count, int laterCount) {
        Phaser ahead = new Phaser(3);
        Medium.SHM.run(4, job -> {
            job.barrier();
            Reduction slowSum = Reduction.of(
                    (left, right) -> {
                        ahead.awaitAdvance(0);
                        Team.reduceLocally(SUM, left, right);
                    },
                    Long.BYTES);
            MemorySegment first = filled(count, 0);
            MemorySegment later = filled(laterCount, 0);
            job.reduce(0, slowSum, filled(count, 1), first);
            Request<?> second = job.reduceAsync(1, SUM, filled(laterCount, 10), later);
            if (job.rank() > 1) {
                second.await();
            }
            Request<?> third = job.reduceAsync(2, SUM, filled(laterCount, 100), later);
            if (job.rank() > 0) {
                ahead.arrive();
            }
            second.await();
            third.await();

            assertFilled(first, job.rank() == 0 ? 4 : 0);
            assertFilled(later, new long[] {0, 40, 400, 0}[job.rank()]);
        });
    }

    @Test
    void aRootWakesTheOthersBeforeItRunsItsReducer() {
        Phaser asleep = new Phaser(1);
        Phaser returned = new Phaser(1);
        Medium.SHM.run(2, job -> {
            job.barrier();
            Reduction slow = Reduction.of((_, _) -> returned.awaitAdvance(0), Long.BYTES);
            if (job.rank() == 0) {
                asleep.awaitAdvance(0);
                job.reduce(0, slow, filled(1, 0), filled(1, 0));
            } else {
                Request<?> request = job.reduceAsync(0, slow, filled(1, 0), filled(1, 0));
                asleep.arrive();
                request.await();
                returned.arrive();
            }
        });
    }

    /** Each root waits for the last rank, and the ranks that are not yet root go on until they run out of cells. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6, 7})
    void aChainOfRootsLeavesALateRankItsData(int earlierCalls) {
        int ranks = 8;
        Phaser started = new Phaser(ranks - 1);
        Job.runInProcess(ranks, sleepy(Medium.SHM), job -> {
            for (int call = 0; call <= earlierCalls; call++) {
                job.barrier();
            }
            if (job.rank() == ranks - 1) {
                started.awaitAdvance(0);
            }
            List<MemorySegment> results = new ArrayList<>();
            List<Request<?>> requests = new ArrayList<>();
            for (int call = 0; call < 3 * ranks; call++) {
                results.add(filled(60, job.rank() == call % ranks ? call : -1));
                requests.add(job.broadcastAsync(call % ranks, results.getLast()));
            }
            if (job.rank() < ranks - 1) {
                // The cells always have room for a lead of four rounds.
                Request.awaitAll(requests.subList(0, Math.min(job.rank(), 4)));
                started.arrive();
            }
            Request.awaitAll(requests);
            for (int call = 0; call < results.size(); call++) {
                assertFilled(results.get(call), call);
            }
        });
    }

    /** Nine ranks form a tree, and two hosts work in two levels. */
    @ParameterizedTest
    @CsvSource({"SHM, 2", "SHM, 3", "SHM, 8", "SHM, 9", "MIXED, 6"})
    void shortAndLongRoundsMixInAnyOrder(Medium medium, int ranks) {
        Job.runInProcess(ranks, sleepy(medium), job -> {
            Random random = new Random(ranks);
            for (int call = 0; call < 400; call++) {
                check(job, random.nextInt(5), random.nextInt(ranks), COUNTS[random.nextInt(COUNTS.length)], call);
            }
        });
    }

    private static void check(Team team, int kind, int root, int count, long value) {
        int size = team.size();
        long block = (long) count * Long.BYTES;
        long sum = size * value + size * (size - 1) / 2;
        MemorySegment own = filled(count, value + team.rank());
        MemorySegment all = filled(count * size, 0);
        for (int rank = 0; rank < size; rank++) {
            all.asSlice(rank * block).copyFrom(filled(count, value + rank));
        }
        switch (kind) {
            case 0 -> broadcast(team, root, count, value);
            case 1 -> {
                team.reduce(root, SUM, own, own);
                assertFilled(own, team.rank() == root ? sum : value + team.rank());
            }
            case 2 -> {
                MemorySegment gathered = filled(count * size, -1);
                team.gather(root, own, gathered);
                assertThat(team.rank() != root || gathered.mismatch(all) < 0).isTrue();
            }
            case 3 -> {
                team.scatter(root, all, own.fill((byte) -1));
                assertFilled(own, value + team.rank());
            }
            default -> {
                team.allReduce(SUM, own, own);
                assertFilled(own, sum);
            }
        }
    }

    /** Rank 3 gets the right data from two roots before rank 2 enters a call with another root or size. */
    @ParameterizedTest
    @CsvSource({"1, 1", "2, 1", "0, 2", "0, 1000"})
    void aMismatchReachesARankThatIsCallsAhead(int oddRoot, int oddCount) {
        Phaser passed = new Phaser(1);
        Medium.SHM.run(4, job -> {
            job.barrier();
            if (job.rank() == 2) {
                passed.awaitAdvance(0);
                assertThatThrownBy(() -> job.broadcast(oddRoot, filled(oddCount, 0)))
                        .isInstanceOf(CollectiveMismatchException.class);
            } else if (job.rank() == 3) {
                broadcast(job, 0, 1, 7);
                broadcast(job, 1, 1, 8);
                passed.arrive();
            } else {
                if (job.rank() == 1) {
                    broadcast(job, 0, 1, 7);
                }
                assertThatThrownBy(() -> broadcast(job, job.rank(), 1, 7 + job.rank()))
                        .isInstanceOf(CollectiveMismatchException.class);
            }
            assertThatThrownBy(job::barrier)
                    .isInstanceOf(CollectiveMismatchException.class)
                    .hasMessageContaining("rank 2");
            assertThat(job.shrink().allReduceInt(Op.SUM, 1)).isEqualTo(4);
        });
    }

    /** Rank 1 has passed a call that rank 2 never enters, and so may not write its slot. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aLossEndsAWaitForRoom(boolean dies) {
        Phaser waiting = new Phaser(1);
        Medium.SHM.run(3, job -> {
            Team team = job.duplicate();
            Faults.takeSlots(team);
            if (job.rank() == 2) {
                waiting.awaitAdvance(0);
                if (dies) {
                    Faults.kill(job);
                }
                return;
            }
            Request<?> request = team.broadcastAsync(0, filled(1, 0));
            if (job.rank() == 1) {
                request.await();
                request = team.broadcastAsync(1, filled(1_000, 0));
                waiting.arrive();
            }
            assertThatThrownBy(request::await)
                    .isInstanceOfSatisfying(
                            PeerFailedException.class, e -> assertThat(e.rank()).isEqualTo(2));
        });
    }
}

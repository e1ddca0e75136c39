package dev.yonder.mpi.collective;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.yonder.Job;
import dev.yonder.JobOptions;
import dev.yonder.error.WaitInterruptedException;
import dev.yonder.error.YonderException;
import dev.yonder.mpi.comm.Context;
import dev.yonder.mpi.data.Data;
import dev.yonder.mpi.data.ItemType;
import dev.yonder.mpi.data.Predefined;
import dev.yonder.mpi.process.Realm;
import dev.yonder.mpi.process.Session;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Counts that differ between sender and receiver, on few ranks and on enough for trees. Ranks are threads. */
class MovementsTest {
    private static final ItemType INT = ItemType.of(Predefined.INT);

    @BeforeAll
    static void initialize() {
        Session.start(0);
    }

    @AfterAll
    static void end() {
        Session.end();
    }

    private static Data ints(int[] array, int count) {
        return new Data(array, 0, count, INT);
    }

    private static int[] each(int count, IntUnaryOperator value) {
        return IntStream.range(0, count).map(value).toArray();
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 17})
    void aReceiverMayNameMoreItemsThanArriveButNotFewer(int size) {
        Job.runInProcess(size, JobOptions.defaults().with("yonder.message.oversized", "drop"), job -> {
            Context context = blocking(job).context();
            for (boolean waits : new boolean[] {true, false}) {
                Movements movements = new Movements(context, waits);
                for (int room = 1; room <= 2; room++) {
                    blocks(movements, job.rank(), size, room);
                }
                int[] word = {job.rank()};
                movements.broadcast(ints(word, 1), 2).finish();
                assertThat(word).containsExactly(2);
            }
            broadcasts(new Movements(context, true), job.rank());
        });
    }

    private static Movements blocking(Job job) {
        Context context = new Context();
        context.openForGood(Realm.ofWorld(job), job);
        return new Movements(context, true);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRankNeverTakesTheDataOfAnotherKindOfCollective(boolean scatters) {
        Job.runInProcess(2, job -> {
            Movements movements = blocking(job);
            int[] into = {-1, -1};
            if (job.rank() == 0) {
                movements.gather(ints(new int[] {7}, 1), Data.NONE, 1);
                return;
            }
            assertThatThrownBy(() -> {
                        if (scatters) {
                            movements.scatter(Data.NONE, ints(into, 1), 0);
                        } else {
                            movements.allToAllVarying(ints(new int[] {-1, -1}, 1), ints(into, 1));
                        }
                    })
                    .isInstanceOf(YonderException.class)
                    .hasMessageContaining("rank 0");
            assertThat(into).containsOnly(-1);
        });
    }

    @Test
    void aGatherThatIsRepeatedAfterAnInterruptDoesNotTakeTheNextOnesData() {
        Job.runInProcess(2, job -> {
            Movements movements = blocking(job);
            // The first call makes a team, and an interrupt of that wait has done nothing.
            movements.gather(ints(new int[1], 1), ints(new int[2], 1), 0);
            job.barrier();
            int[] all = {-1, -1};
            if (job.rank() == 0) {
                Runnable gather = () -> movements.gather(ints(new int[1], 1), ints(all, 1), 0);
                Thread.currentThread().interrupt();
                assertThatThrownBy(gather::run).isInstanceOf(WaitInterruptedException.class);
                assertThat(Thread.interrupted()).isTrue();
                job.barrier();
                assertThatThrownBy(gather::run).hasMessageContaining("closed");
                assertThat(all[1]).isEqualTo(-1);
            } else {
                job.barrier();
                // A small message may leave before this rank has heard that the root gave up.
                var _ = catchThrowable(() -> {
                    movements.gather(ints(new int[] {1}, 1), Data.NONE, 0);
                    movements.gather(ints(new int[] {2}, 1), Data.NONE, 0);
                });
            }
        });
    }

    @Test
    void aNonBlockingBroadcastByATreeRefusesALargerCount() {
        Job.runInProcess(17, job -> {
            Movements movements = new Movements(blocking(job).context(), false);
            Throwable failure = catchThrowable(() -> movements
                    .broadcast(ints(new int[2], job.rank() == 1 ? 2 : 1), 0)
                    .finish());
            if (job.rank() == 1) {
                assertThat(failure).isInstanceOf(YonderException.class).hasMessageContaining("8 bytes");
            }
        });
    }

    /** Each rank sends one item to a block that has so much room. */
    private static void blocks(Movements movements, int rank, int size, int room) {
        int[] expected = each(room * size, i -> i % room == 0 ? i / room : -1);
        int[] all = each(room * size, _ -> -1);
        movements.gather(ints(new int[] {rank}, 1), ints(all, room), 1).finish();
        assertThat(all).isEqualTo(rank == 1 ? expected : each(room * size, _ -> -1));
        int[] own = {-1, -1};
        movements.scatter(ints(each(size, i -> i), 1), ints(own, room), 1).finish();
        assertThat(own).containsExactly(rank, -1);
        movements.allGather(ints(own, 1), ints(all, room)).finish();
        assertThat(all).isEqualTo(expected);
        Arrays.fill(all, -1);
        movements.allToAll(ints(each(size, _ -> rank), 1), ints(all, room)).finish();
        assertThat(all).isEqualTo(expected);
    }

    private static void broadcasts(Movements movements, int rank) {
        for (int count : new int[] {3, 3, 2000, 0, 1024, 1025, 1024, 2}) {
            int[] data = each(3000, _ -> rank);
            movements.broadcast(ints(data, rank == 0 ? count : 5000), 0);
            assertThat(data).isEqualTo(each(3000, i -> i < count ? 0 : rank));
            if (rank == 1 && count > 0) {
                assertThatThrownBy(() -> movements.broadcast(ints(data, count - 1), 2))
                        .hasMessageContaining("do not fit");
            } else {
                movements.broadcast(ints(data, count), 2);
            }
        }
    }
}

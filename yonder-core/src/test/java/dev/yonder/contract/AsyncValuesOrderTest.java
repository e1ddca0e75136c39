package dev.yonder.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.yonder.Job;
import dev.yonder.Request;
import dev.yonder.data.Codec;
import dev.yonder.error.CollectiveMismatchException;
import dev.yonder.error.WaitInterruptedException;
import dev.yonder.error.YonderException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** The async collectives that return arrays or values have a place in their team's order, as all others do. */
class AsyncValuesOrderTest {
    private static final Codec<Integer> NUMBER = Codec.of(Integer.class);
    private static final Codec<long[]> LONGS = Codec.of(long[].class);

    @OnEveryMedium
    void noLaterCallOvertakesOne(Medium medium) {
        medium.run(3, job -> {
            int[] data = new int[1];
            for (int round = 0; round < 20; round++) {
                data[0] = round;
                Request<int[]> all = job.allGatherAsync(data);
                job.barrier();
                data[0] = -1;
                assertThat(all.await()).containsExactly(round, round, round);
            }
        });
    }

    @OnEveryMedium
    void leavingWaitsForOneThatNobodyAwaits(Medium medium) {
        medium.run(3, job -> {
            Request<List<Integer>> all = job.gatherAsync(0, job.rank(), NUMBER);
            if (job.rank() == 0) {
                assertThat(all.await()).containsExactly(0, 1, 2);
            }
        });
    }

    /** Only the root of a gather sees the others' types. */
    @OnEveryMedium
    void arraysOfDifferentTypesAreAMismatchOnEveryMember(Medium medium) {
        medium.run(
                3,
                job -> assertThatThrownBy(() -> {
                            Object _ = job.rank() == 1 ? job.gather(0, new int[2]) : job.gather(0, new float[2]);
                            job.barrier();
                        })
                        .isInstanceOf(CollectiveMismatchException.class)
                        .hasMessageContaining("rank 1 gives int[] where this rank gives float[]"));
    }

    /** The blocks together exceed an array, which only the root finds, and only between the call's stages. */
    @Test
    void aFailureOnOneMemberBreaksTheTeamAndShiftsNoCall() {
        byte[] block = new byte[64 << 20];
        Medium.SHM.run(33, job -> {
            Request<byte[]> first = job.gatherAsync(0, block);
            assertThatThrownBy(() -> job.gatherAsync(0, new byte[1]).await()).isInstanceOf(YonderException.class);
            assertThatThrownBy(first::await).isInstanceOf(YonderException.class).hasMessageContaining("no array holds");
            assertThatThrownBy(job::barrier).hasMessageContaining("gave up");
        });
    }

    /** The lengths lie on both sides of what travels with a block's size, of a slot, and of what is allocated under the lock. */
    @OnEveryMedium
    void plainAndAsyncFormsMatchEachOther(Medium medium) {
        medium.run(3, job -> {
            int self = job.rank();
            for (int longest : new int[] {0, 1, 27, 28, 5000, 150_000}) {
                for (int async = 0; async < 3; async++) {
                    long[][] parts = blocks(3, to -> block(self, to, longest));
                    long[][] fromEach = blocks(3, from -> block(from, self, longest));
                    long[] joined = Arrays.stream(blocks(3, from -> block(from, 0, longest)))
                            .flatMapToLong(Arrays::stream)
                            .toArray();
                    boolean plain = self != async;
                    assertThat(
                                    plain
                                            ? job.allToAll(parts)
                                            : job.allToAllAsync(parts).await())
                            .isDeepEqualTo(fromEach);
                    assertThat(
                                    plain
                                            ? job.allGather(parts[0])
                                            : job.allGatherAsync(parts[0]).await())
                            .isEqualTo(joined);
                    assertThat(
                                    plain
                                            ? job.scatter(1, parts)
                                            : job.scatterAsync(1, parts).await())
                            .isEqualTo(fromEach[1]);
                    assertThat(
                                    plain
                                            ? job.gather(2, parts[0])
                                            : job.gatherAsync(2, parts[0]).await())
                            .isEqualTo(self == 2 ? joined : new long[0]);
                    assertThat(
                                    plain
                                            ? job.broadcast(2, parts[0], LONGS)
                                            : job.broadcastAsync(2, parts[0], LONGS)
                                                    .await())
                            .isEqualTo(block(2, 0, longest));
                }
            }
        });
    }

    private static long[][] blocks(int count, IntFunction<long[]> block) {
        return IntStream.range(0, count).mapToObj(block).toArray(long[][]::new);
    }

    /** Of each rank's blocks, one is the longest, one is short and one is empty. Rank 0 has no long one. */
    private static long[] block(int from, int to, int longest) {
        int kind = (from + to) % 3;
        int length = kind == 0 ? 0 : kind == 1 || from == 0 ? Math.min(2, longest) : longest;
        return LongStream.range(0, length).map(i -> 100 * i + 10L * from + to).toArray();
    }

    /** The thread is interrupted, so the first call that has to wait throws. */
    @Test
    void theirPayloadsCountAsPending() {
        CompletableFuture<Integer> started = new CompletableFuture<>();
        Job.runInProcess(2, Medium.SHM.options().with("yonder.message.pending", "1m"), job -> {
            int calls = job.rank() == 0 ? started.join() : startUntilOneWaits(job);
            started.complete(calls);
            assertThat(calls).isLessThan(1000);
            for (int call = 0; job.rank() == 0 && call < calls; call++) {
                assertThat(job.gatherAsync(0, new byte[0]).await()).hasSize(32 << 10);
            }
        });
    }

    private static int startUntilOneWaits(Job job) {
        int calls = 0;
        Thread.currentThread().interrupt();
        try {
            for (; calls < 1000; calls++) {
                var _ = job.gatherAsync(0, new byte[32 << 10]);
            }
            return calls;
        } catch (WaitInterruptedException atTheLimit) {
            return calls;
        } finally {
            Thread.interrupted();
        }
    }
}

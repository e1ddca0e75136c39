package dev.yonder.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.yonder.Received;
import dev.yonder.Request;
import dev.yonder.Team;
import dev.yonder.data.Codec;
import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import dev.yonder.error.YonderException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ArrayCallsTest {
    @OnEveryMedium
    void rangesAreInElements(Medium medium) {
        medium.run(2, job -> {
            int other = 1 - job.rank();
            double[] into = new double[5];
            Request<Received> receive = job.receiveAsync(other, 0, into, 2, 3);
            job.send(other, 0, new double[] {1, 2, 3, 4}, 1, 2);
            assertThat(receive.await().count(DataType.DOUBLE)).isEqualTo(2);
            assertThat(into).containsExactly(0, 0, 2, 3, 0);

            int[] sums = {1, 2, 3, 4};
            job.allReduce(Op.SUM, sums, 1, 2);
            assertThat(sums).containsExactly(1, 4, 6, 4);

            short[] shared = {(short) job.rank(), (short) job.rank()};
            job.broadcastAsync(1, shared, 1, 1).await();
            assertThat(shared).containsExactly(job.rank(), 1);
        });
    }

    @OnEveryMedium
    void callsOnTwoArraysTakeRanges(Medium medium) {
        medium.run(2, job -> {
            int rank = job.rank();
            int other = 1 - rank;
            int[] source = {-1, 10 * rank + 1, 10 * rank + 2, -1};
            int[] into = new int[5];
            job.allToAll(source, 1, into, 2, 1);
            assertThat(into).containsExactly(0, 0, rank + 1, rank + 11, 0);
            job.allGatherAsync(source, 1, into, 1, 2).await();
            assertThat(into).containsExactly(0, 1, 2, 11, 12);
            job.reduceScatter(Op.SUM, source, 1, into, 0, 1);
            assertThat(into).containsExactly(12 + 2 * rank, 1, 2, 11, 12);
            job.sendAndReceive(other, 0, source, 2, 1, other, 0, source, 0, 1);
            assertThat(source).containsExactly(10 * other + 2, 10 * rank + 1, 10 * rank + 2, -1);

            boolean[] flags = {false, true, rank == 1};
            boolean[] arrived = new boolean[4];
            job.allToAllAsync(flags, 1, arrived, 1, 1).await();
            assertThat(arrived).containsExactly(false, rank == 0, true, false);
            job.send(other, 1, flags, 1, 1);
            job.receive(other, 1, arrived, 3, 1, Duration.ofMinutes(1));
            assertThat(arrived).containsExactly(false, rank == 0, true, true);
        });
    }

    @OnEveryMedium
    void onlyTheRootNeedsItsArray(Medium medium) {
        medium.run(2, job -> {
            boolean isRoot = job.rank() == 1;
            long[] numbers = isRoot ? new long[3] : null;
            long[] number = {job.rank() + 5, 0};
            job.gather(1, number, 0, numbers, 1, 1);
            assertThat(numbers).isEqualTo(isRoot ? new long[] {0, 5, 6} : null);
            job.scatterAsync(1, numbers, 1, number, 1, 1).await();
            assertThat(number).containsOnly(job.rank() + 5);

            boolean[] flags = isRoot ? new boolean[2] : null;
            boolean[] flag = {!isRoot};
            job.gatherAsync(1, new boolean[] {isRoot}, flags).await();
            job.scatter(1, flags, flag);
            assertThat(flag).containsExactly(isRoot);
        });
    }

    @OnEveryMedium
    void anAllToAllTakesCountsOfElements(Medium medium) {
        medium.run(2, job -> {
            int rank = job.rank();
            int[] countsOut = {0, 2 - rank};
            int[] countsIn = {2 * rank, rank};
            long[] numbers = {-1, -1, -1, -1};
            job.allToAll(new long[] {10 + rank, 20 + rank}, countsOut, numbers, countsIn);
            assertThat(numbers).isEqualTo(rank == 0 ? new long[] {-1, -1, -1, -1} : new long[] {10, 20, 11, -1});

            boolean[] flags = {true, false, true, true};
            job.allToAllAsync(new boolean[] {false, true}, countsOut, flags, countsIn)
                    .await();
            assertThat(flags).containsExactly(rank == 0, rank == 1, rank == 0, true);

            assertThatThrownBy(() -> job.allToAll(new char[1], new int[] {1, 1}, new char[2], new int[] {1, 1}))
                    .hasMessageContaining("source");
        });
    }

    @OnEveryMedium
    void gathersAndScattersTakeCountsOfElements(Medium medium) {
        medium.run(3, job -> {
            int rank = job.rank();
            boolean isRoot = rank == 1;
            int[] counts = {2, 0, 1};
            int[] rootsCounts = isRoot ? counts : null;
            int[] mine = {10 * rank, 10 * rank + 1, -1};

            int[] gathered = isRoot ? new int[] {-1, -1, -1, -1} : null;
            job.gather(1, mine, counts[rank], gathered, rootsCounts);
            assertThat(gathered).isEqualTo(isRoot ? new int[] {0, 1, 20, -1} : null);

            int[] all = {-1, -1, -1, -1};
            job.allGatherAsync(mine, all, counts).await();
            assertThat(all).containsExactly(0, 1, 20, -1);

            double[] part = {-1, -1, -1};
            job.scatter(1, isRoot ? new double[] {5, 6, 7, 8} : null, rootsCounts, part, counts[rank]);
            assertThat(part).isEqualTo(new double[][] {{5, 6, -1}, {-1, -1, -1}, {7, -1, -1}}[rank]);

            char[] largest = {'-', '-', '-'};
            job.reduceScatter(Op.MAX, new char[] {(char) (rank * 0x7000), 'b', 'c', 'd'}, counts, largest);
            assertThat(new String(largest)).isEqualTo(new String[] {"\uE000b-", "---", "c--"}[rank]);

            boolean[] flags = {false, false, true};
            job.scatterAsync(1, isRoot ? new boolean[] {true, false, true} : null, rootsCounts, flags, counts[rank])
                    .await();
            assertThat(flags).containsExactly(!isRoot, false, true);
            boolean[] joined = isRoot ? new boolean[4] : null;
            job.gather(1, flags, counts[rank], joined, rootsCounts);
            assertThat(joined).isEqualTo(isRoot ? new boolean[] {true, false, true, false} : null);

            assertThatIllegalArgumentException()
                    .isThrownBy(() -> job.allGather(mine, all, new int[2]))
                    .withMessage("there are 2 counts for 3 members");
            assertThatIndexOutOfBoundsException()
                    .isThrownBy(() -> job.gather(1, mine, 4, gathered, rootsCounts))
                    .withMessage("this rank's count is 4, but its source has 3 elements");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> job.allGather(mine, all, new int[] {1, -2, 1}))
                    .withMessage("the count for rank 1 is -2");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> job.scatter(rank, all, counts, mine, 3))
                    .withMessageContaining("the root's count is 3");
            assertThatIllegalArgumentException().isThrownBy(() -> job.reduceScatter(Op.SUM, flags, counts, flags));
        });
    }

    @OnEveryMedium
    void plainAndAsyncFormsThatExchangeLengthsMixAndOutliveTheirTeam(Medium medium) {
        Codec<String> codec = Codec.of(String.class);
        medium.run(2, job -> {
            Team team = job.duplicate();
            int[] mine = new int[1000 * job.rank()];
            String word = "x".repeat(1000 * job.rank());
            if (job.rank() == 0) {
                Request<int[]> numbers = team.allGatherAsync(mine);
                Request<List<String>> words = team.allGatherAsync(word, codec);
                team.close();
                assertThat(numbers.await()).hasSize(1000);
                assertThat(words.await()).containsExactly("", "x".repeat(1000));
            } else {
                assertThat(team.allGather(mine)).hasSize(1000);
                assertThat(team.allGather(word, codec)).containsExactly("", word);
                team.close();
            }
        });
    }

    @OnEveryMedium
    void reductionsWorkInPlace(Medium medium) {
        medium.run(3, job -> {
            int rank = job.rank();
            long[] atRoot = {rank + 1};
            job.reduce(2, Op.SUM, atRoot);
            assertThat(atRoot).containsExactly(rank == 2 ? 6 : rank + 1);

            float[] upTo = {rank + 1};
            job.scan(Op.SUM, upTo);
            assertThat(upTo).containsExactly((rank + 1) * (rank + 2) / 2f);

            int[] below = {rank + 5};
            job.exclusiveScanAsync(Op.SUM, below).await();
            assertThat(below).containsExactly(rank == 2 ? 11 : 5);

            char[] largest = {rank == 1 ? '\uF000' : 'a'};
            job.allReduce(Op.MAX, largest);
            assertThat(largest).containsExactly('\uF000');

            boolean[] flags = {rank == 0, false, rank == 1};
            job.allReduce(Op.OR, flags, 1, 2);
            assertThat(flags).containsExactly(rank == 0, false, true);

            byte[] block = new byte[1];
            job.reduceScatter(Op.SUM, new byte[] {1, 2, 3}, block);
            assertThat(block).containsExactly(3 * (rank + 1));
        });
    }

    @OnEveryMedium
    void unevenLengthsAreExchanged(Medium medium) {
        medium.run(3, job -> {
            int rank = job.rank();
            int[] mine = IntStream.range(rank == 2 ? 10_000 : 0, rank * 10_000).toArray();
            int[] all = IntStream.range(0, 20_000).toArray();
            assertThat(job.allGather(mine)).isEqualTo(all);
            assertThat(job.gather(1, mine)).isEqualTo(rank == 1 ? all : new int[0]);

            long[][] parts = {{}, {1}, {2, 2}};
            assertThat(job.scatter(0, rank == 0 ? parts : null)).isEqualTo(parts[rank]);

            char[][] words = new char[3][];
            for (int to = 0; to < 3; to++) {
                words[to] = Integer.toString(rank).repeat(to).toCharArray();
            }
            char[][] arrived = job.allToAll(words);
            for (int from = 0; from < 3; from++) {
                assertThat(new String(arrived[from]))
                        .isEqualTo(Integer.toString(from).repeat(rank));
            }
        });
    }

    @OnEveryMedium
    void booleansAreInPlaceWhenTheirRequestsAreOver(Medium medium) {
        medium.run(3, job -> {
            int rank = job.rank();
            boolean[] sent = new boolean[200_000];
            Arrays.fill(sent, rank, sent.length, true);
            boolean[] arrived = new boolean[sent.length + 1];
            boolean[] seen = {rank == 1, rank == 2};
            boolean[] all = new boolean[3];
            Request.awaitAll(
                    job.receiveAsync((rank + 2) % 3, 0, arrived, 1, sent.length),
                    job.sendAsync((rank + 1) % 3, 0, sent),
                    job.scanAsync(Op.OR, seen),
                    job.allGatherAsync(new boolean[] {rank != 1}, all));

            assertThat(IntStream.range(0, arrived.length)
                            .filter(i -> !arrived[i])
                            .count())
                    .isEqualTo(1 + (rank + 2) % 3);
            assertThat(seen).containsExactly(rank >= 1, rank == 2);
            assertThat(all).containsExactly(true, false, true);
            boolean[][] parts = {{}, {true}, {false, true}};
            assertThat(job.scatter(0, rank == 0 ? parts : null)).isEqualTo(parts[rank]);
            assertThat(job.allToAllAsync(parts).await()[2]).isEqualTo(parts[rank]);
        });
    }

    @OnEveryMedium
    void unevenAsyncCallsKeepTheirOrderAmongOthers(Medium medium) {
        medium.run(3, job -> {
            int rank = job.rank();
            Request<int[]> all = job.allGatherAsync(new int[] {rank, rank}, 0, rank);
            Request<long[]> atRoot = job.gatherAsync(2, new long[rank]);
            assertThat(job.allReduceInt(Op.SUM, 1)).isEqualTo(3);
            Request<byte[]> part = job.scatterAsync(1, new byte[][] {{}, {1}, {2, 2}});
            Request<float[][]> arrived = job.allToAllAsync(new float[][] {{rank}, {rank}, {rank}});

            assertThat(arrived.await()).isEqualTo(new float[][] {{0}, {1}, {2}});
            assertThat(part.await()).hasSize(rank);
            assertThat(atRoot.await()).hasSize(rank == 2 ? 3 : 0);
            assertThat(all.await()).containsExactly(1, 2, 2);
        });
    }

    @Test
    void badArgumentsLeaveTheTeamWorking() {
        Medium.SHM.run(2, job -> {
            if (job.rank() == 0) {
                assertThatIndexOutOfBoundsException()
                        .isThrownBy(() -> job.allGather(new long[4], 3, 2))
                        .withMessageContaining("length 4");
                assertThatIndexOutOfBoundsException().isThrownBy(() -> job.gather(2, new long[1]));
                assertThatIndexOutOfBoundsException()
                        .isThrownBy(() -> job.allToAll(new int[2], 0, new int[2], 0, Integer.MIN_VALUE));
                assertThatThrownBy(() -> job.scatter(0, null, new int[1])).hasMessage("the root's array");
                assertThatIllegalArgumentException()
                        .isThrownBy(() -> job.allToAll(new int[3][0]))
                        .withMessage("there are 3 parts for 2 members");
                assertThatIllegalArgumentException().isThrownBy(() -> job.allReduce(Op.SUM, new boolean[1]));
            }
            assertThat(job.allGather(new boolean[] {job.rank() == 1})).containsExactly(false, true);
        });
    }

    @Test
    void arraysOfDifferentTypesAreNotJoined() {
        Medium.SHM.run(
                2,
                job -> assertThatThrownBy(() -> {
                            Object _ = job.rank() == 0 ? job.allGather(new long[1]) : job.allGather(new double[1]);
                        })
                        .hasMessageContainingAll("long[]", "double[]")
                        .isInstanceOf(YonderException.class));
    }
}

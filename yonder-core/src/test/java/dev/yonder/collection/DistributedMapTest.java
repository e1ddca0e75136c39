package dev.yonder.collection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.yonder.ActiveMessage;
import dev.yonder.Job;
import dev.yonder.JobOptions;
import dev.yonder.Team;
import dev.yonder.contract.Medium;
import dev.yonder.contract.OnEveryMedium;
import dev.yonder.data.Codec;
import dev.yonder.data.Op;
import dev.yonder.error.CodecException;
import dev.yonder.error.LimitExceededException;
import dev.yonder.error.PeerFailedException;
import dev.yonder.error.WaitInterruptedException;
import dev.yonder.internal.runtime.Faults;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BinaryOperator;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DistributedMapTest {
    private static final Codec<Integer> INTS = Codec.of(Integer.class);
    private static final Codec<String> STRINGS = Codec.of(String.class);

    @OnEveryMedium
    void threadsMergeThroughASmallBuffer(Medium medium) {
        List<Integer> keys = IntStream.range(0, 5000).boxed().toList();
        medium.run(3, job -> {
            try (var map = DistributedMap.open(job, INTS, INTS, Integer::sum, 50_000)) {
                try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
                    threads.execute(() -> keys.forEach(key -> map.merge(key, key)));
                    keys.reversed().forEach(key -> map.merge(key, key));
                }
                map.fence();

                assertThat(map.local()).hasSizeBetween(1500, 1850);
                assertThat(map.local().keySet()).allMatch(key -> map.ownerOf(key) == job.rank());
                assertThat(job.allReduceInt(Op.SUM, map.local().size())).isEqualTo(keys.size());
                assertThat(map.getAll(keys).entrySet())
                        .hasSameSizeAs(keys)
                        .allMatch(entry -> entry.getValue() == 6 * entry.getKey());
            }
        });
    }

    @OnEveryMedium
    void aRankReadsItsOwnChangesInOrder(Medium medium) {
        medium.run(2, job -> {
            try (var map = DistributedMap.open(job, INTS, STRINGS, String::concat)) {
                for (int key = job.rank(); key < 8; key += 2) {
                    assertThat(map.get(key)).isNull();
                    String large = "x".repeat(100_000);
                    map.merge(key, large);
                    map.flush();
                    map.merge(key, "a");
                    map.merge(key, "b");
                    assertThat(map.get(key)).isEqualTo(large + "ab");
                    map.remove(key);
                    map.merge(key, "c");
                    assertThat(map.get(key)).isEqualTo("c");
                    map.put(key, "d");
                    map.merge(key, "e");
                    assertThat(map.get(key)).isEqualTo("de");
                    map.remove(key);
                }
                map.fence();
                assertThat(map.local()).isEmpty();
            }
        });
    }

    /** The combiner changes a pair in two steps, in the handler, while the owner's program reads it. */
    @Test
    void anOwnerReadsItsFlushedChangesAndNeverHalfOfOne() {
        int rounds = 1000;
        Job.runInProcess(2, job -> {
            try (var pairs = DistributedMap.open(job, Codec.of(Integer.class), Codec.of(long[].class), (old, added) -> {
                old[0] += added[0];
                LockSupport.parkNanos(1);
                old[1] += added[1];
                return old;
            })) {
                int owner = pairs.ownerOf(0);
                for (int round = 1; round <= rounds; round++) {
                    pairs.merge(0, job.rank() == owner ? new long[] {1L << 32, 1L << 32} : new long[] {1, 1});
                    pairs.flush();
                    for (int read = 0; job.rank() == owner && read < 3; read++) {
                        long[] pair = pairs.get(0);
                        assertThat(pair[0]).isEqualTo(pair[1]);
                        assertThat(pair[0] >> 32).isEqualTo(round);
                        pair[0] = -1;
                    }
                }
                pairs.fence();
                assertThat(pairs.get(0)).containsOnly(rounds * ((1L << 32) + 1));
            }
        });
    }

    /** With the interrupt set, the first call that has to wait throws. The owner cannot have taken more than its room. */
    @Test
    void aStuckOwnerHoldsUpItsSender() {
        CompletableFuture<Integer> accepted = new CompletableFuture<>();
        Medium.SHM.run(2, job -> {
            try (var map = DistributedMap.open(job, INTS, STRINGS, String::concat, 1 << 20);
                    var stall = ActiveMessage.register(job, "stall", _ -> accepted.join())) {
                if (job.rank() == 0) {
                    stall.send(1, MemorySegment.NULL);
                    int[] sent = {0};
                    String value = "v".repeat(1000);
                    Thread.currentThread().interrupt();
                    try {
                        assertThatThrownBy(() -> IntStream.range(0, 400_000)
                                        .filter(key -> map.ownerOf(key) == 1)
                                        .forEach(key -> {
                                            map.put(key, value);
                                            sent[0]++;
                                        }))
                                .isInstanceOf(WaitInterruptedException.class);
                    } finally {
                        Thread.interrupted();
                        accepted.complete(sent[0]);
                    }
                }
                map.fence();
                assertThat(map.local()).hasSize(job.rank() * accepted.join());
                assertThat(accepted.join()).isBetween(1, 30_000);
            }
        });
    }

    @Test
    void equalSetsAreOneKeyWhateverTheirOrder() {
        Medium.SHM.run(2, job -> {
            LinkedHashSet<Integer> key = new LinkedHashSet<>(List.of(1, 2, 3));
            try (var map = DistributedMap.open(job, Codec.setOf(INTS), INTS, Integer::sum)) {
                map.merge(job.rank() == 0 ? key : key.reversed(), 1);
                map.fence();
                assertThat(map.get(key)).isEqualTo(2);
            }
        });
    }

    @Test
    void neitherTheCallerNorTheCombinerChangesTheOthersValues() {
        BinaryOperator<List<Integer>> append = (old, added) -> {
            old.addAll(added);
            return old;
        };
        Medium.SHM.run(2, job -> {
            try (var groups = DistributedMap.open(job, INTS, Codec.listOf(INTS), append);
                    var latest = DistributedMap.open(job, INTS, Codec.of(int[].class), (_, added) -> added)) {
                int[] reused = new int[1];
                for (int i = 0; i < 4; i++) {
                    groups.merge(job.rank(), List.of(i));
                    reused[0] = i;
                    latest.put(i, reused);
                    latest.merge(-1, reused);
                }
                reused[0] = 99;

                assertThat(groups.get(job.rank())).containsExactly(0, 1, 2, 3);
                assertThat(latest.get(1)).containsExactly(1);
                latest.fence();
                assertThat(latest.get(-1)).containsExactly(3);
            }
        });
    }

    @Test
    void aValueThatGrowsLateStillFillsTheBuffer() {
        PendingChanges<Integer, String> changes = new PendingChanges<>(INTS, STRINGS, 1);
        for (int i = 0; i < 4096; i++) {
            changes.merge(0, "", String::concat);
        }
        for (int i = 0; i < 100; i++) {
            changes.merge(0, "v".repeat(1000), String::concat);
        }

        assertThat(changes.bytes()).isBetween(50_000L, 101_000L);
    }

    @Test
    void aHandlerMerges() {
        Medium.SHM.run(2, job -> {
            try (var map = DistributedMap.open(job, INTS, INTS, Integer::sum, 1);
                    var count = ActiveMessage.register(
                            job, "count", _ -> IntStream.range(0, 100).forEach(i -> map.merge(i % 10, 1)))) {
                count.send(1 - job.rank(), MemorySegment.NULL);
                job.quiesce();
                map.fence();
                assertThat(map.get(7)).isEqualTo(20);
            }
        });
    }

    @Test
    void keysOfEveryLengthStayApartWhateverHoldsTheirValues() {
        Medium.SHM.run(2, job -> {
            checkAgainstAPlainMap(job, Codec.of(Long.class), Long::sum, i -> Long.MIN_VALUE / 64 + i);
            checkAgainstAPlainMap(job, Codec.of(int.class), Integer::sum, i -> -i);
            checkAgainstAPlainMap(job, Codec.of(Double.class), Double::sum, i -> i - 0.5);
            checkAgainstAPlainMap(job, Codec.of(String.class), String::concat, i -> "v" + i);
        });
    }

    /** The keys differ only in their length or their last char, on both sides of the length that a slot holds. */
    private static <V> void checkAgainstAPlainMap(
            Team team, Codec<V> codec, BinaryOperator<V> combiner, IntFunction<V> values) {
        Map<String, V> expected = new HashMap<>();
        Random random = new Random(1);
        try (var map = DistributedMap.open(team, Codec.of(String.class), codec, combiner)) {
            for (int i = 0; i < 5000; i++) {
                String key = "\0".repeat(random.nextInt(150)) + (char) random.nextInt(3);
                int action = random.nextInt(10);
                V value = values.apply(i);
                if (action == 0) {
                    expected.remove(key);
                } else {
                    expected.merge(key, value, combiner);
                }
                if (team.rank() == 0 && action == 0) {
                    map.remove(key);
                } else if (team.rank() == 0) {
                    map.merge(key, value);
                }
                if (team.rank() == 0 && action == 1) {
                    assertThat(map.get(key)).isEqualTo(expected.get(key));
                }
            }
            map.fence();
            assertThat(map.getAll(expected.keySet())).isEqualTo(expected);
            assertThat(team.allReduceInt(Op.SUM, map.local().size())).isEqualTo(expected.size());
        }
    }

    @Test
    void aCombinerThatThrowsAtTheOwnerFailsEveryFence() {
        Medium.SHM.run(2, job -> {
            try (var map = DistributedMap.open(job, INTS, INTS, Math::addExact)) {
                map.merge(1, Integer.MAX_VALUE);
                assertThatThrownBy(() -> map.merge(1, 1)).isInstanceOf(ArithmeticException.class);
                assertThatThrownBy(map::fence).hasMessageContainingAll("on rank " + map.ownerOf(1), "integer overflow");
                assertThatIllegalStateException().isThrownBy(() -> map.put(2, 2));
            }
            assertThat(job.allReduceInt(Op.SUM, 1)).isEqualTo(2);
        });
    }

    @Test
    void theOwnerNeverReadsWhatAFailingCombinerHasChangedByHalf() {
        CompletableFuture<Thread> owner = new CompletableFuture<>();
        CompletableFuture<Void> halfChanged = new CompletableFuture<>();
        BinaryOperator<int[]> faulty = (old, _) -> {
            old[0]++;
            halfChanged.complete(null);
            while (owner.join().getState() != Thread.State.BLOCKED) {
                Thread.onSpinWait();
            }
            throw new ArithmeticException("overflow");
        };
        Medium.SHM.run(2, job -> {
            try (var map = DistributedMap.open(job, INTS, Codec.of(int[].class), faulty)) {
                if (job.rank() == map.ownerOf(1)) {
                    owner.complete(Thread.currentThread());
                    map.put(1, new int[2]);
                    map.fence();
                    halfChanged.join();
                    assertThatIllegalStateException()
                            .isThrownBy(() -> map.get(1))
                            .withMessageContaining("overflow");
                } else {
                    map.fence();
                    map.merge(1, new int[2]);
                    map.flush();
                }
                job.barrier();
            }
        });
    }

    @Test
    void aDeathFailsTheFence() {
        Medium.SHM.run(2, job -> {
            var map = DistributedMap.open(job, INTS, INTS, Integer::sum);
            if (job.rank() == 1) {
                job.receive(0, 0, new byte[0]);
                Faults.kill(job);
                return;
            }
            job.send(1, 0, new byte[0]);
            assertThatThrownBy(map::fence).isInstanceOf(PeerFailedException.class);
        });
    }

    @Test
    void aHandlerMergesWhileAFlushWaitsForRoom() {
        int count = 20_000;
        JobOptions tight =
                Medium.SHM.options().with("yonder.message.pending", "64k").with("yonder.flow.pool", "1m");
        Job.runInProcess(1, tight, job -> {
            try (var map = DistributedMap.open(job, INTS, Codec.of(byte[].class), (_, later) -> later, 1 << 30);
                    var merge = ActiveMessage.register(job, "merge", _ -> {
                        Faults.await(() -> Faults.waitsFor(job, "async sends"));
                        map.merge(-1, new byte[1]);
                        map.flush();
                    })) {
                IntStream.range(0, count).forEach(key -> map.put(key, new byte[1000]));
                merge.send(0, MemorySegment.NULL);
                map.flush();
                map.fence();
                assertThat(map.local()).hasSize(count + 1);
            }
        });
    }

    @Test
    void aHandlersChangesAreBoundedWhileAFlushWaitsForRoom() {
        int count = 20_000;
        JobOptions tight =
                Medium.SHM.options().with("yonder.message.pending", "64k").with("yonder.flow.pool", "1m");
        Job.runInProcess(1, tight, job -> {
            AtomicInteger taken = new AtomicInteger();
            try (var map = DistributedMap.open(job, INTS, Codec.of(byte[].class), (_, later) -> later, 24 << 20);
                    var fill = ActiveMessage.register(job, "fill", _ -> {
                        Faults.await(() -> Faults.waitsFor(job, "async sends"));
                        assertThatThrownBy(() -> {
                                    for (; taken.get() < 200; taken.incrementAndGet()) {
                                        map.put(-1 - taken.get(), new byte[1 << 20]);
                                        map.flush();
                                    }
                                })
                                .isInstanceOf(LimitExceededException.class);
                    })) {
                IntStream.range(0, count).forEach(key -> map.put(key, new byte[1000]));
                fill.send(0, MemorySegment.NULL);
                map.flush();
                map.fence();
                assertThat(taken).hasValue(24 + 64);
                assertThat(map.local()).hasSize(count + taken.get());
            }
        });
    }

    @Test
    void anInterruptedCloseStillDeliversEveryChange() {
        int count = 8000;
        CompletableFuture<Void> closed = new CompletableFuture<>();
        JobOptions tight =
                Medium.SHM.options().with("yonder.message.pending", "64k").with("yonder.flow.pool", "1m");
        Job.runInProcess(2, tight, job -> {
            try (var map = DistributedMap.open(job, INTS, Codec.of(byte[].class), (_, later) -> later, 1 << 30);
                    var stall = ActiveMessage.register(job, "stall", _ -> closed.join())) {
                int[] keys = IntStream.iterate(0, key -> key + 1)
                        .filter(key -> map.ownerOf(key) == 1)
                        .limit(count)
                        .toArray();
                if (job.rank() == 0) {
                    Arrays.stream(keys).forEach(key -> map.put(key, new byte[1000]));
                    stall.send(1, MemorySegment.NULL);
                    Thread.currentThread().interrupt();
                    try {
                        assertThatThrownBy(map::close).isInstanceOf(WaitInterruptedException.class);
                    } finally {
                        Thread.interrupted();
                        closed.complete(null);
                    }
                }
                job.quiesce();
                assertThat(map.local()).hasSize(job.rank() * count);
            }
        });
    }

    @Test
    void aCombinerThatThrowsAtTheSenderAfterHalfAChangeFailsTheFence() {
        Medium.SHM.run(1, job -> {
            try (var map = DistributedMap.open(job, INTS, Codec.of(int[].class), (sums, added) -> {
                Arrays.setAll(sums, i -> Math.addExact(sums[i], added[i]));
                return sums;
            })) {
                map.merge(1, new int[] {1, Integer.MAX_VALUE});
                assertThatThrownBy(() -> map.merge(1, new int[] {1, 1})).isInstanceOf(ArithmeticException.class);
                assertThatThrownBy(map::fence).hasMessageContaining("integer overflow");
            }
        });
    }

    @Test
    void differentTypesAndKeysWithoutEqualityAreRefused() {
        Medium.SHM.run(2, job -> {
            Codec<?> keys = job.rank() == 0 ? INTS : STRINGS;
            assertThatThrownBy(() -> DistributedMap.open(job, keys, INTS, Integer::sum))
                    .isInstanceOf(CodecException.class)
                    .hasMessageEndingWith("rank 0 has Integer to Integer, and rank 1 has String to Integer");
            try (var map = DistributedMap.open(job, Codec.of(byte[].class), INTS, Integer::sum)) {
                assertThatIllegalArgumentException()
                        .isThrownBy(() -> map.put(new byte[1], 1))
                        .withMessageContaining("does not equal its own copy");
            }
            try (var map = DistributedMap.open(job, Codec.listOf(Codec.of(byte[].class)), INTS, Integer::sum)) {
                map.put(List.of(), 1);
                assertThatIllegalArgumentException().isThrownBy(() -> map.put(List.of(new byte[1]), 1));
            }
        });
    }
}

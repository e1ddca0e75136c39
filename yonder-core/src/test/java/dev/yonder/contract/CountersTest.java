package dev.yonder.contract;

import static dev.yonder.contract.Payloads.longs;
import static dev.yonder.data.TransferPath.CROSS_MEMORY;
import static dev.yonder.data.TransferPath.DEVICE;
import static dev.yonder.data.TransferPath.EAGER;
import static dev.yonder.data.TransferPath.MAPPED;
import static dev.yonder.data.TransferPath.SERVED;
import static dev.yonder.data.TransferPath.STREAMED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.yonder.ActiveMessage;
import dev.yonder.Counters;
import dev.yonder.Counters.Counts;
import dev.yonder.Internals;
import dev.yonder.Job;
import dev.yonder.JobOptions;
import dev.yonder.LocalBuffer;
import dev.yonder.RemoteBuffer;
import dev.yonder.Request;
import dev.yonder.Team;
import dev.yonder.Window;
import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import dev.yonder.data.Signal;
import dev.yonder.error.WaitTimeoutException;
import dev.yonder.grid.Channels;
import dev.yonder.grid.Route;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.observe.meter.PeerCounters;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The counts are exact, so a new fast path that passes them by shows here. */
class CountersTest {
    private static final int LARGE = 100_000;

    private static JobOptions counting(Medium medium) {
        return medium.options().with("yonder.counters", "true");
    }

    private static Counts towards(Team team, int peer) {
        return team.counters().orElseThrow().peer(peer);
    }

    /** The counts for the other of two ranks, before and after some calls. */
    private record Change(Counts before, Counts after) {
        static Change by(Team team, Runnable calls) {
            Counts before = towards(team, 1 - team.rank());
            calls.run();
            return new Change(before, towards(team, 1 - team.rank()));
        }

        long of(ToLongFunction<Counts> count) {
            return count.applyAsLong(after) - count.applyAsLong(before);
        }

        List<Long> operationsAndBytes() {
            return List.of(of(Counts::operations), of(Counts::bytes));
        }
    }

    @Test
    void thereAreNoneUnlessAskedFor() {
        Job.runInProcess(1, job -> assertThat(job.counters()).isEmpty());
    }

    @Test
    void theyPrintAsWords() {
        Job.runInProcess(1, counting(Medium.SHM), job -> {
            job.send(0, 0, longs(1, 2));
            job.receive(0, 0, longs(0, 0));
            assertThat(job.counters().orElseThrow().toString())
                    .startsWith("1 operations, 16 bytes, 0 credit stalls")
                    .endsWith("pool bytes in use");
        });
    }

    @OnEveryMedium
    void everyCallOnAWindowCountsAtItsCaller(Medium medium) {
        Job.runInProcess(2, counting(medium), job -> {
            try (Window window = Window.allocate(job, LARGE)) {
                int peer = 1 - job.rank();
                Change change = Change.by(job, () -> {
                    window.putLong(peer, 0, 1);
                    window.getInt(peer, 0);
                    window.put(peer, 0, Arena.ofAuto().allocate(8));
                    window.put(peer, 0, new int[100]);
                    window.get(peer, 0, new byte[LARGE]);
                    window.putAsync(peer, 0, longs(1, 2)).await();
                    window.accumulateLong(peer, 0, Op.SUM, 1);
                    window.accumulate(peer, 0, Op.SUM, new long[4]);
                    window.fetchAndOpInt(peer, 0, Op.SUM, 1);
                    window.compareAndExchangeLong(peer, 0, 0, 0);
                    window.fetchAndOpAsync(peer, 0, Op.SUM, DataType.LONG, 1).await();
                    window.put(peer, 0, longs(1, 2), Signal.add(64, 1));
                    window.get(peer, 0, longs(1, 2), Signal.add(64, 1));
                    window.flush(peer);
                });
                assertThat(change.operationsAndBytes())
                        .containsExactly(15L, LARGE + 7 * 8 + 2 * 4 + 3 * 16 + 32 + 400L);
                assertThat(change.of(counts -> window.mapped(peer).isPresent()
                                ? counts.operations(MAPPED)
                                : counts.operations(SERVED) + counts.operations(DEVICE)))
                        .isEqualTo(15);
                assertThat(IntStream.of(2, 3, 4, 5, 9, 17)
                                .mapToObj(size -> change.of(counts -> counts.operationsOfSizeClass(size))))
                        .containsExactly(2L, 7L, 3L, 1L, 1L, 1L);
            }
        });
    }

    @Test
    void aWindowThatCountsStillHandsOutItsMappedParts() {
        Job.runInProcess(2, counting(Medium.SHM), job -> {
            try (Window window = Window.allocate(job, 8)) {
                assertThat(window.mapped(1 - job.rank())).isPresent();
                assertThat(window.local().byteSize()).isEqualTo(8);
            }
        });
    }

    @OnEveryMedium
    void aMessageCountsOnceAtItsSender(Medium medium) {
        Job.runInProcess(2, counting(medium), job -> {
            // Streaming is the only path between two arrays.
            MemorySegment large = MemorySegment.ofArray(new byte[LARGE]);
            Change change = Change.by(job, () -> {
                if (job.rank() == 0) {
                    job.send(1, 0, MemorySegment.NULL);
                    job.send(1, 0, Arena.ofAuto().allocate(8));
                    job.sendAsync(1, 0, longs(1, 2)).await();
                    job.send(1, 0, large);
                } else {
                    IntStream.range(0, 4).forEach(_ -> job.receive(0, 0, large));
                }
            });
            long sends = 1L - job.rank();
            assertThat(change.operationsAndBytes()).containsExactly(4 * sends, (LARGE + 24) * sends);
            assertThat(change.of(counts -> counts.bytes(EAGER))).isEqualTo(24 * sends);
            assertThat(change.of(counts -> counts.bytes(STREAMED))).isEqualTo(LARGE * sends);
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aLargeNativeMessageIsReadInPlaceOrElseCountsAsAFallback(boolean allowed) {
        Job.runInProcess(2, counting(Medium.SHM).with("yonder.shm.readv", Boolean.toString(allowed)), job -> {
            MemorySegment data = Arena.ofAuto().allocate(LARGE, 4096);
            for (int i = 0; i < 8; i++) {
                if (job.rank() == 0) {
                    job.send(1, 0, data);
                } else {
                    job.receive(0, 0, data);
                }
            }
            if (job.rank() == 0) {
                Engine engine = Internals.rankOf(job).engine();
                boolean reads = engine.locked(() -> engine.peer(1).link().readsMemory());
                PeerCounters tally = PeerCounters.sum(engine.meter().tallies().values());
                assertThat(tally.bytes(CROSS_MEMORY) + tally.bytes(STREAMED)).isEqualTo(8 * LARGE);
                assertThat(tally.bytes(CROSS_MEMORY) > 0).isEqualTo(allowed && reads);
                assertThat(tally.unreadableBytes()).isEqualTo(allowed && reads ? 0 : 8 * LARGE);
            }
        });
    }

    @OnEveryMedium
    void activeMessagesAndCollectivesCount(Medium medium) {
        Job.runInProcess(2, counting(medium), job -> {
            try (ActiveMessage message = ActiveMessage.register(job, "count", _ -> {})) {
                Change sends = Change.by(job, () -> {
                    message.send(1 - job.rank(), longs(1));
                    message.sendAsync(1 - job.rank(), longs(1, 2)).await();
                });
                assertThat(sends.operationsAndBytes()).containsExactly(2L, 24L);
                job.quiesce();
            }
            assertThat(Change.by(job, job::barrier).of(Counts::operations)).isOne();
            assertThat(Change.by(job, () -> job.allReduceLong(Op.SUM, 1)).of(Counts::operations))
                    .isOne();
            Change broadcast = Change.by(job, () -> job.broadcast(0, longs(new long[100])));
            assertThat(broadcast.of(Counts::bytes)).isEqualTo(job.rank() == 0 ? 800 : 0);
        });
    }

    @OnEveryMedium
    void aZeroCopyTransferCountsWhereItsBytesLeave(Medium medium) {
        Job.runInProcess(2, counting(medium), job -> {
            try (LocalBuffer own = LocalBuffer.allocate(job, LARGE)) {
                Counters counters = job.counters().orElseThrow();
                assertThat(counters.poolBytesInUse()).isBetween((long) LARGE, counters.poolBytes());
                MemorySegment name = MemorySegment.ofArray(new byte[LocalBuffer.DESCRIPTOR_BYTES]);
                job.sendAndReceive(1 - job.rank(), 0, own.descriptor(), 1 - job.rank(), 0, name);
                if (job.rank() == 0) {
                    RemoteBuffer.of(job, name).get(own.memory());
                }
                job.barrier();
                Counts counts = towards(job, 1 - job.rank());
                assertThat(counts.operationsOfSizeClass(17)).isEqualTo(job.rank());
                assertThat(counts.bytes(medium == Medium.SHM ? MAPPED : STREAMED) / LARGE)
                        .isEqualTo(job.rank());
                assertThat(counts.bytes(CROSS_MEMORY)).isZero();
            }
        });
    }

    @OnEveryMedium
    void theFacesOfAHaloCount(Medium medium) {
        Job.runInProcess(2, counting(medium), job -> {
            try (Channels channels = Channels.open(job, Route.of(1 - job.rank(), 1 - job.rank(), 4096))) {
                Change change = Change.by(job, channels::startAll);
                assertThat(change.of(counts -> counts.operationsOfSizeClass(12)))
                        .isOne();
                channels.get(0).awaitArrival();
            }
        });
    }

    @OnEveryMedium
    void aWaitCountsForTheRankItNeedsInTheTeamsNumbers(Medium medium) {
        Duration time = Duration.ofMillis(30);
        Job.runInProcess(3, counting(medium), job -> {
            try (Team reversed = job.split(0, -job.rank())) {
                if (job.rank() == 0) {
                    Counters before = job.counters().orElseThrow();
                    assertThatThrownBy(() -> job.receive(2, 0, longs(0), time))
                            .isInstanceOf(WaitTimeoutException.class);
                    Duration waited = towards(reversed, 0).waited();
                    assertThat(waited.minus(before.peer(2).waited())).isGreaterThanOrEqualTo(time);
                    assertThat(towards(job, 1).waited())
                            .isEqualTo(before.peer(1).waited());
                    assertThat(job.counters().orElseThrow().total().waited()).isGreaterThanOrEqualTo(waited);
                    assertThatThrownBy(() -> before.peer(3)).hasMessageContaining("3");
                    assertThatThrownBy(() -> before.total().operationsOfSizeClass(-1))
                            .isInstanceOf(IndexOutOfBoundsException.class);
                }
                job.barrier();
            }
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"credits", "optimistic"})
    @SuppressWarnings("ThreadPriorityCheck") // A spin would starve the rank's progress thread.
    void aFullReceiverShowsAsStallsOrRecoveriesAndNoMessageCountsTwice(String policy) {
        int messages = 200;
        long recoveries = policy.equals("optimistic") ? 1 : 0;
        JobOptions tight = counting(Medium.SHM)
                .with("yonder.flow.policy", policy)
                .with("yonder.message.eager", "256")
                .with("yonder.flow.peer", "4k")
                .with("yonder.flow.pool", "2k");
        CountDownLatch full = new CountDownLatch(1);
        Job.runInProcess(2, tight, job -> {
            MemorySegment data = longs(new long[32]);
            if (job.rank() == 0) {
                List<? extends Request<?>> sends = IntStream.range(0, messages)
                        .mapToObj(_ -> job.sendAsync(1, 0, data))
                        .toList();
                while (towards(job, 1).recoveries() < recoveries) {
                    Thread.yield();
                }
                full.countDown();
                sends.forEach(Request::await);
                job.receive(1, 1, data);
                Counts counts = towards(job, 1);
                assertThat(counts.operationsOfSizeClass(8)).isEqualTo(messages);
                assertThat(counts.creditStalls()).isPositive();
                assertThat(Math.min(1, counts.recoveries())).isEqualTo(recoveries);
            } else {
                full.await();
                IntStream.range(0, messages).forEach(_ -> job.receive(0, 0, data));
                job.send(0, 1, data);
            }
        });
    }
}

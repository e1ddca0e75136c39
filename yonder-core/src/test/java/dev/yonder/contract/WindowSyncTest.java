package dev.yonder.contract;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.yonder.Epoch;
import dev.yonder.Team;
import dev.yonder.Window;
import dev.yonder.data.Comparison;
import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import dev.yonder.data.Signal;
import dev.yonder.error.PeerFailedException;
import dev.yonder.error.WaitInterruptedException;
import dev.yonder.error.WaitTimeoutException;
import dev.yonder.internal.runtime.Faults;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Locks, post and start, signals and waits. */
@Timeout(60)
@SuppressWarnings("ThreadPriorityCheck") // Yields widen the races that the tests look for.
class WindowSyncTest {
    private static final Duration SHORT = Duration.ofMillis(20);

    @OnEveryMedium
    void exclusiveLocksKeepRanksAndThreadsApart(Medium medium) {
        WindowKind.onEach(medium, 3, 16, (job, window, bases) -> {
            Runnable count = () -> {
                for (int i = 0; i < 30; i++) {
                    try (Epoch _ = window.lock(0)) {
                        long next = window.getLong(0, bases[0]) + 1;
                        window.putLong(0, bases[0], next);
                        window.putLong(0, bases[0] + 8, next);
                    }
                    try (Epoch _ = i % 2 == 0 ? window.lockShared(0) : window.lockAll()) {
                        assertThat(window.getLong(0, bases[0])).isEqualTo(window.getLong(0, bases[0] + 8));
                    }
                }
            };
            Concurrently.run(2, _ -> count.run());
            job.barrier();
            assertThat(window.getLong(0, bases[0])).isEqualTo(3 * 2 * 30);
        });
    }

    /** The ranks outnumber the cores, so each tries for the lock before it queues. The readers' epochs overlap until the writer is done. */
    @Test
    void aTimedWriterGetsPastReadersThatShareItsCores() {
        AtomicBoolean written = new AtomicBoolean();
        Medium.SHM.run(Runtime.getRuntime().availableProcessors() + 3, job -> {
            try (Window window = Window.allocate(job, 8)) {
                while (!written.get()) {
                    Optional<Epoch> epoch = job.rank() == 1
                            ? window.tryLock(0, Duration.ofMillis(4))
                            : Optional.of(window.lockShared(0));
                    if (epoch.isPresent()) {
                        try (Epoch _ = epoch.get()) {
                            if (job.rank() == 1) {
                                window.putLong(0, 0, 7);
                                written.set(true);
                            } else {
                                long before = window.getLong(0, 0);
                                LockSupport.parkNanos(200_000);
                                assertThat(window.getLong(0, 0)).isEqualTo(before);
                            }
                        }
                    }
                }
                window.fence();
                assertThat(window.getLong(0, 0)).isEqualTo(7);
            }
        });
    }

    @OnEveryMedium
    void tryLockGivesUpAndLeaksNothing(Medium medium) {
        medium.run(3, job -> {
            try (Window window = Window.allocate(job, 8)) {
                Epoch shared = job.rank() == 1 ? window.lockShared(0) : null;
                job.barrier();
                if (job.rank() == 2) {
                    assertThat(window.tryLock(0, SHORT)).isEmpty();
                    window.tryLockShared(0, Duration.ZERO).orElseThrow().close();
                    Thread.currentThread().interrupt();
                    assertThatThrownBy(() -> window.lock(0)).isInstanceOf(WaitInterruptedException.class);
                    assertThat(Thread.interrupted()).isTrue();
                }
                job.barrier();
                if (shared != null) {
                    shared.close();
                }
                window.lock(0).close();
            }
        });
    }

    @OnEveryMedium
    void aWaitingWriterHoldsBackNewReaders(Medium medium) {
        medium.run(3, job -> {
            try (Window window = Window.allocate(job, 8)) {
                Epoch reading = job.rank() == 0 ? window.lockShared(1) : null;
                job.barrier();
                if (reading != null) {
                    for (var more = window.tryLockShared(1, SHORT);
                            more.isPresent();
                            more = window.tryLockShared(1, SHORT)) {
                        more.get().close();
                    }
                    reading.close();
                    try (Epoch _ = window.lockShared(1)) {
                        assertThat(window.getLong(1, 0)).isEqualTo(7);
                    }
                } else if (job.rank() == 2) {
                    try (Epoch _ = window.lock(1)) {
                        window.putLong(1, 0, 7);
                    }
                }
            }
        });
    }

    @OnEveryMedium
    void misuseOfEpochsThrowsAndHarmsNobody(Medium medium) {
        medium.run(2, job -> {
            try (Window window = Window.allocate(job, 8)) {
                int other = 1 - job.rank();
                Epoch first = window.lock(other);
                assertThatIllegalStateException()
                        .isThrownBy(() -> window.lock(other))
                        .withMessageContaining("already");
                first.close();
                try (Epoch _ = window.lock(other)) {
                    assertThatIllegalStateException()
                            .isThrownBy(first::close)
                            .withMessageContaining("unlock without lock");
                    assertThat(window.tryLock(other, Duration.ZERO)).isEmpty();
                }
                assertThatIllegalStateException().isThrownBy(window::complete).withMessageContaining("without start");
                assertThatIllegalStateException()
                        .isThrownBy(window::awaitComplete)
                        .withMessageContaining("without post");
                assertThatIllegalArgumentException()
                        .isThrownBy(() -> window.post(0, 0))
                        .withMessageContaining("twice");
                assertThatIndexOutOfBoundsException().isThrownBy(() -> window.start(2));
                window.post(other);
                assertThatIllegalStateException().isThrownBy(window::post).withMessageContaining("twice");
                window.start(other);
                assertThatIllegalStateException().isThrownBy(window::start).withMessageContaining("twice");
                window.complete();
                window.awaitComplete();
            }
        });
    }

    @OnEveryMedium
    void postAndStartPassDataRoundARing(Medium medium) {
        WindowKind.onEach(medium, 3, 16, (job, window, bases) -> {
            int self = job.rank();
            int next = (self + 1) % 3;
            for (long round = 1; round <= 20; round++) {
                window.post((self + 2) % 3, self);
                window.start(next, self);
                window.putLong(next, bases[next], round);
                window.complete();
                if (round % 2 == 0) {
                    window.awaitComplete();
                } else {
                    while (!window.testComplete()) {
                        Thread.yield();
                    }
                }
                assertThat(window.getLong(self, bases[self])).isEqualTo(round);
            }
        });
    }

    @OnEveryMedium
    void whoeverSeesTheCounterSeesTheData(Medium medium) {
        WindowKind.onEach(medium, 2, 200_016, (job, window, bases) -> {
            long counter = bases[1];
            long data = bases[1] + 16;
            int round = 0;
            for (int bytes : new int[] {8, 1024, 200_000}) {
                MemorySegment expected = Payloads.random(bytes, bytes);
                MemorySegment seen = MemorySegment.ofArray(new byte[bytes]);
                round++;
                if (job.rank() == 0) {
                    window.put(1, data, expected, Signal.add(counter, 1).deferred());
                    window.awaitLong(bases[0], Comparison.EQUAL, round, 1);
                    window.get(1, data, seen, Signal.set(counter + 8, round));
                    assertThat(seen.mismatch(expected)).isEqualTo(-1);
                    window.accumulate(1, data, Op.XOR, DataType.LONG, expected, Signal.add(counter, 1));
                } else {
                    window.awaitLong(counter, Comparison.AT_LEAST, 2L * round - 1);
                    window.get(1, data, seen);
                    assertThat(seen.mismatch(expected)).isEqualTo(-1);
                    window.signal(0, Signal.set(bases[0], round));
                    assertThat(window.awaitLong(counter + 8, Comparison.GREATER, round - 1))
                            .isEqualTo(round);
                    window.awaitLong(counter, Comparison.AT_LEAST, 2L * round, 0);
                    window.get(1, data, seen);
                    assertThat(seen.toArray(JAVA_BYTE)).isEqualTo(new byte[bytes]);
                }
                job.barrier();
            }
        });
    }

    @OnEveryMedium
    void aSleeperIsWokenByASignalAnAtomicOrAFlush(Medium medium) {
        medium.run(2, job -> {
            try (Window window = Window.allocate(job, 16)) {
                for (int round = 1; round <= 60; round++) {
                    int wanted = round;
                    if (round % 2 == job.rank()) {
                        // A virtual thread sleeps at once.
                        Concurrently.virtually(() -> window.awaitInt(0, Comparison.EQUAL, wanted, 1 - job.rank()));
                        assertThat(window.testInt(0, Comparison.AT_LEAST, round))
                                .isTrue();
                    } else if (round % 3 == 0) {
                        window.signal(1 - job.rank(), Signal.set(0, round * 0x1_0000_0001L));
                    } else if (round % 3 == 1) {
                        window.fetchAndOpInt(1 - job.rank(), 0, Op.REPLACE, round);
                    } else {
                        window.putInt(1 - job.rank(), 0, round);
                        window.flush(1 - job.rank());
                    }
                }
                assertThat(window.testLong(8, Comparison.NOT_EQUAL, 0)).isFalse();
                assertThatThrownBy(() -> window.awaitLong(8, Comparison.LESS, 0, job.rank(), SHORT))
                        .isInstanceOf(WaitTimeoutException.class)
                        .hasMessageContainingAll("offset 8", "LESS 0");
            }
        });
    }

    @OnEveryMedium
    void waitsForARankThatHasLeftThrow(Medium medium) {
        medium.run(3, job -> {
            Window window = Window.allocate(job, 8);
            if (job.rank() == 0) {
                assertThatThrownBy(() -> window.awaitLong(0, Comparison.EQUAL, 1, 2))
                        .isInstanceOf(PeerFailedException.class)
                        .hasMessageContaining("rank 2 left");
                assertThatThrownBy(() -> window.awaitLong(0, Comparison.EQUAL, 1))
                        .isInstanceOf(PeerFailedException.class);
                assertThatThrownBy(() -> window.start(1)).hasMessageContainingAll("rank 1 left", "Window.start");
                window.post(2);
                assertThatThrownBy(window::awaitComplete).hasMessageContainingAll("rank 2 left", "awaitComplete");
            }
        });
    }

    @OnEveryMedium
    void leavingWithALockHeldTellsTheLeaverAndTheWaiters(Medium medium) {
        AtomicReference<Throwable> heard = new AtomicReference<>();
        assertThatIllegalStateException()
                .isThrownBy(() -> medium.run(3, job -> {
                    Window window = Window.allocate(job, 8);
                    if (job.rank() == 1) {
                        window.lockShared(0);
                    }
                    job.barrier();
                    if (job.rank() == 2) {
                        heard.set(catchThrowable(() -> window.lock(0)));
                        window.lockShared(0).close();
                    }
                }))
                .withMessageContainingAll("rank 1 left the job", "lock of rank 0");
        assertThat(heard.get())
                .isInstanceOf(PeerFailedException.class)
                .hasMessageContainingAll("rank 1 left the job", "rank 0's part", "rank 2 asked for in Window.lock");
    }

    @OnEveryMedium
    void aThirdRankFindsWhatAPairHasFenced(Medium medium) {
        int words = 12_000;
        medium.run(3, job -> {
            MemorySegment token = MemorySegment.ofArray(new long[1]);
            long[] data = new long[words];
            try (Team pair = job.split(job.rank() / 2, 0);
                    Window inner = Window.allocate(pair, 8L * words);
                    Window outer = Window.expose(job, inner.local())) {
                for (long round = 1; round <= 300; round++) {
                    if (job.rank() == 0) {
                        data[words - 1] = round;
                        inner.put(1, 0, data);
                        inner.fence();
                        job.send(2, 0, token);
                    } else if (job.rank() == 1) {
                        inner.fence();
                    } else {
                        job.receive(0, 0, token);
                        assertThat(outer.getLong(1, 8L * (words - 1))).isEqualTo(round);
                    }
                    job.barrier();
                }
            }
        });
    }

    @OnEveryMedium
    void aThreadThatSharesALockGetsItAgainAheadOfAWaitingWriter(Medium medium) {
        AtomicReference<Team> writer = new AtomicReference<>();
        medium.run(3, job -> {
            try (Window window = Window.allocate(job, 8)) {
                if (job.rank() == 1) {
                    writer.set(job);
                    job.barrier();
                    try (Epoch _ = window.lock(2)) {
                        assertThat(window.getLong(2, 0)).isEqualTo(2);
                    }
                } else if (job.rank() == 0) {
                    try (Epoch _ = window.lockShared(2)) {
                        job.barrier();
                        while (!Faults.waitsFor(writer.get(), "exclusive lock")) {
                            Thread.sleep(1);
                        }
                        for (int i = 0; i < 2; i++) {
                            try (Epoch _ = window.lockShared(2)) {
                                window.accumulateLong(2, 0, Op.SUM, 1);
                            }
                        }
                    }
                } else {
                    job.barrier();
                }
                window.fence();
            }
        });
    }

    @OnEveryMedium
    void itDoesSoAfterItAndOtherThreadsHaveReleasedFurtherShares(Medium medium) {
        AtomicReference<Team> writer = new AtomicReference<>();
        medium.run(2, job -> {
            try (Window window = Window.allocate(job, 8)) {
                if (job.rank() == 1) {
                    writer.set(job);
                    job.barrier();
                    try (Epoch _ = window.lock(1)) {
                        assertThat(window.getLong(1, 0)).isEqualTo(7);
                    }
                    return;
                }
                try (Epoch _ = window.lockAll()) {
                    window.lockShared(1).close();
                    CompletableFuture.runAsync(() -> window.lockShared(1).close(), Thread.ofPlatform()::start)
                            .join();
                    job.barrier();
                    Faults.await(() -> Faults.waitsFor(writer.get(), "exclusive lock"));
                    try (Epoch _ = window.lockShared(1)) {
                        window.putLong(1, 0, 7);
                    }
                }
            }
        });
    }

    @OnEveryMedium
    void aThreadThatHasReleasedItsShareWaitsForTheExclusiveLock(Medium medium) {
        medium.run(2, job -> {
            try (Window window = Window.allocate(job, 8)) {
                if (job.rank() == 0) {
                    CompletableFuture<Void> other;
                    try (Epoch _ = window.lockShared(1);
                            Epoch _ = window.lockShared(1)) {
                        other = CompletableFuture.runAsync(
                                () -> {
                                    window.lockShared(1).close();
                                    window.lock(1).close();
                                },
                                Thread.ofPlatform()::start);
                        Faults.await(() -> other.isDone() || Faults.waitsFor(job, "exclusive lock"));
                        assertThat(other).isNotDone();
                    }
                    other.join();
                }
            }
        });
    }
}

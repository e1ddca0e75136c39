package dev.yonder.contract;

import static dev.yonder.contract.Payloads.longAt;
import static dev.yonder.contract.Payloads.longs;
import static dev.yonder.contract.Payloads.random;
import static dev.yonder.internal.runtime.Faults.await;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.yonder.Epoch;
import dev.yonder.Internals;
import dev.yonder.Job;
import dev.yonder.Window;
import dev.yonder.WindowOptions;
import dev.yonder.data.Comparison;
import dev.yonder.data.DataType;
import dev.yonder.data.Layout;
import dev.yonder.data.Op;
import dev.yonder.data.Signal;
import dev.yonder.error.WaitInterruptedException;
import dev.yonder.error.WaitTimeoutException;
import dev.yonder.internal.runtime.Faults;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** An update from another host that needs a stripe whose holder is paused waits for it, and nothing else does. */
class PausedStripeTest {
    private static final int STRIPE = 32 << 10;
    private static final WindowOptions BULK = WindowOptions.defaults().withBulkAtomics();

    /** So many longs lie on each side of the start of the second stripe, which is the one that is held. */
    private static final int HALF = 100;

    private static final long START = STRIPE - HALF * Long.BYTES;

    @Retention(RetentionPolicy.RUNTIME)
    @ParameterizedTest(name = "{0}")
    @EnumSource(names = {"TCP", "MIXED", "SIM"})
    private @interface OnEveryNetwork {}

    /** Rank 1 makes calls that get stuck at rank 0's second stripe. Rank 3 shows meanwhile that rank 0 goes on. */
    private static void whileHeld(
            Medium medium, Consumer<Window> calls, Consumer<Window> during, Consumer<Window> after) {
        medium.run(4, job -> {
            try (Window window = Window.allocate(job, 8L * STRIPE, BULK)) {
                Runnable release = job.rank() == 0 ? Faults.holdStripe(window, 1) : null;
                job.barrier();
                if (job.rank() == 0) {
                    await(() -> Faults.watchesFor(job, "to finish an atomic update of rank 0's part"));
                    assertThatThrownBy(() -> job.receive(3, 0, longs(0), Duration.ofMillis(5)))
                            .isInstanceOf(WaitTimeoutException.class);
                    job.send(3, 0, longs(0));
                    job.receive(3, 0, longs(0));
                    during.accept(window);
                    release.run();
                } else if (job.rank() == 1) {
                    calls.accept(window);
                } else if (job.rank() == 3) {
                    job.receive(0, 0, longs(0));
                    assertThat(window.fetchAndOpLong(0, 7L * STRIPE, Op.SUM, 1)).isZero();
                    job.send(0, 0, longs(0));
                }
                window.fence();
                if (job.rank() == 0) {
                    after.accept(window);
                }
            }
        });
    }

    private static long[] counting() {
        return LongStream.rangeClosed(1, 2 * HALF).toArray();
    }

    private static long[] around(Window window) {
        return window.local().asSlice(START, 2L * HALF * Long.BYTES).toArray(JAVA_LONG);
    }

    @OnEveryNetwork
    void anAccumulateGoesOnWhereItStoppedAndItsSignalStaysBehindIt(Medium medium) {
        whileHeld(
                medium,
                window -> {
                    window.accumulate(0, START, Op.SUM, DataType.LONG, longs(counting()), Signal.add(0, 1));
                    window.flush(0);
                },
                window -> assertThat(window.testLong(0, Comparison.EQUAL, 1)).isFalse(),
                window -> {
                    assertThat(around(window)).isEqualTo(counting());
                    assertThat(window.getLong(0, 0)).isOne();
                });
    }

    @OnEveryNetwork
    void storesThatShareAFrameApplyOnce(Medium medium) {
        whileHeld(
                medium,
                window -> {
                    for (int i = 0; i < 2 * HALF; i++) {
                        window.accumulateLong(0, START + (long) i * Long.BYTES, Op.SUM, i + 1);
                    }
                    window.flush(0);
                },
                _ -> {},
                window -> assertThat(around(window)).isEqualTo(counting()));
    }

    @OnEveryNetwork
    void aFetchKeepsTheValuesThatItHadBefore(Medium medium) {
        Layout packed = Layout.contiguous(DataType.LONG, HALF);
        Layout spread = Layout.strided(DataType.LONG, HALF, 1, 2);
        whileHeld(
                medium,
                window -> {
                    window.put(0, START, longs(counting()));
                    window.flush(0);
                    long[] earlier = new long[HALF];
                    window.getAccumulate(
                            0, START, spread, Op.SUM, longs(counting()), 0, packed, longs(earlier), 0, packed);
                    assertThat(earlier)
                            .isEqualTo(LongStream.range(0, HALF)
                                    .map(i -> 2 * i + 1)
                                    .toArray());
                },
                _ -> {},
                window -> assertThat(around(window))
                        .isEqualTo(LongStream.range(0, 2 * HALF)
                                .map(i -> i + 1 + (i % 2 == 0 ? i / 2 + 1 : 0))
                                .toArray()));
    }

    @OnEveryNetwork
    void aLockAndALargePutStayBehindTheUpdate(Medium medium) {
        MemorySegment large = random(1, 3 * STRIPE);
        whileHeld(
                medium,
                window -> {
                    try (Epoch _ = window.lock(0)) {
                        window.accumulateLong(0, STRIPE, Op.SUM, 5);
                        window.put(0, 2L * STRIPE, large);
                    }
                },
                window -> assertThat(window.tryLock(0, Duration.ofMillis(20))).isEmpty(),
                window -> {
                    assertThat(longAt(window.local(), STRIPE / Long.BYTES)).isEqualTo(5);
                    assertThat(window.local()
                                    .asSlice(2L * STRIPE, large.byteSize())
                                    .mismatch(large))
                            .isEqualTo(-1);
                });
    }

    @OnEveryNetwork
    void aGetsSignalWaitsForTheStripe(Medium medium) {
        whileHeld(
                medium,
                window -> {
                    window.get(0, 2L * STRIPE, random(0, 3 * STRIPE), Signal.add(STRIPE, 1));
                    window.get(0, 0, longs(0), Signal.add(STRIPE, 1));
                },
                _ -> {},
                window -> assertThat(window.getLong(0, STRIPE)).isEqualTo(2));
    }

    @Test
    void anInterruptEndsALocalRanksWaitAndARangeThatWasLeftHalfDoneGivesUpThePart() {
        Medium.SHM.run(2, job -> {
            try (Window window = Window.allocate(job, 2L * STRIPE, BULK)) {
                Runnable release = job.rank() == 0 ? Faults.holdStripe(window, 1) : null;
                job.barrier();
                if (job.rank() == 1) {
                    Thread.currentThread().interrupt();
                    assertThatThrownBy(() -> window.accumulateLong(0, STRIPE, Op.SUM, 1))
                            .isInstanceOf(WaitInterruptedException.class);
                    assertThatThrownBy(() -> window.accumulate(0, START, Op.SUM, DataType.LONG, longs(counting())))
                            .isInstanceOf(WaitInterruptedException.class);
                    assertThat(Thread.interrupted()).isTrue();
                    assertThatThrownBy(() -> window.getLong(0, 0)).hasMessageContaining("may or may not take effect");
                    assertThat(window.fetchAndOpLong(1, 0, Op.SUM, 1)).isZero();
                }
                window.fence();
                if (job.rank() == 0) {
                    release.run();
                }
            }
        });
    }

    @Test
    void anOriginIsHeldBeforeItsFramesFillTheOwnersMemory() {
        int count = 8000;
        AtomicInteger sent = new AtomicInteger();
        AtomicReference<Job> origin = new AtomicReference<>();
        Medium.TCP.run(2, job -> {
            try (Window window = Window.allocate(job, STRIPE, BULK)) {
                Runnable release = job.rank() == 0 ? Faults.holdStripe(window, 0) : null;
                if (job.rank() == 1) {
                    origin.set(job);
                }
                job.barrier();
                if (job.rank() == 1) {
                    MemorySegment ones =
                            longs(LongStream.generate(() -> 1).limit(2000).toArray());
                    for (; sent.get() < count; sent.incrementAndGet()) {
                        window.accumulate(0, 0, Op.SUM, DataType.LONG, ones);
                    }
                } else {
                    var sender = Internals.rankOf(origin.get()).engine();
                    await(() -> sent.get() == count
                            || sender.locked(() -> !sender.sleepers()
                                    .asleepFor(Duration.ofMillis(300).toNanos())
                                    .isEmpty()));
                    assertThat(sent).hasValueLessThan(count);
                    release.run();
                }
                window.fence();
                assertThat(window.getLong(0, 1999 * Long.BYTES)).isEqualTo(count);
            }
        });
    }

    @Test
    void anInterruptDuringAShortWaitForAStripeDoesNotCostThePart() {
        CompletableFuture<Job> updater = new CompletableFuture<>();
        Medium.SHM.run(2, job -> {
            try (Window window = Window.allocate(job, 2L * STRIPE, BULK)) {
                Runnable release = job.rank() == 0 ? Faults.holdStripe(window, 1) : null;
                job.barrier();
                if (job.rank() == 1) {
                    updater.complete(job);
                    Thread.currentThread().interrupt();
                    window.accumulate(0, START, Op.SUM, DataType.LONG, longs(counting()));
                    assertThat(Thread.interrupted()).isTrue();
                } else {
                    await(() -> Faults.watchesFor(updater.join(), "to finish an atomic update"));
                    release.run();
                }
                window.fence();
                assertThat(job.rank() == 0 ? around(window) : counting()).isEqualTo(counting());
            }
        });
    }
}

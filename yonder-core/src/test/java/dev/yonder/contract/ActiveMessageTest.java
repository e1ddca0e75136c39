package dev.yonder.contract;

import static dev.yonder.contract.Payloads.longAt;
import static dev.yonder.contract.Payloads.longs;
import static dev.yonder.contract.Payloads.random;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.yonder.ActiveMessage;
import dev.yonder.Job;
import dev.yonder.JobOptions;
import dev.yonder.Message;
import dev.yonder.Request;
import dev.yonder.error.CollectiveMismatchException;
import dev.yonder.error.HandlerException;
import dev.yonder.error.LimitExceededException;
import dev.yonder.error.YonderException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;

class ActiveMessageTest {
    private static final int[] SIZES = {0, 1, 9, 4096, 16384, 16385, (2 << 20) + 3};

    @OnEveryMedium
    void everySizeArrivesWholeAlignedAndInOrder(Medium medium) {
        medium.run(3, job -> {
            int[] next = new int[3];
            ActiveMessage message = ActiveMessage.register(job, "sizes", m -> {
                assertThat(m.payload().isNative()).isTrue();
                assertThat(m.payload().address() % 8).isZero();
                int size = SIZES[next[m.source()]++ / 2];
                assertThat(m.payload().mismatch(random(m.source(), size))).isEqualTo(-1);
            });
            List<Request<Void>> sends = new ArrayList<>();
            try (Arena arena = Arena.ofConfined()) {
                for (int size : SIZES) {
                    for (int rank = 0; rank < 3; rank++) {
                        sends.add(message.sendAsync(rank, random(job.rank(), size)));
                        MemorySegment confined = arena.allocate(size).copyFrom(random(job.rank(), size));
                        message.send(rank, confined);
                        confined.fill((byte) 0);
                    }
                }
            }
            job.quiesce();
            assertThat(next).containsOnly(2 * SIZES.length);
            assertThat(sends).allMatch(Request::test);
        });
    }

    @OnEveryMedium
    void callsGetRepliesOfEverySize(Medium medium) {
        medium.run(2, job -> {
            ActiveMessage echo = ActiveMessage.register(job, "echo", m -> {
                if (m.payload().byteSize() > 0) {
                    m.reply(m.payload());
                    assertThatThrownBy(() -> m.reply(m.payload())).hasMessageContaining("one reply");
                }
            });
            for (int size : SIZES) {
                for (int rank = 0; rank < 2; rank++) {
                    assertThat(echo.call(rank, random(size, size)).await().mismatch(random(size, size)))
                            .isEqualTo(-1);
                    assertThat(echo.callBytes(rank, random(size, size)).await())
                            .isEqualTo(random(size, size).toArray(JAVA_BYTE));
                }
            }
            assertThat(longAt(echo.call(0, longs(5)).toFuture().get(), 0)).isEqualTo(5);
        });
    }

    @OnEveryMedium
    void aHandlersExceptionReachesItsCaller(Medium medium) {
        medium.run(2, job -> {
            ActiveMessage failing = ActiveMessage.register(job, "failing", m -> {
                throw new IOException("disk " + longAt(m.payload(), 0));
            });
            for (int i = 0; i < 2; i++) {
                assertThatThrownBy(failing.call(1, longs(i))::await)
                        .isInstanceOf(HandlerException.class)
                        .hasMessageContainingAll("'failing'", "rank 1", "IOException: disk " + i);
            }
        });
    }

    @OnEveryMedium
    void anExceptionThatNobodyAwaitsFailsTheJob(Medium medium) {
        assertThatThrownBy(() -> medium.run(2, job -> {
                    ActiveMessage.register(job, "failing", m -> m.reply(longs(1)))
                            .send(1, longs(1));
                }))
                .isInstanceOf(YonderException.class)
                .hasMessageContainingAll("'failing'", "rank 1", "nobody awaits a reply");
    }

    @OnEveryMedium
    void quiesceCoversWhatHandlersSendAndLeavingDoesToo(Medium medium) {
        AtomicLong leaves = new AtomicLong();
        medium.run(5, job -> {
            try (ActiveMessage tree = ActiveMessage.register(job, "tree", m -> {
                long depth = longAt(m.payload(), 0);
                if (depth == 0) {
                    leaves.incrementAndGet();
                    return;
                }
                m.send((job.rank() + 1) % 5, longs(depth - 1));
                m.send(
                        (job.rank() + 3) % 5,
                        depth == 7 ? MemorySegment.ofArray(filled(5000, depth - 1)) : longs(depth - 1));
            })) {
                tree.send(job.rank(), longs(10));
                job.quiesce();
                assertThat(leaves).hasValue(5 << 10);
                job.barrier();
                tree.send(0, longs(8));
            }
        });
        assertThat(leaves).hasValue((5 << 10) + (5 << 8));
    }

    private static long[] filled(int count, long value) {
        long[] values = new long[count];
        values[0] = value;
        return values;
    }

    @OnEveryMedium
    void aCallThatCouldWaitThrowsInAHandler(Medium medium) {
        medium.run(2, job -> {
            AtomicReference<Message> kept = new AtomicReference<>();
            ActiveMessage message = ActiveMessage.register(job, "impatient", m -> {
                kept.set(m);
                assertThatThrownBy(job::barrier).hasMessageContaining("barrier could wait");
                assertThatThrownBy(job::quiesce).isInstanceOf(IllegalStateException.class);
                assertThatThrownBy(() -> job.send(0, 0, longs(1))).hasMessageContaining("send could wait");
                assertThatThrownBy(() -> job.receive(0, 0, longs(1))).isInstanceOf(IllegalStateException.class);
                assertThatThrownBy(job.sendAsync(m.source(), 0, longs(1))::await)
                        .isInstanceOf(IllegalStateException.class);
                assertThatThrownBy(job::close).isInstanceOf(IllegalStateException.class);
            });
            message.call(1 - job.rank(), longs(0)).await();
            assertThat(job.receiveBytes(1 - job.rank(), 0)).hasSize(8);
            job.quiesce();
            assertThatThrownBy(kept.get()::payload).isInstanceOf(IllegalStateException.class);
        });
    }

    @OnEveryMedium
    void aStuckHandlerSlowsItsSendersAndNothingElse(Medium medium) {
        JobOptions small = medium.options().with("yonder.flow.pool", "64k");
        Job.runInProcess(2, small, job -> {
            CountDownLatch release = new CountDownLatch(1);
            long[] next = {0};
            ActiveMessage message = ActiveMessage.register(job, "stuck", m -> {
                release.await();
                assertThat(longAt(m.payload(), 0)).isEqualTo(next[0]++);
            });
            Request<Void> last = null;
            for (int i = 0; i < 5000 && job.rank() == 0; i++) {
                last = message.sendAsync(1, longs(i));
            }
            job.barrier();
            job.sendAndReceive(1 - job.rank(), 0, longs(1), 1 - job.rank(), 0, longs(0));
            assertThat(last == null || !last.test()).isTrue();
            job.barrier();
            release.countDown();
            job.quiesce();
            assertThat(next[0]).isEqualTo(job.rank() == 1 ? 5000 : 0);
        });
    }

    @OnEveryMedium
    void aBacklogThatOverflowsFailsTheJobAndNamesItsSetting(Medium medium) {
        JobOptions small = medium.options().with("yonder.flow.pool", "64k").with("yonder.message.backlog", "64k");
        assertThatThrownBy(() -> Job.runInProcess(1, small, job -> {
                    ActiveMessage.register(job, "flood", m -> {
                                for (int i = 0; i < 100_000; i++) {
                                    m.send(0, longs(i));
                                }
                            })
                            .send(0, longs(0));
                }))
                .isInstanceOf(LimitExceededException.class)
                .hasMessageContaining("yonder.message.backlog=64k");
    }

    @OnEveryMedium
    void aLongBacklogHoldsBackTheProgramsSends(Medium medium) {
        JobOptions small = medium.options().with("yonder.flow.pool", "64k").with("yonder.message.backlog", "4m");
        Job.runInProcess(2, small, job -> {
            long[] count = {0};
            ActiveMessage sink = ActiveMessage.register(job, "sink", m -> count[0]++);
            ActiveMessage amplifier = ActiveMessage.register(job, "amplifier", m -> {
                for (int i = 0; i < 8; i++) {
                    sink.send(1, m.payload());
                }
            });
            for (int i = 0; i < 2000 && job.rank() == 0; i++) {
                amplifier.send(0, MemorySegment.ofArray(new byte[1000]));
            }
            job.quiesce();
            assertThat(count[0]).isEqualTo(job.rank() == 1 ? 16_000 : 0);
        });
    }

    @OnEveryMedium
    void registrationIsCheckedAcrossRanks(Medium medium) {
        Job.runInProcess(2, medium.options().with("yonder.message.handlers", "1"), job -> {
            assertThatThrownBy(() -> ActiveMessage.register(job, "name " + job.rank(), m -> {}))
                    .isInstanceOf(CollectiveMismatchException.class);
            ActiveMessage first = ActiveMessage.register(job, "first", m -> {});
            if (job.rank() == 0) {
                first.close();
                assertThatThrownBy(() -> first.send(0, longs(0))).hasMessageContaining("closed");
            }
            assertThatThrownBy(() -> ActiveMessage.register(job, "second", m -> {}))
                    .isInstanceOf(LimitExceededException.class)
                    .hasMessageContainingAll("rank 1", "yonder.message.handlers");
            first.close();
            ActiveMessage.register(job, "second", m -> {}).call(1, longs(0)).await();
        });
    }
}

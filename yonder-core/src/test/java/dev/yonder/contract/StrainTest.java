package dev.yonder.contract;

import static dev.yonder.contract.Payloads.longAt;
import static dev.yonder.contract.Payloads.longs;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.yonder.ActiveMessage;
import dev.yonder.Job;
import dev.yonder.JobOptions;
import dev.yonder.Team;
import dev.yonder.data.Op;
import dev.yonder.error.CollectiveMismatchException;
import dev.yonder.error.PeerFailedException;
import dev.yonder.internal.runtime.Faults;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The traffic of {@link MixedTrafficTest} with several threads a rank, with little room, and as ranks end. */
class StrainTest {
    private static final int THREADS = 4;

    /** Rings wrap and fill, and credit runs out, every few messages. */
    static JobOptions cramped(Medium medium) {
        return medium.options()
                .with("yonder.shm.ring", "4k")
                .with("yonder.message.eager", "512")
                .with("yonder.flow.peer", "4k");
    }

    @OnEveryMedium
    void threadsThatShareAPeerEachKeepTheirOrder(Medium medium) {
        Job.runInProcess(2, cramped(medium), job -> {
            List<Team> teams =
                    IntStream.range(0, THREADS).mapToObj(_ -> job.duplicate()).toList();
            ActiveMessage echo = ActiveMessage.register(job, "echo", message -> message.reply(message.payload()));
            Concurrently.run(THREADS, thread -> converse(teams.get(thread), echo, new Random(thread)));
        });
    }

    private static void converse(Team team, ActiveMessage echo, Random plan) {
        MemorySegment into = Arena.ofAuto().allocate(600);
        for (int round = 0; round < 60; round++) {
            int sender = plan.nextInt(2);
            int bytes = plan.nextBoolean() ? 8 : plan.nextInt(600);
            boolean async = plan.nextBoolean();
            for (int count = 1 + plan.nextInt(plan.nextInt(8) == 0 ? 50 : 2); count > 0; count--) {
                MemorySegment data = Payloads.random(plan.nextLong(), bytes);
                if (team.rank() != sender) {
                    assertThat(team.receive(sender, 0, into).bytes()).isEqualTo(bytes);
                    assertThat(into.asSlice(0, bytes).mismatch(data)).isEqualTo(-1);
                } else if (async) {
                    team.sendAsync(1 - sender, 0, data).await();
                } else {
                    team.send(1 - sender, 0, data);
                }
            }
            MemorySegment question = Payloads.random(plan.nextLong(), bytes);
            assertThat(echo.call(1 - team.rank(), question).await().mismatch(question))
                    .isEqualTo(-1);
            long value = plan.nextInt();
            assertThat(team.allReduceLong(Op.SUM, value + team.rank())).isEqualTo(2 * value + 1);
        }
    }

    /** Rank 0 gives the high half of each sum and rank 1 the low half, so a result shows whose it is. */
    @OnEveryMedium
    void threadsThatShareATeamEachGetTheResultOfTheirOwnCall(Medium medium) {
        int calls = 100;
        medium.run(2, job -> {
            int ownShift = job.rank() == 0 ? Integer.SIZE : 0;
            AtomicLongArray timesSeen = new AtomicLongArray(THREADS * calls);
            Concurrently.run(THREADS, thread -> {
                for (int own = thread * calls; own < (thread + 1) * calls; own++) {
                    long sum = job.allReduceLong(Op.SUM, (long) own << ownShift);
                    assertThat((int) (sum >> ownShift)).isEqualTo(own);
                    timesSeen.incrementAndGet((int) (sum >> (Integer.SIZE - ownShift)));
                }
            });
            assertThat(IntStream.range(0, timesSeen.length()).mapToLong(timesSeen::get))
                    .containsOnly(1L);
        });
    }

    @OnEveryMedium
    void burstsOfSeveralThreadsAreHandledInOrderAndAllBeforeAQuiesceEnds(Medium medium) {
        int messages = 600;
        Job.runInProcess(2, cramped(medium), job -> {
            AtomicLongArray handled = new AtomicLongArray(THREADS);
            ActiveMessage count = ActiveMessage.register(job, "count", message -> {
                assertThat(message.payload().address() % Long.BYTES).isZero();
                int thread = (int) longAt(message.payload(), 0);
                assertThat(longAt(message.payload(), 1)).isEqualTo(handled.getAndIncrement(thread));
            });
            Concurrently.run(THREADS, thread -> {
                for (long i = 0; i < messages; i++) {
                    count.send(1 - job.rank(), longs(thread, i, 0).asSlice(0, i % 100 < 90 ? 16 : 20));
                }
            });
            job.quiesce();
            assertThat(IntStream.range(0, THREADS).mapToLong(handled::get)).containsOnly((long) messages);
        });
    }

    @OnEveryMedium
    void aHandlerThatThrowsWithinABurstFailsTheJobAndRunsNoMore(Medium medium) {
        AtomicLong last = new AtomicLong();
        assertThatThrownBy(() -> medium.run(2, job -> {
                    ActiveMessage picky = ActiveMessage.register(job, "picky", message -> {
                        last.set(longAt(message.payload(), 0));
                        if (last.get() == 10) {
                            throw new ArithmeticException("ten");
                        }
                    });
                    for (long i = 0; i < 20 && job.rank() == 0; i++) {
                        picky.send(1, longs(i));
                    }
                    job.quiesce();
                }))
                .hasRootCauseMessage("ten");
        assertThat(last).hasValue(10);
    }

    @Test
    void callsThatDifferAreFoundAfterManyThatAgreed() {
        Medium.SHM.run(2, job -> {
            connect(job);
            assertThatThrownBy(() -> job.allReduceLong(job.rank() == 0 ? Op.SUM : Op.MAX, 1))
                    .isInstanceOf(CollectiveMismatchException.class);
        });
    }

    @Test
    void aRankThatHasStoppedWritesNothingMoreIntoARing() {
        CompletableFuture<Job> stopped = new CompletableFuture<>();
        CompletableFuture<ActiveMessage> handler = new CompletableFuture<>();
        Medium.SHM.run(2, job -> {
            ActiveMessage idle = ActiveMessage.register(job, "idle", _ -> {});
            connect(job);
            if (job.rank() == 0) {
                job.receive(1, 0, longs(0));
                job.send(1, 0, longs(1));
                Faults.kill(job);
                handler.complete(idle);
                stopped.complete(job);
            } else {
                job.send(0, 0, longs(0));
                stopped.join();
            }
        });
        Job job = stopped.join();
        long frames = Faults.framesSent(job, _ -> true);
        assertThatIllegalStateException().isThrownBy(() -> job.send(1, 0, longs(2)));
        assertThatIllegalStateException().isThrownBy(() -> job.receive(1, 0, longs(0)));
        assertThatIllegalStateException().isThrownBy(job::barrier);
        assertThatIllegalStateException().isThrownBy(() -> handler.join().call(1, longs(3)));
        assertThat(Faults.framesSent(job, _ -> true)).isEqualTo(frames);
    }

    /** The rings are freed with the last rank, under threads that use them by bare addresses. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void threadsInCallsGetAnExceptionWhenTheirRankEnds(boolean killed) {
        for (int run = 0; run < 8; run++) {
            Queue<CompletableFuture<Throwable>> ends = new ConcurrentLinkedQueue<>();
            CountDownLatch underWay = new CountDownLatch(2 * 3);
            Medium.SHM.run(2, job -> {
                connect(job);
                for (LongConsumer step : endlessSteps(job)) {
                    ends.add(CompletableFuture.supplyAsync(
                            () -> catchThrowable(() -> repeat(step, underWay)),
                            Thread.ofPlatform().daemon()::start));
                }
                underWay.await();
                if (killed) {
                    Faults.kill(job);
                }
            });
            assertThat(ends)
                    .allSatisfy(end -> assertThat(end.join())
                            .isInstanceOfAny(IllegalStateException.class, PeerFailedException.class));
        }
    }

    private static List<LongConsumer> endlessSteps(Job job) {
        int other = 1 - job.rank();
        ActiveMessage echo = ActiveMessage.register(job, "echo", message -> message.reply(message.payload()));
        MemorySegment into = longs(0);
        return List.of(
                i -> assertThat(job.allReduceLong(Op.SUM, i)).isEqualTo(2 * i),
                i -> assertThat(longAt(echo.call(other, longs(i)).await(), 0)).isEqualTo(i),
                i -> {
                    job.send(other, 0, longs(i));
                    job.receive(other, 0, into);
                    assertThat(longAt(into, 0)).isEqualTo(i);
                });
    }

    private static void repeat(LongConsumer step, CountDownLatch underWay) {
        for (long i = 0; ; i++) {
            step.accept(i);
            if (i == 20) {
                underWay.countDown();
            }
        }
    }

    private static void connect(Job job) {
        for (int i = 0; i < 4; i++) {
            job.barrier();
        }
    }
}

package dev.yonder.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.params.provider.EnumSource.Mode.EXCLUDE;

import dev.yonder.ActiveMessage;
import dev.yonder.Internals;
import dev.yonder.Job;
import dev.yonder.JobOptions;
import dev.yonder.Window;
import dev.yonder.data.Op;
import dev.yonder.error.JobFailedException;
import dev.yonder.error.LimitExceededException;
import dev.yonder.error.PeerFailedException;
import dev.yonder.error.YonderException;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.LinkedBlockingQueue;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Guarantee 17: a library does not end its host. The host is the JVM of these tests. The simulator has no part in it, since it
 * runs only under {@code Job.run} and {@code Job.runInProcess}.
 */
class HostLivesOnTest {
    @ParameterizedTest
    @EnumSource(mode = EXCLUDE, names = "SIM")
    void aHandlersExceptionFailsTheJobOnEveryRank(Medium medium) {
        CyclicBarrier registered = new CyclicBarrier(4);
        Guests.run(medium.options(), 4, job -> {
            BlockingQueue<Integer> heard = listen(job);
            ActiveMessage parse = ActiveMessage.register(job, "parse", _ -> {
                throw new NumberFormatException("no digits");
            });
            registered.await();
            if (job.rank() == 0) {
                parse.send(3, MemorySegment.NULL);
            }
            JobFailedException thrown = awaitFailure(job);
            assertThat(thrown).hasMessageContainingAll("handler 'parse' threw on rank 3", "no digits");
            if (job.rank() == 3) {
                assertThat(thrown).hasRootCauseInstanceOf(NumberFormatException.class);
            }
            assertThatExceptionOfType(JobFailedException.class).isThrownBy(job::barrier);
            assertThat(heard.take()).isEqualTo(3);
            job.close();
            assertThat(job.failure().orElseThrow()).hasMessage(thrown.getMessage());
            assertThat(listen(job).take()).isEqualTo(3);
            assertThat(heard).isEmpty();
        });
    }

    @ParameterizedTest
    @EnumSource(mode = EXCLUDE, names = "SIM")
    void anAbortThrowsAndReachesRanksThatMakeNoCall(Medium medium) {
        CyclicBarrier joined = new CyclicBarrier(6);
        Guests.run(medium.options(), 6, job -> {
            assertThat(job.failure()).isEmpty();
            joined.await();
            if (job.rank() == 5) {
                assertThatExceptionOfType(JobFailedException.class).isThrownBy(() -> job.abort(7, "no milk"));
            }
            assertThat(listen(job).take()).isEqualTo(5);
            assertThat(job.failure().orElseThrow()).hasMessageEndingWith("aborted with status 7: no milk");
        });
    }

    @ParameterizedTest
    @EnumSource(mode = EXCLUDE, names = "SIM")
    void closeReturnsWhileAPeerKeepsTheFailedJobOpen(Medium medium) {
        CyclicBarrier joined = new CyclicBarrier(2);
        CountDownLatch closed = new CountDownLatch(1);
        Guests.run(medium.options(), 2, job -> {
            joined.await();
            if (job.rank() == 0) {
                job.close();
                assertThat(job.failure()).isPresent();
                closed.countDown();
            } else {
                assertThatExceptionOfType(PeerFailedException.class).isThrownBy(() -> job.receiveBytes(0, 0));
                assertThatExceptionOfType(JobFailedException.class).isThrownBy(() -> job.abort(1, "too late"));
                closed.await();
            }
        });
    }

    @Test
    void anExceededBacklogFailsTheJob() {
        CyclicBarrier registered = new CyclicBarrier(2);
        CountDownLatch over = new CountDownLatch(1);
        Guests.run(Medium.TCP.options().with("yonder.message.backlog", "1m"), 2, job -> {
            ActiveMessage sink = ActiveMessage.register(job, "sink", _ -> over.await());
            ActiveMessage flood = ActiveMessage.register(job, "flood", _ -> {
                while (over.getCount() > 0) {
                    sink.send(0, MemorySegment.ofArray(new byte[1024]));
                }
            });
            registered.await();
            if (job.rank() == 0) {
                flood.send(1, MemorySegment.NULL);
            }
            assertThat(awaitFailure(job)).hasMessageContaining(LimitExceededException.class.getName());
            over.countDown();
        });
    }

    @Test
    void aListenerMayCloseTheJob() {
        CyclicBarrier joined = new CyclicBarrier(2);
        Guests.run(Medium.TCP.options(), 2, job -> {
            CompletableFuture<Integer> closed = new CompletableFuture<>();
            job.onFailure(rank -> {
                job.close();
                closed.complete(rank);
            });
            joined.await();
            if (job.rank() == 1) {
                assertThatExceptionOfType(JobFailedException.class).isThrownBy(() -> job.abort(1, "enough"));
            }
            assertThat(closed.get()).isOne();
        });
    }

    @Test
    void aRankThatFailsAloneOnlyDiesToTheOthers() {
        CyclicBarrier joined = new CyclicBarrier(3);
        Guests.run(Medium.TCP.options(), 3, job -> {
            joined.await();
            if (job.rank() == 2) {
                Internals.rankOf(job).failAlone(new YonderException("not wanted"));
                assertThat(awaitFailure(job)).hasRootCauseMessage("not wanted");
            }
            assertThat(listen(job).take()).isEqualTo(2);
            if (job.rank() != 2) {
                assertThat(job.shrink().size()).isEqualTo(2);
                assertThat(job.failure()).isEmpty();
            }
        });
    }

    @Test
    void theAbortOfASoleRankThrows() {
        try (Job job = Job.join()) {
            assertThatExceptionOfType(JobFailedException.class)
                    .isThrownBy(() -> job.abort(3, "alone"))
                    .withMessage("the job has failed: the job was aborted with status 3: alone");
        }
    }

    @Test
    void aGuestStartsNoCopiesOfItsHost() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Job.join(JobOptions.defaults().with("yonder.ranks", "2")))
                .withMessageContaining("Job.joinAsOwner");
    }

    private static BlockingQueue<Integer> listen(Job job) {
        BlockingQueue<Integer> heard = new LinkedBlockingQueue<>();
        job.onFailure(heard::add);
        return heard;
    }

    /** Waits for a message that nobody sends. */
    private static JobFailedException awaitFailure(Job job) {
        return assertThatExceptionOfType(JobFailedException.class)
                .isThrownBy(() -> job.receiveBytes((job.rank() + 1) % job.size(), 0))
                .actual();
    }

    @Test
    void callsOnAMappedWindowThrowOnceTheJobHasFailed() {
        CyclicBarrier made = new CyclicBarrier(2);
        Guests.run(Medium.SHM.options(), 2, job -> {
            try (Window window = Window.allocate(job, Long.BYTES)) {
                made.await();
                if (job.rank() == 0) {
                    assertThatExceptionOfType(JobFailedException.class).isThrownBy(() -> job.abort(1, "no milk"));
                }
                awaitFailure(job);
                for (int rank : new int[] {0, 1}) {
                    List.<ThrowingCallable>of(
                                    () -> window.getLong(rank, 0),
                                    () -> window.put(rank, 0, Payloads.longs(1)),
                                    () -> window.fetchAndOpLong(rank, 0, Op.SUM, 1),
                                    () -> window.flush(rank),
                                    () -> window.lock(rank))
                            .forEach(assertThatExceptionOfType(JobFailedException.class)::isThrownBy);
                }
            }
        });
    }
}

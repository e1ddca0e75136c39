package dev.yonder.contract;

import static dev.yonder.contract.Payloads.longAt;
import static dev.yonder.contract.Payloads.longs;
import static dev.yonder.contract.Payloads.random;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.yonder.ActiveMessage;
import dev.yonder.Job;
import dev.yonder.error.CollectiveMismatchException;
import dev.yonder.error.WaitInterruptedException;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;

/** An interrupt ends a wait, and loses nothing. */
class InterruptTest {
    private static final int LARGE = 4 << 20;

    @OnEveryMedium
    void aReceiveThatRanOutOfTimeInMidMessageFinishes(Medium medium) {
        medium.run(2, job -> {
            if (job.rank() == 1) {
                job.send(0, 0, random(1, LARGE));
                return;
            }
            MemorySegment into = MemorySegment.ofArray(new byte[LARGE]);
            job.probe(1, 0);
            Thread.currentThread().interrupt();
            job.receive(1, 0, into, Duration.ZERO);
            assertThat(Thread.interrupted()).isTrue();
            assertThat(into.mismatch(random(1, LARGE))).isEqualTo(-1);
        });
    }

    @OnEveryMedium
    void sendAndReceiveKeepsWhatItHasReceived(Medium medium) {
        CountDownLatch returned = new CountDownLatch(1);
        medium.run(2, job -> {
            if (job.rank() == 1) {
                job.send(0, 0, longs(7));
                returned.await();
                assertThat(MemorySegment.ofArray(job.receiveBytes(0, 0)).mismatch(random(0, LARGE)))
                        .isEqualTo(-1);
                return;
            }
            MemorySegment data = random(0, LARGE);
            MemorySegment into = longs(0);
            job.probe(1, 0);
            Thread.currentThread().interrupt();
            job.sendAndReceive(1, 0, data, 1, 0, into);
            assertThat(Thread.interrupted()).isTrue();
            data.fill((byte) 0);
            returned.countDown();
            assertThat(longAt(into, 0)).isEqualTo(7);
        });
    }

    @OnEveryMedium
    void anActiveMessageThatWasHeldBackStillGoes(Medium medium) {
        CountDownLatch backedUp = new CountDownLatch(1);
        CountDownLatch interrupted = new CountDownLatch(1);
        AtomicInteger handled = new AtomicInteger();
        Job.runInProcess(2, medium.options().with("yonder.message.backlog", "1m"), job -> {
            ActiveMessage work = ActiveMessage.register(job, "work", message -> {
                if (job.rank() == 0) {
                    message.send(1, random(0, 1 << 18));
                    backedUp.countDown();
                } else {
                    interrupted.await();
                    handled.incrementAndGet();
                }
            });
            if (job.rank() == 0) {
                work.send(1, longs(0));
                work.send(0, longs(0));
                backedUp.await();
                Thread.currentThread().interrupt();
                assertThatThrownBy(() -> work.send(1, longs(0))).isInstanceOf(WaitInterruptedException.class);
                assertThat(Thread.interrupted()).isTrue();
                interrupted.countDown();
            }
        });
        assertThat(handled).hasValue(3);
    }

    @OnEveryMedium
    void aQuiesceThatIsBegunAgainLetsNoOtherRankReturn(Medium medium) {
        CountDownLatch interrupted = new CountDownLatch(1);
        medium.run(2, job -> {
            if (job.rank() == 0) {
                Thread.currentThread().interrupt();
                assertThatThrownBy(job::quiesce).isInstanceOf(WaitInterruptedException.class);
                assertThat(Thread.interrupted()).isTrue();
                interrupted.countDown();
            }
            interrupted.await();
            assertThatThrownBy(job::quiesce).isInstanceOf(CollectiveMismatchException.class);
        });
    }
}

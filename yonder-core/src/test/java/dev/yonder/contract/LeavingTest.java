package dev.yonder.contract;

import static dev.yonder.contract.Payloads.longAt;
import static dev.yonder.contract.Payloads.longs;
import static dev.yonder.contract.Payloads.random;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.yonder.ActiveMessage;
import dev.yonder.Job;
import dev.yonder.Team;
import dev.yonder.error.PeerFailedException;
import dev.yonder.error.YonderException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;

class LeavingTest {
    @OnEveryMedium
    void whatIsSentJustBeforeLeavingArrives(Medium medium) {
        medium.run(3, job -> {
            if (job.rank() > 0) {
                for (int i = 0; i < 3000; i++) {
                    job.sendAsync(0, 0, longs(i));
                }
                job.sendAsync(0, 1, random(job.rank(), 1 << 20));
                return;
            }
            MemorySegment into = longs(0);
            for (int rank = 1; rank < 3; rank++) {
                assertThat(MemorySegment.ofArray(job.receiveBytes(rank, 1)).mismatch(random(rank, 1 << 20)))
                        .isEqualTo(-1);
                for (int i = 0; i < 3000; i++) {
                    job.receive(rank, 0, into);
                    assertThat(longAt(into, 0)).isEqualTo(i);
                }
            }
        });
    }

    @OnEveryMedium
    void aWaitForARankThatLeftNamesItAndTheCall(Medium medium) {
        medium.run(4, job -> {
            if (job.rank() == 0) {
                assertThatThrownBy(() -> job.receive(3, 9, longs(0)))
                        .isInstanceOfSatisfying(
                                PeerFailedException.class,
                                e -> assertThat(e.rank()).isEqualTo(3))
                        .hasMessageContainingAll("rank 3 left the job", "rank 0", "receive", "tag 9");
                assertThatThrownBy(() -> job.sendSynchronous(2, 4, longs(0)))
                        .isInstanceOf(PeerFailedException.class)
                        .hasMessageContainingAll("rank 2 left", "tag 4");
                assertThatThrownBy(() -> job.receive(Team.ANY_SOURCE, 0, longs(0)))
                        .isInstanceOf(PeerFailedException.class);
            }
        });
    }

    @OnEveryMedium
    void aSenderThatWaitsForRoomIsFreedWhenItsReceiverLeaves(Medium medium) {
        Job.runInProcess(2, medium.options().with("yonder.flow.pool", "64k"), job -> {
            if (job.rank() == 1) {
                job.probe(0, 0);
                return;
            }
            assertThatThrownBy(() -> {
                        while (true) {
                            job.send(1, 0, random(0, 1000));
                        }
                    })
                    .isInstanceOf(PeerFailedException.class);
        });
    }

    @OnEveryMedium
    void theFirstFailureEndsEveryRankAndIsRethrown(Medium medium) {
        IOException cause = new IOException("the first");
        assertThatThrownBy(() -> medium.run(4, job -> {
                    switch (job.rank()) {
                        case 0 -> job.barrier();
                        case 1 -> new CountDownLatch(1).await();
                        case 2 -> throw cause;
                        default -> {}
                    }
                }))
                .isInstanceOf(YonderException.class)
                .cause()
                .isSameAs(cause);
    }

    @OnEveryMedium
    void abortIsThrownWithItsStatusAndReason(Medium medium) {
        assertThatThrownBy(() -> medium.run(2, job -> {
                    if (job.rank() == 1) {
                        job.abort(7, "no input");
                    }
                    job.barrier();
                }))
                .isInstanceOf(YonderException.class)
                .hasMessageContainingAll("status 7", "no input");
    }

    @OnEveryMedium
    void aJobThatWasLeftRefusesCallsAndLeavesNoThread(Medium medium) {
        AtomicReference<Job> kept = new AtomicReference<>();
        AtomicReference<Thread> handlers = new AtomicReference<>();
        medium.run(2, job -> {
            kept.set(job);
            ActiveMessage.register(job, "thread", m -> handlers.set(Thread.currentThread()))
                    .send(0, longs(0));
        });
        assertThatThrownBy(kept.get()::barrier).isInstanceOf(IllegalStateException.class);
        assertThatThrownBy(() -> kept.get().send(0, 0, longs(0))).isInstanceOf(IllegalStateException.class);
        kept.get().close();
        assertThat(handlers.get().isAlive()).isFalse();
    }
}

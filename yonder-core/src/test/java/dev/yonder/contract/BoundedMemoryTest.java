package dev.yonder.contract;

import static dev.yonder.contract.Payloads.longs;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.yonder.ActiveMessage;
import dev.yonder.ClaimedMessage;
import dev.yonder.Internals;
import dev.yonder.Job;
import dev.yonder.JobOptions;
import dev.yonder.Mailbox;
import dev.yonder.Team;
import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import dev.yonder.error.LimitExceededException;
import dev.yonder.error.WaitInterruptedException;
import dev.yonder.error.YonderException;
import dev.yonder.internal.protocol.collective.Collective;
import dev.yonder.internal.protocol.collective.Collectives;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a rank keeps for others is bounded, and what a program drops is freed. */
class BoundedMemoryTest {
    private static final int CALLS = 2000;

    @OnEveryMedium
    void aMailboxRefusesARecordOverItsQuotaAndLosesNothing(Medium medium) {
        Job.runInProcess(2, medium.options().with("yonder.mailbox.round", "1k"), job -> {
            try (Mailbox mailbox = Mailbox.open(job)) {
                for (int round = 0; round < 5; round++) {
                    mailbox.send(1 - job.rank(), Payloads.random(round, 1000));
                    assertThatExceptionOfType(LimitExceededException.class)
                            .isThrownBy(() -> mailbox.send(0, Payloads.random(0, 25)))
                            .withMessageContainingAll("25 bytes", "yonder.mailbox.round=1k");
                    MemorySegment expected = Payloads.random(round, 1000);
                    assertThat(mailbox.exchange((_, record) ->
                                    assertThat(record.mismatch(expected)).isEqualTo(-1)))
                            .isEqualTo(2);
                }
            }
        });
    }

    @OnEveryMedium
    void aRoundThatOverflowsOneRankFailsOnAll(Medium medium) {
        Job.runInProcess(4, medium.options().with("yonder.mailbox.round", "1k"), job -> {
            try (Mailbox mailbox = Mailbox.open(job)) {
                if (job.rank() < 2) {
                    mailbox.send(2, Payloads.random(0, 600));
                }
                assertThatExceptionOfType(LimitExceededException.class)
                        .isThrownBy(() -> mailbox.exchange((_, _) -> {}))
                        .withMessageContainingAll("rank 2 was sent", "yonder.mailbox.round=1k");
            }
            assertThat(job.allReduceLong(Op.SUM, 1)).isEqualTo(4);
        });
    }

    @ParameterizedTest
    @CsvSource({"SHM, 16000", "TCP, 16000", "SHM, 20000", "TCP, 20000"})
    void repliesDoNotPileUpBeforeACallerThatReadsNothing(Medium medium, int replyBytes) {
        MemorySegment reply = Payloads.random(1, replyBytes);
        AtomicInteger handled = new AtomicInteger();
        Phaser both = new Phaser(2);
        CountDownLatch stalled = new CountDownLatch(1);
        JobOptions options = medium.options().with("yonder.flow.pool", "64k").with("yonder.flow.peer", "1m");
        Job.runInProcess(2, options, job -> {
            ActiveMessage ask = ActiveMessage.register(job, "ask", message -> {
                stalled.await();
                handled.incrementAndGet();
                message.reply(reply);
            });
            if (job.rank() == 0) {
                var calls = Stream.generate(() -> ask.call(1, longs(0)))
                        .limit(CALLS)
                        .toList();
                job.sendSynchronous(1, 0, longs(0));
                Internals.rankOf(job).engine().run(() -> {
                    stalled.countDown();
                    both.arriveAndAwaitAdvance();
                });
                calls.forEach(call -> assertThat(call.await().mismatch(reply)).isEqualTo(-1));
            } else {
                try {
                    job.receive(0, 0, longs(0));
                    // This call stands behind all of the other rank's, and passes those that are held.
                    ask.call(1, longs(0)).await();
                    assertThat(handled.get()).isLessThan(CALLS / 2);
                } finally {
                    both.arrive();
                }
            }
        });
        assertThat(handled).hasValue(CALLS + 1);
    }

    @OnEveryMedium
    void closingATeamDropsItsClaimedMessages(Medium medium) {
        JobOptions options = medium.options().with("yonder.flow.pool", "64k").with("yonder.flow.peer", "64k");
        Job.runInProcess(2, options, job -> {
            // Together they are more than the sender's credit.
            for (int round = 0; round < 20; round++) {
                Team team = job.duplicate();
                if (job.rank() == 0) {
                    team.send(1, 0, Payloads.random(round, 16_000));
                    team.close();
                } else {
                    ClaimedMessage forgotten = team.claim(0, 0);
                    team.close();
                    assertThatIllegalStateException()
                            .isThrownBy(() -> forgotten.receive(Payloads.random(0, 16_000)))
                            .withMessageContaining("closed");
                }
            }
        });
    }

    @OnEveryMedium
    void anInterruptedRegisterGivesItsPlaceBack(Medium medium) {
        Job.runInProcess(2, medium.options().with("yonder.message.handlers", "1"), job -> {
            Team team = job.duplicate();
            Collectives steps = Internals.stateOf(team).collectives();
            if (job.rank() == 0) {
                // The first step of a register, so that the other rank waits in the second.
                steps.allSame(Collective.REGISTER, "first".hashCode());
                job.receive(1, 0, longs(0));
                assertThatExceptionOfType(YonderException.class)
                        .isThrownBy(() -> steps.allReduce(Collective.REGISTER, Op.MAX, DataType.LONG, -1))
                        .withMessageContaining("rank 1 gave up");
            } else {
                interruptOnceFull(job);
                assertThatExceptionOfType(WaitInterruptedException.class)
                        .isThrownBy(() -> ActiveMessage.register(team, "first", _ -> {}));
                assertThat(Thread.interrupted()).isTrue();
                job.send(0, 0, longs(0));
            }
            ActiveMessage.register(job, "second", _ -> {}).call(1, longs(0)).await();
        });
    }

    @SuppressWarnings("ThreadPriorityCheck") // A spin would starve the rank that it watches.
    private static void interruptOnceFull(Job job) {
        Thread caller = Thread.currentThread();
        Thread.ofPlatform().daemon().start(() -> {
            while (Internals.rankOf(job).activeMessages().kept() == 0) {
                Thread.yield();
            }
            caller.interrupt();
        });
    }

    @Test
    void aQuiesceOfTheJobFreesTheClosedHandlersOfItsTeams() {
        Medium.SIM.run(2, job -> {
            try (Team team = job.duplicate()) {
                ActiveMessage.register(team, "brief", _ -> {}).close();
            }
            // The news that all have closed goes up and down before these do.
            job.barrier();
            job.barrier();
            job.quiesce();
            assertThat(Internals.rankOf(job).activeMessages().kept()).isZero();
        });
    }
}

package dev.yonder.contract;

import static dev.yonder.contract.Payloads.longAt;
import static dev.yonder.contract.Payloads.longs;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.yonder.Job;
import dev.yonder.Program;
import dev.yonder.Received;
import dev.yonder.Request;
import dev.yonder.Team;
import dev.yonder.Window;
import dev.yonder.data.Comparison;
import dev.yonder.data.Op;
import dev.yonder.error.PeerFailedException;
import dev.yonder.internal.runtime.Faults;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** Guarantee 16: a rank that closes a team, or enters its shrink, ends its peers' waits for it on that team. */
class FailureReachesAllTest {
    private static final int LARGE = 300_000;

    /** The search for deadlocks would end most of these waits too, only later. */
    private static void run(Medium medium, int ranks, Program program) {
        Job.runInProcess(ranks, medium.options().with("yonder.wait.deadlock", "0s"), program);
    }

    @OnEveryMedium
    void receivesFromAMemberThatClosedGetWhatItSentAndThenFail(Medium medium) {
        run(medium, 3, job -> {
            try (Team team = job.duplicate()) {
                if (job.rank() == 1) {
                    team.send(0, 1, longs(42));
                } else if (job.rank() == 0) {
                    Request<Received> early = team.receiveAsync(2, 0, longs(0));
                    assertThatExceptionOfType(PeerFailedException.class)
                            .isThrownBy(() -> team.receive(1, 0, longs(0)))
                            .withMessageContainingAll("rank 1 closed the team", "tag 0");
                    MemorySegment word = longs(0);
                    team.receive(1, 1, word);
                    assertThat(longAt(word, 0)).isEqualTo(42);
                    assertThatExceptionOfType(PeerFailedException.class).isThrownBy(early::await);
                    assertThatExceptionOfType(PeerFailedException.class)
                            .isThrownBy(() -> team.probe(Team.ANY_SOURCE, Team.ANY_TAG));
                }
            }
            job.barrier();
        });
    }

    @OnEveryMedium
    void aRingRecoversFromADeath(Medium medium) {
        for (int bytes : new int[] {8, LARGE}) {
            AtomicInteger finished = new AtomicInteger();
            run(medium, 5, job -> {
                Team team = job;
                for (long step = 0; step < 20; ) {
                    try {
                        for (step = team.allReduceLong(Op.MIN, step); step < 20; step++) {
                            if (job.rank() == 2 && step == 5) {
                                Faults.kill(job);
                            }
                            shift(team, bytes);
                        }
                    } catch (PeerFailedException e) {
                        assertThat(e.rank()).as(e.getMessage()).isEqualTo(2);
                        team = team.shrink();
                    }
                }
                assertThat(team.size()).isEqualTo(4);
                finished.incrementAndGet();
            });
            assertThat(finished).hasValue(4);
        }
    }

    private static void shift(Team team, int bytes) {
        int next = (team.rank() + 1) % team.size();
        int previous = (team.rank() + team.size() - 1) % team.size();
        team.sendAndReceive(next, 0, Payloads.random(0, bytes), previous, 0, Payloads.random(1, bytes));
    }

    @OnEveryMedium
    void aSendToARankThatClosesTheTeamFailsAsAReceiveDoes(Medium medium) {
        run(medium, 2, job -> {
            try (Team team = job.duplicate()) {
                if (job.rank() == 1) {
                    team.probe(0, 0);
                } else {
                    assertThatExceptionOfType(PeerFailedException.class)
                            .isThrownBy(() -> team.send(1, 0, Payloads.random(0, LARGE)))
                            .withMessageContaining("rank 1 closed the team")
                            .matches(failure -> failure.hasClosed() && failure.rank() == 1);
                }
            }
            job.barrier();
        });
    }

    @OnEveryMedium
    void aShrinkEndsEveryKindOfWaitAndTheOldTeamWorksAfterwards(Medium medium) {
        run(medium, 5, job -> {
            try (Window window = Window.allocate(job, 8)) {
                MemorySegment word = longs(0);
                Request<Received> posted = job.rank() == 0 ? null : job.receiveAsync(0, 9, word);
                if (job.rank() > 0) {
                    assertThatExceptionOfType(PeerFailedException.class)
                            .isThrownBy(() -> {
                                switch (job.rank()) {
                                    case 1 -> job.receive(0, 0, longs(0));
                                    case 2 -> job.send(0, 0, Payloads.random(0, LARGE));
                                    case 3 -> window.awaitLong(0, Comparison.EQUAL, 1, 0);
                                    default -> window.start(0);
                                }
                            })
                            .withMessageContaining("rank 0 entered shrink");
                }
                assertThat(job.shrink().size()).isEqualTo(5);
                if (posted == null) {
                    for (int rank = 1; rank < 5; rank++) {
                        job.send(rank, 9, longs(rank));
                    }
                } else {
                    posted.await();
                    assertThat(longAt(word, 0)).isEqualTo(job.rank());
                }
            }
        });
    }

    @OnEveryMedium
    void theNewsOfACloseDoesNotWaitBehindLaterMessages(Medium medium) {
        int count = 400;
        byte[] data = new byte[8 << 10];
        for (boolean backlogAtClose : new boolean[] {false, true}) {
            CompletableFuture<Job> sender = new CompletableFuture<>();
            Job.runInProcess(2, medium.options().with("yonder.flow.pool", "1m"), job -> {
                Team closing = job.duplicate();
                int before = backlogAtClose ? count : 0;
                if (job.rank() == 1) {
                    IntStream.range(0, before).forEach(_ -> closing.sendAsync(0, 0, data));
                    closing.close();
                    sender.complete(job);
                    IntStream.range(0, count).forEach(_ -> job.send(0, 0, data));
                    return;
                }
                Faults.await(() -> Faults.waitsFor(sender.join(), "room to send"));
                IntStream.range(0, before).forEach(_ -> closing.receiveBytes(1, 0));
                assertThatThrownBy(() -> closing.receiveBytes(1, 0)).hasMessageContaining("rank 1 closed the team");
                IntStream.range(0, count).forEach(_ -> job.receiveBytes(1, 0));
            });
        }
    }
}

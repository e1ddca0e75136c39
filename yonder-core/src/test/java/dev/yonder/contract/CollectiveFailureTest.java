package dev.yonder.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.yonder.Job;
import dev.yonder.Request;
import dev.yonder.Team;
import dev.yonder.Window;
import dev.yonder.data.Blocks;
import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import dev.yonder.data.Reduction;
import dev.yonder.error.CollectiveMismatchException;
import dev.yonder.error.PeerFailedException;
import dev.yonder.error.WaitInterruptedException;
import dev.yonder.error.YonderException;
import dev.yonder.internal.runtime.Faults;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;

class CollectiveFailureTest {
    private static final int LARGE = 40_000;

    private static MemorySegment bytes(int count) {
        return MemorySegment.ofArray(new byte[count]);
    }

    private static void assertMismatch(Job job, Consumer<Team> call, String... words) {
        try (Team team = job.duplicate()) {
            assertThatThrownBy(() -> call.accept(team))
                    .isInstanceOf(CollectiveMismatchException.class)
                    .hasMessageContainingAll("rank 0", "rank 1")
                    .hasMessageContainingAll(words);
            assertThatThrownBy(team::barrier).isInstanceOf(CollectiveMismatchException.class);
        }
    }

    @OnEveryMedium
    void differentCallsThrowOnBothRanks(Medium medium) {
        medium.run(2, job -> {
            int self = job.rank();
            MemorySegment word = bytes(8);
            assertMismatch(job, team -> team.broadcast(self, word), "broadcast(root 0", "broadcast(root 1");
            assertMismatch(job, team -> team.broadcast(self, bytes(LARGE)), "root 0", "root 1");
            assertMismatch(job, team -> team.broadcast(1 - self, word), "root 0", "root 1");
            assertMismatch(job, team -> team.broadcast(0, bytes(self == 0 ? LARGE : 8)), "40000 bytes", "8 bytes");
            assertMismatch(
                    job, team -> team.allReduce(self == 0 ? Op.SUM : Op.MAX, DataType.INT, word, word), "SUM", "MAX");
            assertMismatch(
                    job,
                    team -> (self == 0 ? (Runnable) team::barrier : (Runnable) () -> team.allToAll(word, word)).run(),
                    "barrier",
                    "allToAll");
            Blocks blocks = Blocks.packed(3 + self, 4 - self);
            assertMismatch(job, team -> team.allToAll(word, Blocks.packed(3, 3), bytes(8), blocks), "sent 3 bytes");
        });
    }

    @OnEveryMedium
    void aMismatchNamesNoArgumentThatTheProgramDidNotPass(Medium medium) {
        medium.run(2, job -> {
            Consumer<Team> call = job.rank() == 0 ? Team::barrier : team -> Window.allocate(team, 8);
            assertThatThrownBy(() -> call.accept(job))
                    .isInstanceOf(CollectiveMismatchException.class)
                    .hasMessageContaining("the creation of a window")
                    .hasMessageNotContaining("LONG");
        });
    }

    @OnEveryMedium
    void oneOddRankStopsAllAndShrinkGivesATeamThatWorks(Medium medium) {
        medium.run(5, job -> {
            assertThatThrownBy(() -> {
                        job.broadcast(job.rank() == 3 ? 1 : 0, bytes(LARGE));
                        job.barrier();
                    })
                    .isInstanceOf(CollectiveMismatchException.class)
                    .hasMessageContaining("rank 3");
            assertThat(job.shrink().allReduceInt(Op.SUM, 1)).isEqualTo(5);
        });
    }

    @OnEveryMedium
    void aReducersExceptionReachesItsCallerAndStopsTheOthers(Medium medium) {
        medium.run(3, job -> {
            Reduction faulty = Reduction.of(
                    (_, _) -> {
                        if (job.rank() == 0) {
                            throw new ArithmeticException("overflow");
                        }
                    },
                    8);
            assertThatThrownBy(() -> job.allReduce(faulty, bytes(LARGE), bytes(LARGE)))
                    .isInstanceOf(job.rank() == 0 ? ArithmeticException.class : YonderException.class)
                    .hasMessageContaining("overflow");
        });
    }

    @OnEveryMedium
    void aReducerKeepsItsMemoryWhenItsCallFailsMeanwhile(Medium medium) {
        CompletableFuture<MemorySegment> reducing = new CompletableFuture<>();
        CompletableFuture<Void> failed = new CompletableFuture<>();
        medium.run(2, job -> {
            Reduction slow = Reduction.of(
                    (left, _) -> {
                        if (job.rank() == 1) {
                            reducing.join();
                            throw new ArithmeticException("overflow");
                        }
                        reducing.complete(left);
                        failed.join();
                    },
                    8);
            try {
                assertThatThrownBy(job.allReduceAsync(slow, bytes(8), bytes(8))::await)
                        .hasMessageContaining("overflow");
                if (job.rank() == 0) {
                    assertThat(reducing.join().scope().isAlive()).isTrue();
                }
            } finally {
                if (job.rank() == 0) {
                    failed.complete(null);
                }
            }
            Faults.await(() -> !reducing.join().scope().isAlive());
        });
    }

    @OnEveryMedium
    void anInterruptedCallLetsGoOfItsBuffer(Medium medium) {
        medium.run(2, job -> {
            MemorySegment data = bytes(LARGE).fill((byte) job.rank());
            if (job.rank() == 0) {
                Thread.currentThread().interrupt();
                assertThatThrownBy(() -> job.broadcast(1, data)).isInstanceOf(WaitInterruptedException.class);
                assertThat(Thread.interrupted()).isTrue();
                job.sendAndReceive(1, 0, bytes(0), 1, 0, bytes(0));
                assertThat(data.mismatch(bytes(LARGE))).isEqualTo(-1);
            } else {
                job.receive(0, 0, bytes(0));
                assertThatThrownBy(() -> job.broadcast(1, data)).hasMessageContaining("rank 0 gave up broadcast");
                job.send(0, 0, bytes(0));
            }
        });
    }

    private static void checkLoss(Medium medium, Consumer<Team> vanish, String words) {
        medium.run(5, job -> {
            Team team = job.duplicate();
            if (job.rank() == 2) {
                // Once all have the team, so that the loss does not hit its making.
                IntStream.of(0, 1, 3, 4).forEach(rank -> job.receive(rank, 0, bytes(0)));
                vanish.accept(team);
                return;
            }
            job.send(2, 0, bytes(0));
            assertThatThrownBy(() -> team.allGather(bytes(LARGE), bytes(5 * LARGE)))
                    .isInstanceOfSatisfying(
                            PeerFailedException.class, e -> assertThat(e.rank()).isEqualTo(2))
                    .hasMessageContaining(words);
            Team rest = team.shrink();
            assertThat(IntStream.range(0, rest.size()).map(rest::jobRank)).containsExactly(0, 1, 3, 4);
            assertThat(rest.allReduceInt(Op.SUM, job.rank())).isEqualTo(8);
        });
    }

    @OnEveryMedium
    void aMemberThatLeftIsNamedAndShrunkAway(Medium medium) {
        checkLoss(medium, _ -> {}, "left the job");
    }

    @OnEveryMedium
    void aLargeBroadcastToAMemberThatLeftThrows(Medium medium) {
        medium.run(2, job -> {
            Team first = job.duplicate();
            Team second = job.duplicate();
            if (job.rank() == 0) {
                // The first call may begin before the news has come. The second begins after it.
                for (Team team : List.of(first, second)) {
                    assertThatThrownBy(() -> team.broadcast(0, bytes(LARGE)))
                            .isInstanceOf(PeerFailedException.class)
                            .hasMessageContaining("rank 1 left the job");
                }
            }
        });
    }

    @OnEveryMedium
    void aMemberThatDiedIsNamedAndShrunkAway(Medium medium) {
        checkLoss(medium, Faults::kill, "rank 2");
    }

    @OnEveryMedium
    void aMemberThatClosedTheTeamIsNamedAndShrunkAway(Medium medium) {
        medium.run(3, job -> {
            try (Team team = job.duplicate()) {
                if (job.rank() > 0) {
                    assertThatThrownBy(team::barrier)
                            .isInstanceOf(PeerFailedException.class)
                            .hasMessageContaining("rank 0 closed the team");
                    assertThat(team.shrink().allReduceInt(Op.SUM, 1)).isEqualTo(2);
                }
            }
            job.barrier();
        });
    }

    @OnEveryMedium
    void survivorsAgreeThoughCoordinatorsDieMeanwhile(Medium medium) {
        for (int round = 0; round < 4; round++) {
            int framesBeforeDeath = 2 + 3 * round;
            int[][] firstTeams = new int[5][];
            medium.run(5, job -> {
                // No rank dies before all have joined. The barrier itself may meet a death.
                assertThat(catchThrowable(job::barrier)).matches(e -> e == null || e instanceof PeerFailedException);
                if (job.rank() < 2) {
                    Faults.killAfterFrames(job, framesBeforeDeath);
                }
                Team team = job.shrink();
                firstTeams[job.rank()] =
                        IntStream.range(0, team.size()).map(team::jobRank).toArray();
                if (job.rank() < 2) {
                    Faults.kill(job);
                }
                assertThat(shrinkUntilItWorks(team).size()).isEqualTo(3);
            });
            assertThat(firstTeams[2]).contains(2, 3, 4).isEqualTo(firstTeams[3]).isEqualTo(firstTeams[4]);
        }
    }

    /** Only ranks that stay alive enter a barrier, so it fails on all or on none. */
    private static Team shrinkUntilItWorks(Team team) {
        try {
            team.barrier();
            return team;
        } catch (PeerFailedException e) {
            return shrinkUntilItWorks(team.shrink());
        }
    }

    @OnEveryMedium
    void deathsAreListedAndAnnounced(Medium medium) {
        medium.run(2, job -> {
            if (job.rank() == 1) {
                job.receive(0, 0, bytes(0));
                Faults.kill(job);
                return;
            }
            CompletableFuture<Integer> early = new CompletableFuture<>();
            CompletableFuture<Integer> late = new CompletableFuture<>();
            job.onFailure(early::complete);
            assertThat(job.failedRanks()).isEmpty();
            Request<?> barrier = job.barrierAsync();
            job.send(1, 0, bytes(0));
            assertThatThrownBy(barrier::await).isInstanceOf(PeerFailedException.class);
            job.onFailure(late::complete);
            assertThat(job.failedRanks())
                    .containsExactly(early.get())
                    .containsExactly(late.get())
                    .containsExactly(1);
        });
    }
}

package dev.yonder.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.yonder.Request;
import dev.yonder.Team;
import dev.yonder.data.Codec;
import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import dev.yonder.data.Reduction;
import dev.yonder.error.PeerFailedException;
import dev.yonder.internal.runtime.Faults;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class TeamTest {
    private static List<Integer> jobRanks(Team team) {
        return IntStream.range(0, team.size()).map(team::jobRank).boxed().toList();
    }

    @OnEveryMedium
    void splitOrdersByKeyThenRankAndKeepsTrafficApart(Medium medium) {
        medium.run(5, job -> {
            try (Team half = job.split(job.rank() % 2, job.rank() == 4 ? -1 : 0);
                    Team twin = half.duplicate()) {
                assertThat(jobRanks(twin)).isEqualTo(job.rank() % 2 == 0 ? List.of(4, 0, 2) : List.of(1, 3));
                assertThat(twin.jobRank(twin.rank())).isEqualTo(job.rank());
                int next = (half.rank() + 1) % half.size();
                half.send(next, 0, Payloads.longs(1));
                twin.send(next, 0, Payloads.longs(1, 2));
                assertThat(twin.receiveBytes(Team.ANY_SOURCE, 0)).hasSize(16);
                assertThat(half.receiveBytes(Team.ANY_SOURCE, 0)).hasSize(8);
                assertThat(twin.allReduceInt(Op.SUM, job.rank())).isEqualTo(job.rank() % 2 == 0 ? 6 : 4);
            }
        });
    }

    @OnEveryMedium
    void duplicatesThatDoNotWaitMatchInOrder(Medium medium) {
        medium.run(3, job -> {
            if (job.rank() == 1) {
                job.receiveBytes(0, 0);
            }
            Request<Team> first = job.duplicateAsync();
            Request<Team> second = job.duplicateAsync();
            if (job.rank() == 0) {
                job.send(1, 0, MemorySegment.NULL);
            }
            second.await().send((job.rank() + 1) % 3, 0, Payloads.longs(1, 2));
            first.await().send((job.rank() + 1) % 3, 0, Payloads.longs(1));
            assertThat(first.await().receiveBytes(Team.ANY_SOURCE, 0)).hasSize(8);
            assertThat(second.await().receiveBytes(Team.ANY_SOURCE, 0)).hasSize(16);
            assertThat(first.await()).isSameAs(first.await());
        });
    }

    @Test
    void aLocalReductionNeedsBuffersOfOneSize() {
        Reduction sum = Reduction.of(Op.SUM, DataType.LONG);
        long[] right = {10, 20};
        Team.reduceLocally(sum, Payloads.longs(1, 2), MemorySegment.ofArray(right));
        assertThat(right).containsExactly(11, 22);
        assertThatThrownBy(() -> Team.reduceLocally(sum, Payloads.longs(1), MemorySegment.ofArray(right)))
                .hasMessageContaining("8 and 16 bytes");
    }

    @OnEveryMedium
    void aSubteamNeedsOnlyItsMembers(Medium medium) {
        medium.run(5, job -> {
            if (job.rank() % 2 == 1) {
                assertThatThrownBy(() -> job.subTeam(0, new int[] {0, 2}))
                        .hasMessageContaining("the caller among them");
                return;
            }
            try (Team team = job.subTeam(7, new int[] {2, 4, 0})) {
                assertThat(jobRanks(team)).containsExactly(2, 4, 0);
                assertThat(team.allReduceInt(Op.SUM, job.rank())).isEqualTo(6);
            }
            assertThatThrownBy(() -> job.subTeam(7, new int[] {0, 1, 2, 4}))
                    .isInstanceOf(PeerFailedException.class)
                    .hasMessageContaining("rank 1");
        });
    }

    @OnEveryMedium
    void hostsAreThoseThatShareMemory(Medium medium) {
        int hosts = medium == Medium.SHM ? 1 : medium == Medium.MIXED ? 2 : 5;
        medium.run(5, job -> {
            assertThat(IntStream.range(0, 5)).allMatch(rank -> job.hostOf(rank) == rank % hosts);
            try (Team local = job.splitByHost()) {
                assertThat(jobRanks(local))
                        .isEqualTo(jobRanks(job).stream()
                                .filter(rank -> rank % hosts == job.rank() % hosts)
                                .toList());
                assertThat(local.hostOf(local.size() - 1)).isZero();
            }
        });
    }

    @Test
    void onlyOneRankOfEachHostUsesTheNetwork() {
        int rounds = 20;
        Medium.MIXED.run(8, job -> {
            long before = Faults.framesSent(job, peer -> peer.sharedMemory() == null);
            MemorySegment word = Payloads.longs(1);
            for (int round = 0; round < rounds; round++) {
                job.barrier();
                job.allReduceLong(Op.SUM, 1);
                job.broadcast(1, word);
                job.reduce(0, Op.MAX, DataType.LONG, word, word);
                job.allReduce(Op.MAX, DataType.LONG, word, word);
                job.allGather(word, Payloads.longs(new long[8]));
            }
            long frames = Faults.framesSent(job, peer -> peer.sharedMemory() == null) - before;
            // Beside one frame a call, a few return credit or ask about a slow call.
            assertThat(frames).isBetween(job.rank() < 2 ? 6L * rounds : 0, job.rank() < 2 ? 7L * rounds : 0);
            job.barrier();
        });
    }

    @Test
    void tenThousandTeamsLeaveNothingBehind() {
        Medium.SHM.run(2, job -> {
            int kept = Faults.teamsKept(job);
            for (int i = 0; i < 10_000; i++) {
                job.duplicate().close();
            }
            // The news of the last closing goes up and down between the two ranks, ahead of these.
            for (int way = 0; way < 2; way++) {
                job.sendAndReceive(1 - job.rank(), 0, MemorySegment.NULL, 1 - job.rank(), 0, MemorySegment.NULL);
            }
            assertThat(Faults.teamsKept(job)).isEqualTo(kept);
        });
    }

    @OnEveryMedium
    void aMemberThatClosesTheParentEndsTheWaitsForItsPartInASubTeam(Medium medium) {
        for (int absent = 0; absent < 3; absent++) {
            int culprit = absent;
            medium.run(3, job -> {
                try (Team parent = job.duplicate()) {
                    if (job.rank() != culprit) {
                        assertLost(culprit, () -> parent.subTeam(0, new int[] {0, 1, 2}));
                        assertLost(culprit, () -> parent.duplicateAsync().await());
                    }
                }
                job.barrier();
            });
        }
    }

    @OnEveryMedium
    void aMemberThatEntersShrinkEndsTheWaitsForItsPartInASubTeam(Medium medium) {
        medium.run(2, job -> {
            if (job.rank() == 0) {
                assertLost(1, () -> job.subTeam(0, new int[] {1, 0}));
                assertLost(1, () -> job.subTeam(0, new int[] {0, 1}));
            }
            assertThat(job.shrink().size()).isEqualTo(2);
            assertThat(job.subTeam(0, new int[] {0, 1}).allReduceInt(Op.SUM, 1)).isEqualTo(2);
        });
    }

    @OnEveryMedium
    void aDuplicationThatAMemberPassedOverForShrinkFailsAndBreaksTheParent(Medium medium) {
        medium.run(2, job -> {
            try (Team parent = job.duplicate()) {
                Request<Team> copy = job.rank() == 0 ? parent.duplicateAsync() : null;
                parent.shrink().close();
                if (copy != null) {
                    assertLost(1, copy::await);
                }
                assertLost(1, parent::barrier);
                job.barrier();
            }
        });
    }

    private static void assertLost(int rank, ThrowingCallable call) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        PeerFailedException.class, e -> assertThat(e.rank()).isEqualTo(rank));
    }

    @OnEveryMedium
    void asyncCallsOfSeveralStepsOutlastTheirTeamsClose(Medium medium) {
        medium.run(3, job -> {
            Team parent = job.duplicate();
            if (job.rank() == 2) {
                job.receive(0, 0, new byte[0]);
                job.receive(1, 0, new byte[0]);
            }
            Request<List<String>> names = parent.allGatherAsync("rank " + job.rank(), Codec.of(String.class));
            Request<Team> copy = parent.duplicateAsync();
            parent.close();
            if (job.rank() < 2) {
                job.send(2, 0, new byte[0]);
            }

            assertThat(names.await()).containsExactly("rank 0", "rank 1", "rank 2");
            assertThat(copy.await().allReduceInt(Op.SUM, 1)).isEqualTo(3);
        });
    }
}

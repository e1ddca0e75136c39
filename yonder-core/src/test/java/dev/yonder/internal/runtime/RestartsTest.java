package dev.yonder.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.Internals;
import dev.yonder.Job;
import dev.yonder.JobOptions;
import dev.yonder.Team;
import dev.yonder.contract.Guests;
import dev.yonder.data.Op;
import dev.yonder.error.PeerFailedException;
import dev.yonder.internal.bootstrap.common.BackgroundTask;
import dev.yonder.internal.transport.sim.Networks;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RestartsTest {
    /** If they differed, some would wait for a restart while the others exit. */
    @Test
    void survivorsAgreeOnWhetherADeathDuringLeavingCutTheJobShort() {
        Set<Boolean> outcomes = new HashSet<>();
        for (int seed = 0; seed < 60; seed++) {
            int steps = 2 * seed;
            int victim = seed % 4;
            Set<Boolean> verdicts = ConcurrentHashMap.newKeySet();
            JobOptions options = JobOptions.defaults()
                    .with("yonder.transport", "sim")
                    .with("yonder.sim.seed", Integer.toString(seed));
            Job.runInProcess(4, options, job -> {
                Networks.of(job).pace(Duration.ofMillis(1), Duration.ofMillis(100));
                if (job.rank() == victim) {
                    Networks.of(job).after(steps, () -> Faults.kill(job));
                }
                job.close();
                if (job.rank() != victim) {
                    verdicts.add(Internals.rankOf(job).finalization().wasCutShort());
                }
            });
            assertThat(verdicts).as("seed %d", seed).hasSize(1);
            outcomes.addAll(verdicts);
        }
        assertThat(outcomes).containsExactlyInAnyOrder(true, false);
    }

    @Test
    void guestsMeetAgainWhereAReplacementHasBeenWaiting() {
        JobOptions meeting = JobOptions.defaults()
                .with("yonder.rendezvous.address", Guests.freeAddress())
                .with("yonder.rendezvous.size", "3")
                .with("yonder.rendezvous.secret", Guests.SECRET);
        List<CompletableFuture<Integer>> ranks = IntStream.range(0, 3)
                .mapToObj(rank -> BackgroundTask.start(
                        "guest", () -> serve(meeting.with("yonder.rendezvous.rank", Integer.toString(rank)))))
                .toList();
        assertThat(ranks).map(CompletableFuture::join).containsExactly(3, 3, 3);
    }

    /** Rank 1 dies in the first job and rank 0 in the second. The thread that ran a dead rank stands for its replacement. */
    private static int serve(JobOptions options) {
        for (int victim = 1; ; victim--) {
            try (Job job = Job.join(options)) {
                if (job.rank() == victim) {
                    IntStream.range(1, 3).forEach(_ -> job.receive(Team.ANY_SOURCE, 0, new int[0]));
                    Faults.kill(job);
                    continue;
                } else if (victim >= 0) {
                    job.send(victim, 0, new int[0]);
                }
                return job.allReduceInt(Op.SUM, 1);
            } catch (PeerFailedException e) {
                assertThat(victim).isNotNegative();
            }
        }
    }
}

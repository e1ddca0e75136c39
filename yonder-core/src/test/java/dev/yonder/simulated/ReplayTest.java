package dev.yonder.simulated;

import static dev.yonder.contract.Payloads.longs;
import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.Job;
import dev.yonder.Team;
import dev.yonder.Window;
import dev.yonder.contract.Medium;
import dev.yonder.data.Op;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ReplayTest {
    private static final int RANKS = 4;
    private static final int DRAWS = 10;

    @Test
    void aRacyProgramRepeatsItselfForItsSeedOnly() {
        outcome(0); // Loading classes can keep a thread busy for longer than the simulator waits.
        List<String> outcomes =
                LongStream.range(1, 5).mapToObj(ReplayTest::outcome).toList();
        assertThat(outcomes).doesNotHaveDuplicates();
        assertThat(LongStream.range(1, 5).mapToObj(ReplayTest::outcome)).containsExactlyElementsOf(outcomes);
    }

    /** Who drew which ticket, and in which order rank 0 heard of them. */
    private static String outcome(long seed) {
        long[][] seen = new long[RANKS][DRAWS];
        Job.runInProcess(RANKS, Medium.SIM.options().with("yonder.sim.seed", Long.toString(seed)), job -> {
            try (Window counter = Window.allocate(job, Long.BYTES)) {
                for (int i = 0; i < DRAWS; i++) {
                    if (job.rank() == 0) {
                        seen[0][i] = job.receive(Team.ANY_SOURCE, 0, longs(0)).rank();
                    } else {
                        seen[job.rank()][i] = counter.fetchAndOpLong(0, 0, Op.SUM, 1);
                        job.send(0, 0, longs(i));
                    }
                }
                job.barrier();
            }
        });
        return Arrays.deepToString(seen);
    }
}

package dev.yonder.contract;

import static dev.yonder.contract.Payloads.longAt;
import static dev.yonder.contract.Payloads.longs;
import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.Job;
import dev.yonder.JobOptions;
import dev.yonder.Received;
import dev.yonder.Team;
import java.lang.foreign.MemorySegment;
import java.util.Random;

/** Both policies with so little room that senders stall, or are refused, all the time. */
class FlowControlTest {
    private static final int MESSAGES = 3000;

    @OnEveryMedium
    void creditsLoseAndReorderNothing(Medium medium) {
        flood(medium.options().with("yonder.flow.policy", "credits"));
    }

    @OnEveryMedium
    void optimisticSendsLoseAndReorderNothing(Medium medium) {
        flood(medium.options().with("yonder.flow.policy", "optimistic"));
    }

    private static void flood(JobOptions options) {
        JobOptions tight = options.with("yonder.message.eager", "256")
                .with("yonder.flow.peer", "4k")
                .with("yonder.flow.pool", "2k")
                .with("yonder.message.pack", "4k")
                .with("yonder.shm.ring", "4k");
        Job.runInProcess(4, tight, job -> {
            Random sizes = new Random(job.rank());
            for (int i = 0; i < MESSAGES && job.rank() > 0; i++) {
                long[] data = new long[1 + sizes.nextInt(34)];
                data[data.length - 1] = i;
                job.send(0, 0, longs(data));
            }
            long[] next = new long[4];
            MemorySegment into = longs(new long[34]);
            for (int i = 0; i < 3 * MESSAGES && job.rank() == 0; i++) {
                // Taking one sender at a time lets the others fill the pool meanwhile.
                Received received = job.receive(i < MESSAGES ? 2 : Team.ANY_SOURCE, 0, into);
                assertThat(longAt(into, received.bytes() / 8 - 1)).isEqualTo(next[received.rank()]++);
            }
        });
    }
}

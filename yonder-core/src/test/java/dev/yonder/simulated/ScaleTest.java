package dev.yonder.simulated;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.Internals;
import dev.yonder.contract.Medium;
import dev.yonder.internal.channel.Engine;
import dev.yonder.internal.runtime.Faults;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class ScaleTest {
    private static final int LOG_RANKS = 10;
    private static final int RANKS = 1 << LOG_RANKS;
    private static final int BARRIERS = 4;

    @Test
    @Timeout(120)
    void aRankAmongAThousandTalksToTenPeers() {
        long[] frames = new long[RANKS];
        long[] pooled = new long[RANKS];
        int[] peers = new int[RANKS];
        long[] heap = {usedHeap(), 0};
        Medium.SIM.run(RANKS, job -> {
            Engine engine = Internals.rankOf(job).engine();
            for (int i = 0; i < BARRIERS; i++) {
                job.barrier();
            }
            frames[job.rank()] = Faults.framesSent(job, _ -> true);
            peers[job.rank()] = engine.locked(() -> engine.directory().all().size());
            pooled[job.rank()] = engine.locked(() -> engine.pool().allocatedBytes());
            if (job.rank() == 0) {
                heap[1] = usedHeap();
            }
            job.barrier();
        });
        double perBarrier = (double) Arrays.stream(frames).sum() / RANKS / BARRIERS;
        long heapPerRank = (heap[1] - heap[0]) / RANKS;
        IO.println(RANKS + " ranks: " + perBarrier + " frames a barrier, " + heapPerRank + " heap bytes and "
                + Arrays.stream(pooled).sum() / RANKS + " pooled bytes, for each rank");
        assertThat(Arrays.stream(peers).max().orElseThrow()).isLessThanOrEqualTo(LOG_RANKS + 1);
        assertThat(perBarrier).isBetween((double) LOG_RANKS, 2.0 * LOG_RANKS);
        assertThat(heapPerRank).isLessThan(256 << 10);
    }

    private static long usedHeap() {
        ManagementFactory.getMemoryMXBean().gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}

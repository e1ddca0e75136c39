package dev.yonder.mpi.file;

import static dev.yonder.mpi.file.Fixtures.filled;
import static dev.yonder.mpi.file.Fixtures.interleave;
import static dev.yonder.mpi.file.Fixtures.open;
import static dev.yonder.mpi.file.Fixtures.read;
import static dev.yonder.mpi.file.Fixtures.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.Job;
import dev.yonder.data.DataType;
import dev.yonder.data.Layout;
import java.nio.file.Path;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Looks at the sizes of the calls that reach the disk. */
class GatheringTest {
    private static final int MEBIBYTE = 1 << 20;

    private final Queue<Long> calls = new ConcurrentLinkedQueue<>();

    @TempDir
    private Path folder;

    private void roundTrip(int ranks, int runBytes, int bytes, Map<String, String> hints) {
        Fixtures.run(ranks, job -> {
            ParallelFile file = open(job, folder.resolve("data"), memory -> calls.add(memory.byteSize()));
            file.addHints(hints);
            interleave(file, runBytes);
            byte[] data = new byte[bytes];
            new Random(job.rank()).nextBytes(data);
            byte[] back = new byte[bytes];
            file.transfers().runAll(write(data));
            file.transfers().runAll(read(0, back));
            assertThat(back).isEqualTo(data);
            file.close(true).await();
        });
    }

    @Test
    void smallInterleavedRunsReachTheDiskAsWholeStripes() {
        roundTrip(3, 8, 3 * MEBIBYTE, Map.of());
        assertThat(calls).hasSize(2 * 9).containsOnly((long) MEBIBYTE);
    }

    @Test
    void aHintBoundsTheStripes() {
        roundTrip(3, 4, 4000, Map.of("cb_buffer_size", "1000", "cb_nodes", "nonsense"));
        assertThat(calls).hasSize(2 * 12).containsOnly(1000L);
    }

    @Test
    void aFewRanksOfOneHostEachReadTheWholeRange() {
        Job.runInProcess(2, job -> {
            ParallelFile file = open(job, folder.resolve("data"), memory -> calls.add(memory.byteSize()));
            interleave(file, 10);
            file.transfers().runAll(write(new byte[100]));
            file.transfers().runAll(read(0, new byte[100]));
            file.close(true).await();
        });
        assertThat(calls).containsExactly(200L, 190L, 190L);
    }

    @Test
    void largeRunsAreNotGathered() {
        roundTrip(2, 50_000, 100_000, Map.of());
        assertThat(calls).hasSize(2 * 4).containsOnly(50_000L);
    }

    @Test
    void withoutGatheringEachRunIsWrittenAloneAndAReadSievesThem() {
        roundTrip(2, 10, 100, Map.of("collective_buffering", "false"));
        assertThat(calls).hasSize(2 * 10 + 2).containsOnly(10L, 190L);
    }

    @Test
    void independentAccessesGoInChunks() {
        roundTrip(1, 1, 2 * MEBIBYTE + 5, Map.of());
        assertThat(calls).hasSize(2 * 3).containsOnly((long) MEBIBYTE, 5L);
    }

    @Test
    void gapsOfGigabytesCostNoRounds() {
        Fixtures.run(2, job -> {
            ParallelFile file = open(job, folder.resolve("sparse"), memory -> calls.add(memory.byteSize()));
            file.addHints(Map.of("cb_buffer_size", "16"));
            Fixtures.setView(
                    file, 4L * job.rank(), Layout.contiguous(DataType.BYTE, 4).withBounds(0, 3L << 30));
            byte[] back = new byte[12];
            file.transfers().runAll(write(filled(12, job.rank() + 1)));
            file.transfers().runAll(read(0, back));
            assertThat(back).containsOnly(job.rank() + 1);
            assertThat(file.size()).isEqualTo((6L << 30) + 8);
            file.close(true).await();
        });
        assertThat(calls).hasSize(2 * 3).containsOnly(8L);
    }
}

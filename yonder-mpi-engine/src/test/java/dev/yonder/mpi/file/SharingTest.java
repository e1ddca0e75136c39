package dev.yonder.mpi.file;

import static dev.yonder.mpi.file.Fixtures.filled;
import static dev.yonder.mpi.file.Fixtures.open;
import static dev.yonder.mpi.file.Fixtures.read;
import static dev.yonder.mpi.file.Fixtures.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.data.DataType;
import dev.yonder.data.Layout;
import dev.yonder.mpi.file.Transfer.Origin;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Ranks and threads that use one file at the same time. */
class SharingTest {
    @TempDir
    private Path folder;

    @Test
    @SuppressWarnings("ThreadPriorityCheck")
    void inAtomicModeNoReadSeesPartOfAWrite() {
        Fixtures.run(3, job -> {
            // A yield before each run lets the other ranks in, unless the lock keeps them out.
            ParallelFile file = open(job, folder.resolve("data"), _ -> Thread.yield());
            Fixtures.setView(file, 0, Layout.of(DataType.BYTE).withBounds(0, 5000));
            file.setAtomic(true);
            for (int i = 0; i < 30; i++) {
                Transfer write = write(Origin.OFFSET, 0, filled(20, 3 * i + job.rank()));
                switch (i % 3) {
                    case 0 -> file.transfers().run(write);
                    case 1 -> file.transfers().start(write).finish();
                    default -> file.transfers().runAll(write);
                }
                byte[] back = new byte[20];
                file.transfers().run(read(0, back));
                assertThat(back).containsOnly(back[0]);
            }
            file.close(true).await();
        });
    }

    @Test
    void theSharedPointerGivesEveryRecordItsOwnPlace() throws IOException {
        Fixtures.run(3, job -> {
            ParallelFile file = open(job, folder.resolve("log"));
            for (int i = 0; i < 40; i++) {
                file.transfers().start(write(Origin.SHARED_POINTER, 0, filled(5, 80 * job.rank() + i)));
                file.transfers().run(write(Origin.SHARED_POINTER, 0, filled(5, 80 * job.rank() + 40 + i)));
            }
            file.close(true).await();
        });
        byte[] log = Files.readAllBytes(folder.resolve("log"));
        assertThat(IntStream.range(0, log.length / 5).mapToObj(i -> Arrays.copyOfRange(log, 5 * i, 5 * i + 5)))
                .containsExactlyInAnyOrderElementsOf(
                        IntStream.range(0, 240).mapToObj(i -> filled(5, i)).toList());
    }

    @Test
    void anIndependentCallDoesNotWaitBehindACollectiveOne() {
        Fixtures.run(2, job -> {
            ParallelFile file = open(job, folder.resolve("data"));
            Transfer mine = write(Origin.OFFSET, job.rank(), filled(1, job.rank()));
            if (job.rank() == 0) {
                file.transfers().startAll(mine);
                file.transfers().start(write(Origin.OFFSET, 2, filled(1, 2))).finish();
            }
            job.barrier();
            if (job.rank() == 1) {
                file.transfers().runAll(mine);
            }
            file.close(true).await();
        });
        assertThat(folder.resolve("data")).hasBinaryContent(new byte[] {0, 1, 2});
    }

    @Test
    void threadsThatLockTheSameRangeTakeTurns() throws IOException {
        Disk disk = SystemFile.open(folder.resolve("locked"), Fixtures.CREATE, true, StandardOpenOption.CREATE);
        Fixtures.run(3, job -> {
            MemorySegment memory = Arena.ofAuto().allocate(100_000);
            for (int i = 0; i < 50; i++) {
                disk.write(0, memory.fill((byte) job.rank()));
                assertThat(disk.read(0, memory)).isEqualTo(memory.byteSize());
                assertThat(memory.mismatch(MemorySegment.ofArray(
                                filled(100_000, memory.asByteBuffer().get(0)))))
                        .isNegative();
            }
        });
        disk.close();
    }
}

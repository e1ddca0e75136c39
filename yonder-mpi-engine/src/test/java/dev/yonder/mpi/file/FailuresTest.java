package dev.yonder.mpi.file;

import static dev.yonder.mpi.file.Fixtures.fails;
import static dev.yonder.mpi.file.Fixtures.filled;
import static dev.yonder.mpi.file.Fixtures.interleave;
import static dev.yonder.mpi.file.Fixtures.open;
import static dev.yonder.mpi.file.Fixtures.read;
import static dev.yonder.mpi.file.Fixtures.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.yonder.Team;
import dev.yonder.error.YonderException;
import dev.yonder.mpi.data.Data;
import dev.yonder.mpi.data.ItemType;
import dev.yonder.mpi.error.ErrorClass;
import dev.yonder.mpi.error.Misuse;
import dev.yonder.mpi.file.Transfer.Origin;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FailuresTest {
    private static final String FULL = "No space left on device";

    /** Rank 1's disk fails in the call that counts this down to 0. */
    private final AtomicInteger countdown = new AtomicInteger();

    @TempDir
    private Path folder;

    private ParallelFile openFailing(Team team) {
        return open(team, folder.resolve("data"), _ -> {
            if (team.rank() == 1 && countdown.decrementAndGet() == 0) {
                throw IoErrors.ofWrite("write", folder.resolve("data"), 1, new IOException(FULL));
            }
        });
    }

    private void failIn(Team team, int calls) {
        if (team.rank() == 1) {
            countdown.set(calls);
        }
    }

    @AfterEach
    void noDescriptorOrThreadIsLeft() throws IOException, InterruptedException {
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            if (thread.getName().startsWith("yonder-file")) {
                thread.join();
            }
        }
        try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
            for (Path descriptor : descriptors.toList()) {
                assertThat(descriptor.toFile().getCanonicalPath()).doesNotStartWith(folder.toString());
            }
        }
    }

    @Test
    void aDiskThatFailsInAnyRoundThrowsOnAllRanksAndTheCallCanBeRepeated() {
        Fixtures.run(3, job -> {
            ParallelFile file = openFailing(job);
            file.addHints(Map.of("cb_buffer_size", "100"));
            byte[] data = filled(400, job.rank() + 1);
            for (int round = 1; round <= 4; round++) {
                interleave(file, 4);
                failIn(job, round);
                fails(ErrorClass.NO_SPACE, "on rank 1", () -> file.transfers().runAll(write(data)));
                assertThat(file.position()).isZero();
                file.transfers().runAll(write(data));
                byte[] back = new byte[data.length];
                failIn(job, round);
                fails(ErrorClass.NO_SPACE, FULL, () -> file.transfers().runAll(read(0, back)));
                file.transfers().runAll(read(0, back));
                assertThat(back).isEqualTo(data);
            }
            failIn(job, 1);
            fails(ErrorClass.NO_SPACE, FULL, () -> file.transfers().runAll(write(Origin.SHARED_POINTER, 0, data)));
            file.close(true).await();
        });
    }

    @Test
    void aFailedWriteThatNobodyAwaitedFailsTheSyncOrTheCloseOnce() {
        Fixtures.run(2, job -> {
            ParallelFile file = openFailing(job);
            failIn(job, 1);
            file.transfers().start(write(filled(1, 1)));
            fails(ErrorClass.NO_SPACE, FULL, file::sync);
            file.sync();
            failIn(job, 1);
            fails(ErrorClass.NO_SPACE, FULL, file.transfers().startAll(write(filled(1, 1)))::finish);
            file.sync();
            failIn(job, 1);
            file.transfers().start(write(filled(1, 1)));
            fails(ErrorClass.NO_SPACE, FULL, file.close(true)::await);
        });
    }

    @Test
    void aMistakeOfOneRankThrowsOnAll() {
        Fixtures.run(3, job -> {
            ParallelFile file = open(job, folder.resolve("data"));
            Transfer tooLong =
                    new Transfer(true, Origin.OWN_POINTER, 0, new Data(new byte[1], 0, job.rank(), ItemType.BYTE));
            fails(ErrorClass.BUFFER, "buffer that has 1", () -> file.transfers().runAll(tooLong));
            fails(ErrorClass.NOT_SAME, "rank 0 has 0 and rank 1 has 1", () -> file.setSize(job.rank()));
            fails(ErrorClass.NOT_SAME, "SYNC", job.rank() == 2 ? file::sync : () -> file.setAtomic(true));
            fails(
                    ErrorClass.DISP,
                    "byte -1",
                    () -> Fixtures.setView(
                            file, job.rank() - 1, ItemType.BYTE.map().layout()));
            assertThat(file.size()).isZero();
            assertThat(file.byteOffset(0)).isZero();
            file.close(true).await();
        });
    }

    @Test
    void anOpeningThatFailsOnOneRankLeavesNoFile() {
        Fixtures.run(
                3,
                job -> fails(
                        ErrorClass.NO_SUCH_FILE,
                        "on rank 2",
                        () -> open(job, folder.resolve(job.rank() == 2 ? "b" : "a"))));
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aRankThatDropsOutOfARoundEndsTheOthersWaits() {
        Fixtures.run(3, job -> {
            // Rank 1's buffer is freed in the first round, so it cannot send what it promises in the second.
            Arena arena = Arena.ofShared();
            Data data = new Data(arena.allocate(1 << 20).asByteBuffer(), 0, 1 << 20, ItemType.BYTE);
            ParallelFile file = open(job, folder.resolve("data"), _ -> {
                if (job.rank() == 1) {
                    arena.close();
                }
            });
            file.addHints(Map.of("cb_buffer_size", "300000"));
            interleave(file, 4);
            assertThatThrownBy(() -> file.transfers().runAll(new Transfer(true, Origin.OFFSET, 0, data)))
                    .isInstanceOf(job.rank() == 1 ? IllegalStateException.class : YonderException.class);
            assertThatThrownBy(file::sync).hasMessageContaining("no more collective calls");
            assertThatThrownBy(file.close(true)::await).isInstanceOf(Misuse.class);
        });
    }

    @Test
    void anInterruptWithdrawsACollectiveCallOnAllRanksAndTheFileStillWorks() {
        Fixtures.run(2, job -> {
            ParallelFile file = open(job, folder.resolve("data"));
            interleave(file, 1);
            Runnable call = () -> file.transfers().runAll(write(filled(2, job.rank())));
            if (job.rank() == 0) {
                Thread.currentThread().interrupt();
                fails(ErrorClass.OTHER, "interrupted", call);
                assertThat(Thread.interrupted()).isTrue();
                job.barrier();
            } else {
                job.barrier();
                fails(ErrorClass.OTHER, "on rank 0 of the file: a thread was interrupted", call);
                assertThat(file.size()).isZero();
            }
            call.run();
            file.close(true).await();
        });
        assertThat(folder.resolve("data")).hasBinaryContent(new byte[] {0, 1, 0, 1});
    }

    @Test
    void aCollectiveCallThatAllRanksHaveMadeOutlastsInterrupts() {
        Fixtures.run(3, job -> {
            Thread caller = Thread.currentThread();
            ParallelFile file = open(job, folder.resolve("data"), _ -> caller.interrupt());
            file.addHints(Map.of("cb_buffer_size", "60000"));
            interleave(file, 4);
            byte[] back = new byte[200_000];
            file.transfers().runAll(write(filled(back.length, job.rank() + 1)));
            assertThat(Thread.interrupted()).isTrue();
            file.transfers().runAll(read(0, back));
            assertThat(Thread.interrupted()).isTrue();
            assertThat(back).isEqualTo(filled(back.length, job.rank() + 1));
            file.close(true).await();
        });
    }

    @ParameterizedTest
    @CsvSource({"true,true", "false,false"})
    void anInterruptEndsACollectiveCallThatAPausedRankHoldsUp(boolean writes, boolean blocks) throws IOException {
        byte[] before = filled(400_000, 7);
        Files.write(folder.resolve("data"), before);
        CompletableFuture<Thread> waiter = new CompletableFuture<>();
        CompletableFuture<Boolean> resumed = new CompletableFuture<>();
        Fixtures.run(2, job -> {
            ParallelFile file = open(job, folder.resolve("data"), _ -> {
                if (job.rank() == 1 && !resumed.isDone()) {
                    waiter.join().interrupt();
                    resumed.join();
                }
            });
            file.addHints(Map.of("cb_buffer_size", "60000"));
            interleave(file, 4);
            byte[] data = filled(before.length / 2, 7);
            Transfer transfer = writes ? write(data) : read(0, data);
            Runnable call = blocks
                    ? () -> file.transfers().runAll(transfer)
                    : () -> file.transfers().startAll(transfer).finish();
            if (job.rank() == 0) {
                waiter.complete(Thread.currentThread());
                try {
                    fails(ErrorClass.OTHER, "interrupted", call);
                    assertThat(Thread.interrupted()).isTrue();
                    Arrays.fill(data, (byte) 1);
                } finally {
                    resumed.complete(true);
                }
            } else {
                assertThatThrownBy(call::run).isInstanceOf(YonderException.class);
            }
            assertThatThrownBy(file::sync).hasMessageContaining("no more collective calls");
            assertThatThrownBy(file.close(true)::await).isInstanceOf(Misuse.class);
            assertThat(data).as("the buffer is the program's again").containsOnly(job.rank() == 0 ? 1 : 7);
        });
        assertThat(folder.resolve("data")).hasBinaryContent(before);
    }

    @Test
    @SuppressWarnings("ThreadPriorityCheck")
    void interruptsNeitherCloseTheFileNorLeaveGapsInIt() {
        int records = 300;
        Fixtures.run(2, job -> {
            ParallelFile file = open(job, folder.resolve("data"));
            Thread writer = Thread.ofPlatform().start(() -> {
                for (int i = 0; i < records; i++) {
                    Thread.currentThread().interrupt();
                    file.transfers().run(write(Origin.SHARED_POINTER, 0, filled(3, 9)));
                    assertThat(Thread.interrupted()).isTrue();
                }
            });
            while (writer.isAlive()) {
                writer.interrupt();
                Thread.yield();
            }
            file.close(true).await();
        });
        assertThat(folder.resolve("data")).hasBinaryContent(filled(2 * 3 * records, 9));
    }
}

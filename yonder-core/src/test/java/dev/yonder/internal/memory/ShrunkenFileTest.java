package dev.yonder.internal.memory;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.yonder.Job;
import dev.yonder.data.DataType;
import dev.yonder.data.Op;
import dev.yonder.internal.memory.reduce.Reductions;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Machine code that reads a mapping beyond its file's end would end this JVM. */
class ShrunkenFileTest {
    private static final int BYTES = 8192;

    @TempDir
    Path folder;

    /** Gives a mapping and the view of it that other threads get. */
    private List<MemorySegment> shrunken(Arena arena) throws IOException {
        try (FileChannel file = FileChannel.open(folder.resolve("data"), CREATE, READ, WRITE)) {
            MemorySegment mapped = file.map(FileChannel.MapMode.READ_WRITE, 0, BYTES, arena);
            file.truncate(0);
            return List.of(mapped, Loan.viewOf(mapped).memory());
        }
    }

    /** The JVM throws at the next native call after the access, at the latest. */
    @SuppressWarnings("ThreadPriorityCheck")
    private static void throwsAfter(Runnable access) {
        assertThatThrownBy(() -> {
                    access.run();
                    Thread.yield();
                })
                .isInstanceOf(InternalError.class);
    }

    @Test
    void aCopyFromOneThrowsInEveryTurnOfAHotCopier() throws IOException {
        PieceCopier copier = new PieceCopier(true, -1);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment into = arena.allocate(BYTES);
            byte[] data = new byte[BYTES];
            for (int i = 0; i < StoreTrials.PERIOD; i++) {
                copier.copy(into, 0, data, 0, BYTES);
            }
            for (MemorySegment source : shrunken(arena)) {
                for (int i = 0; i < StoreTrials.PERIOD; i++) {
                    throwsAfter(() -> copier.copy(into, 0, source, 0, BYTES));
                }
            }
        } finally {
            copier.close();
        }
    }

    @Test
    void aReductionOfOneThrowsOnceTheVectorLoopsRun() {
        Job.runInProcess(1, _ -> {
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment sums = arena.allocate(BYTES);
                for (int i = 0; i < 10_000; i++) {
                    Reductions.reduce(Op.SUM, DataType.LONG, sums, 0, sums, 0, sums, 0, BYTES);
                }
                for (MemorySegment source : shrunken(arena)) {
                    throwsAfter(() -> Reductions.reduce(Op.SUM, DataType.LONG, sums, 0, source, 0, sums, 0, BYTES));
                }
            }
        });
    }
}

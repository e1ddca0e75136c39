package dev.yonder.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.yonder.Job;
import dev.yonder.Window;
import dev.yonder.data.DataType;
import dev.yonder.data.Layout;
import dev.yonder.data.Op;
import dev.yonder.error.LimitExceededException;
import dev.yonder.internal.platform.FreeMemory;
import dev.yonder.internal.runtime.Faults;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What windows cost: no garbage, no leak, and no limit at 32 bits. */
@Timeout(180)
class WindowCostTest {
    private static final long GIB = 1L << 30;

    @Test
    void callsOnMappedPartsAllocateNothingOnceWarm() throws Exception {
        // A JVM of its own, which compiles in step with the program, makes the outcome independent of other tests.
        Process child = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xbatch",
                        "-cp",
                        System.getProperty("java.class.path"),
                        WindowGarbage.class.getName())
                .redirectErrorStream(true)
                .start();
        try {
            assertThat(child.inputReader().lines())
                    .hasSize(WindowGarbage.CALLS)
                    .allMatch(line -> line.endsWith(": 0 bytes"));
            assertThat(child.waitFor()).isZero();
        } finally {
            child.destroyForcibly();
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void closedWindowsLeaveNoMappingAndNoDescriptor() {
        Medium.SHM.run(2, job -> {
            Window.allocate(job, 8).close();
            long before = memoryFiles(job);
            try (Window _ = Window.allocate(job, 8)) {
                assertThat(memoryFiles(job)).isEqualTo(before + 2);
            }
            for (int i = 0; i < 200; i++) {
                try (Window window = Window.allocate(job, 4096)) {
                    window.local().fill((byte) 1);
                }
            }
            // The slabs go once no window has been cut from them for a periodic check.
            Faults.await(() -> Faults.windowsKept(job) == 0);
            assertThat(memoryFiles(job)).isEqualTo(before);
        });
    }

    /** The mappings and descriptors of memory files in this process. */
    private static long memoryFiles(Job job) throws IOException {
        // The news that all have closed goes up and down the team ahead of these.
        for (int i = 0; i < 3; i++) {
            job.sendAndReceive(1 - job.rank(), 0, MemorySegment.NULL, 1 - job.rank(), 0, MemorySegment.NULL);
        }
        long count = Files.readAllLines(Path.of("/proc/self/maps")).stream()
                .filter(line -> line.contains("memfd:"))
                .count();
        try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
            count += descriptors.filter(WindowCostTest::isMemoryFile).count();
        }
        job.barrier();
        return count;
    }

    private static boolean isMemoryFile(Path descriptor) {
        try {
            return Files.readSymbolicLink(descriptor).toString().contains("memfd:");
        } catch (IOException closedMeanwhile) {
            return false;
        }
    }

    /** The far buffer is the target's own memory, a little higher up, which halves the memory that the test needs. */
    @ParameterizedTest
    @EnumSource(names = {"SHM", "TCP"})
    @Tag("soak")
    void offsetsAndTransfersPassFourGibibytes(Medium medium) {
        long shift = 1 << 20;
        long bytes = 4 * GIB + 64;
        assumeTrue(hasRoomFor(5 * GIB), "needs 5 GiB of free memory");
        AtomicReference<MemorySegment> far = new AtomicReference<>();
        medium.run(2, job -> {
            try (Window window = Window.allocate(job, job.rank() * (bytes + 2 * shift))) {
                if (job.rank() == 1) {
                    far.set(window.local());
                }
                job.barrier();
                if (job.rank() == 0) {
                    long[] marks = {0, 2 * GIB + 8, bytes - 8};
                    LongStream.of(marks).forEach(mark -> window.fetchAndOpLong(1, mark + 2 * shift, Op.SUM, mark + 1));

                    window.put(1, shift, far.get().asSlice(2 * shift, bytes));
                    window.flush(1);
                    window.get(1, shift, far.get().asSlice(0, bytes));

                    for (long mark : marks) {
                        assertThat(window.getLong(1, mark)).isEqualTo(mark + 1);
                    }
                    long[] ends = new long[2];
                    Layout apart = Layout.of(DataType.LONG).repeat(2, bytes - 8);
                    window.get(1, 0, apart, MemorySegment.ofArray(ends), 0, Layout.contiguous(DataType.LONG, 2));
                    assertThat(ends).containsExactly(1, bytes - 7);
                }
                job.barrier();
            }
        });
    }

    private static boolean hasRoomFor(long bytes) {
        try {
            new FreeMemory().require(bytes);
            return true;
        } catch (LimitExceededException e) {
            return false;
        }
    }
}

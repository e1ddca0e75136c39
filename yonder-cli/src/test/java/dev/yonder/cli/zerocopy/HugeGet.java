package dev.yonder.cli.zerocopy;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.yonder.Job;
import dev.yonder.LocalBuffer;
import dev.yonder.RemoteBuffer;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;

/** Rank 1 gets 3 GiB from rank 0. Each prints its wrong words, and the KiB by which the peak of its resident memory grew. */
final class HugeGet {
    private static final long BYTES = 3L << 30;

    /** Reaches every page, at changing offsets. */
    private static final long STRIDE_BYTES = 4088;

    void main() {
        Job.run(job -> {
            MemorySegment memory = Arena.global().allocate(BYTES, 4096);
            for (long offset = 0; offset < BYTES; offset += STRIDE_BYTES) {
                memory.set(JAVA_LONG, offset, job.rank() == 0 ? offset : -1);
            }
            long before = kibibytes("VmRSS:");
            try (LocalBuffer own = LocalBuffer.expose(job, memory)) {
                MemorySegment descriptor = own.descriptor();
                if (job.rank() == 0) {
                    job.send(1, 0, descriptor);
                    own.nextGet(1).await();
                } else {
                    job.receive(0, 0, descriptor);
                    RemoteBuffer.of(job, descriptor).get(memory);
                }
            }
            long growth = kibibytes("VmHWM:") - before;
            long wrong = 0;
            for (long offset = 0; offset < BYTES; offset += STRIDE_BYTES) {
                wrong += memory.get(JAVA_LONG, offset) == offset ? 0 : 1;
            }
            IO.println(wrong + " " + growth);
        });
    }

    private static long kibibytes(String field) throws IOException {
        return Files.readAllLines(Path.of("/proc/self/status")).stream()
                .filter(line -> line.startsWith(field))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                .findFirst()
                .orElseThrow();
    }
}

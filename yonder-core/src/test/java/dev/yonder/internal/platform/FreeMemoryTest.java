package dev.yonder.internal.platform;

import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.yonder.error.LimitExceededException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FreeMemoryTest {
    @TempDir
    Path root;

    @Test
    void hostLimitsByWhatIsAvailable() throws IOException {
        write("proc/meminfo", "MemTotal: 900 kB\nMemFree: 1 kB\nMemAvailable:     100 kB\n");
        assertRoom(102_400, "the host");
    }

    @Test
    void ancestorCgroupLimitsAndItsPageCacheCountsAsFree() throws IOException {
        write("proc/self/cgroup", "0::/job/step\n");
        write("sys/fs/cgroup/job/step/memory.max", "max\n");
        write("sys/fs/cgroup/job/memory.max", "1000\n");
        write("sys/fs/cgroup/job/memory.current", "900\n");
        write("sys/fs/cgroup/job/memory.stat", "shmem 500\ninactive_file 20\nactive_file 3\n");
        assertRoom(123, "whose limit is 1000 bytes");
    }

    @Test
    void containerSeesItsVersionOneGroupAtTheMount() throws IOException {
        write("proc/self/cgroup", "5:cpu,cpuacct:/docker/abc\n4:memory:/docker/abc\n0::/\n");
        write("sys/fs/cgroup/memory/memory.limit_in_bytes", "5000\n");
        write("sys/fs/cgroup/memory/memory.usage_in_bytes", "1000\n");
        write("sys/fs/cgroup/memory/memory.stat", "inactive_file 1\ntotal_inactive_file 7\ntotal_active_file 0\n");
        assertRoom(4007, "whose limit is 5000 bytes");
    }

    @Test
    void systemWithoutProcStillRefusesTheAbsurd() {
        assertRoom(1L << 38, "a host of unknown size");
    }

    private void assertRoom(long bytes, String place) {
        FreeMemory memory = new FreeMemory(root);
        memory.require(bytes);
        assertThatExceptionOfType(LimitExceededException.class)
                .isThrownBy(() -> memory.require(bytes + 1))
                .withMessageContainingAll("cannot allocate " + (bytes + 1), place, "has room for " + bytes);
    }

    private void write(String file, String text) throws IOException {
        Files.createDirectories(root.resolve(file).getParent());
        Files.writeString(root.resolve(file), text);
    }
}

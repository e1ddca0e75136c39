package dev.yonder.grid;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;

class PackingThreadsTest {
    private static final MemorySegment[] SHARED = {MemorySegment.ofArray(new byte[1])};

    @Test
    void theThreadsThatAreNotClosedEndAndComeBackForTheNextWork() throws InterruptedException {
        Map<Integer, Thread> doers = new ConcurrentHashMap<>();
        try (PackingThreads packers = new PackingThreads(3, (share, _) -> doers.put(share, Thread.currentThread()))) {
            packers.run(SHARED);
            assertThat(doers.remove(1).join(Duration.ofSeconds(20))).isTrue();
            assertThat(doers.remove(2).join(Duration.ofSeconds(20))).isTrue();
            packers.run(SHARED);
            assertThat(doers.values()).hasSize(3).doesNotHaveDuplicates();
        }
    }
}

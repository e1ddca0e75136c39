package dev.yonder.internal.memory;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import org.junit.jupiter.api.Test;

class CollectedMemoryTest {
    @Test
    void itBringsTheNextCollectionAsMuchNearerAsAnArrayWould() {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        int bytes = 1_000_000;
        long before = threads.getCurrentThreadAllocatedBytes();
        for (int i = 0; i < 100; i++) {
            assertThat(CollectedMemory.alone(bytes).byteSize()).isEqualTo(bytes);
        }
        assertThat(threads.getCurrentThreadAllocatedBytes() - before).isGreaterThan(100L * bytes);
    }
}

package com.example.starter;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.yonder.Job;
import dev.yonder.JobOptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The ranks are threads of the test's JVM, and the first failure of any of them fails the test. */
@Timeout(60)
class HistogramTest {
    /** The simulated network delays and reorders writes, so it finds a missing fence that shared memory would hide. */
    @ParameterizedTest
    @ValueSource(strings = {"shm", "tcp", "sim"})
    void everyRankSeesAllSamples(String transport) {
        Job.runInProcess(4, JobOptions.defaults().with("yonder.transport", transport), job -> {
            int[] samples = {0, job.rank()};
            assertArrayEquals(new long[] {5, 1, 1, 1}, Histogram.count(job, 4, samples));
        });
    }

    @Test
    void oneRanksBadSampleFailsTheJob() {
        assertThrows(
                IndexOutOfBoundsException.class,
                () -> Job.runInProcess(4, job -> Histogram.count(job, 3, new int[] {job.rank()})));
    }
}

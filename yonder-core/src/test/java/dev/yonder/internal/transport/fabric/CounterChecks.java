package dev.yonder.internal.transport.fabric;

import static dev.yonder.data.TransferPath.DEVICE;
import static dev.yonder.data.TransferPath.SERVED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.Counters.Counts;
import dev.yonder.Job;
import dev.yonder.JobOptions;
import dev.yonder.LocalBuffer;
import dev.yonder.Window;
import dev.yonder.data.Op;
import org.junit.jupiter.api.Test;

/** {@link Suite} runs this. */
class CounterChecks {
    private static final int BYTES = 1 << 20;
    private static final JobOptions COUNTING = Fabric.AS_DEVICE.with("yonder.counters", "true");

    @Test
    void putsAndLargeMessagesCountAsTheDevicesAndAtomicsAsTheTargets() {
        Job.runInProcess(2, COUNTING, job -> {
            try (Window window = PathChecks.warmWindow(job, BYTES);
                    LocalBuffer buffer = LocalBuffer.allocate(job, BYTES)) {
                if (job.rank() == 0) {
                    Counts before = job.counters().orElseThrow().peer(1);
                    window.put(1, 0, buffer.memory());
                    window.fetchAndOpLong(1, 0, Op.SUM, 1);
                    job.send(1, 0, buffer.memory());
                    Counts after = job.counters().orElseThrow().peer(1);
                    assertThat(after.bytes(DEVICE) - before.bytes(DEVICE)).isEqualTo(2 * BYTES);
                    assertThat(after.bytes(SERVED) - before.bytes(SERVED)).isEqualTo(Long.BYTES);
                } else {
                    job.receive(0, 0, buffer.memory());
                }
            }
        });
    }
}

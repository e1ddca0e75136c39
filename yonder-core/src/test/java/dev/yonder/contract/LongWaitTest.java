package dev.yonder.contract;

import static dev.yonder.contract.Payloads.longs;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.Job;
import dev.yonder.JobOptions;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;

class LongWaitTest {
    private static final Logger LOG = Logger.getLogger("dev.yonder");

    @OnEveryMedium
    void aLongWaitLogsOnceWhatItWaitsFor(Medium medium) {
        expectOneWarning(medium.options());
    }

    @Test
    void soDoesOneThatNeverSleeps() {
        expectOneWarning(Medium.SHM.options().with("yonder.wait.yield", "1h"));
    }

    private static void expectOneWarning(JobOptions options) {
        BlockingQueue<String> warnings = new LinkedBlockingQueue<>();
        LOG.setFilter(record -> {
            if (record.getMessage().contains("tag 77")) {
                warnings.add(record.getMessage());
            }
            return false;
        });
        try {
            Job.runInProcess(2, options.with("yonder.wait.warning", "5ms"), job -> {
                if (job.rank() == 0) {
                    job.receive(1, 77, longs(0));
                } else {
                    assertThat(warnings.take()).contains("rank 0 has waited", "receive", "from rank 1");
                    // Long enough for the wait to pass through all its stages.
                    assertThat(warnings.poll(100, MILLISECONDS)).isNull();
                    job.send(0, 77, longs(0));
                }
            });
        } finally {
            LOG.setFilter(null);
        }
        assertThat(warnings).isEmpty();
    }
}

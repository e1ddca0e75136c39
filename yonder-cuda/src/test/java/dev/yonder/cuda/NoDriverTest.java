package dev.yonder.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.yonder.Gpu;
import dev.yonder.Job;
import dev.yonder.JobOptions;
import dev.yonder.data.Op;
import dev.yonder.error.YonderException;
import org.junit.jupiter.api.Test;

class NoDriverTest {
    @Test
    void aJobRunsAsBeforeAndOpeningSaysWhatIsMissing() {
        Job.runInProcess(2, JobOptions.defaults().with("yonder.cuda.library", "libnone.so"), job -> {
            assertThat(Gpu.count(job)).isZero();
            assertThatThrownBy(() -> Gpu.open(job, 0))
                    .isInstanceOf(YonderException.class)
                    .hasMessage("cannot load the CUDA driver, yonder.cuda.library=libnone.so");
            assertThat(job.allReduceInt(Op.SUM, 1)).isEqualTo(2);
        });
    }
}

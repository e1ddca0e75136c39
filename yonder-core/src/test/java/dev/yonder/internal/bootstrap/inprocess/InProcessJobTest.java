package dev.yonder.internal.bootstrap.inprocess;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.internal.bootstrap.Bootstrap;
import dev.yonder.internal.bootstrap.BootstrapContract;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class InProcessJobTest extends BootstrapContract {
    private final List<String> aborts = new ArrayList<>();
    private final InProcessJob job = new InProcessJob(2, (status, reason) -> aborts.add(status + " " + reason));

    @Override
    protected Bootstrap join(int rank) {
        return job.bootstrap(rank);
    }

    @Override
    protected void kill(int rank, String cause) {
        job.died(rank, cause);
    }

    @Test
    void anAbortIsHandedOnAndReturns() {
        join(1).abort(3, "enough");
        assertThat(aborts).containsExactly("3 enough");
    }
}

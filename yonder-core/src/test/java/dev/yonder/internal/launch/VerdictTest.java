package dev.yonder.internal.launch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.internal.bootstrap.server.PmiService;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class VerdictTest {
    private static Verdict after(boolean keepGoing, Event... events) {
        Plan plan = new Plan(3, _ -> List.of(), false, false, keepGoing, Optional.empty(), Duration.ZERO);
        Verdict verdict = new Verdict(plan, new PmiService(3, false, (_, _, _) -> {}), _ -> {});
        List.of(events).forEach(verdict::accept);
        return verdict;
    }

    @Test
    void aDeathIsTheCauseEvenIfAnAbortOvertakesIt() {
        Verdict verdict =
                after(false, new Event.Aborted(0, 1, "peer lost"), new Event.Exited(2, 139), new Event.Exited(1, 1));
        assertThat(verdict.failure()).contains(new Failure(139, "rank 2 was killed by signal 11 (SIGSEGV)"));
    }

    @Test
    void aSlowDeathIsTheCauseButNotOneThatEndingTheJobBrought() {
        Verdict verdict = after(false, new Event.Aborted(0, 1, "peer lost"));
        verdict.endedMeanwhile(new Event.Exited(1, Failure.TERMINATED));
        assertThat(verdict.failure()).contains(new Failure(1, "rank 0 ended the job: peer lost"));
        verdict.endedMeanwhile(new Event.Exited(2, 137));
        assertThat(verdict.failure()).contains(new Failure(137, "rank 2 was killed by signal 9 (SIGKILL)"));
    }

    @Test
    void theFirstAbortWinsAndNeverReadsAsSuccess() {
        Verdict verdict = after(
                false, new Event.Aborted(1, 256, "first"), new Event.Aborted(0, 2, "second"), new Event.Exited(0, 2));
        assertThat(verdict.failure()).contains(new Failure(1, "rank 1 ended the job: first"));
    }

    @Test
    void onlyKeepGoingWaitsWithoutLimitAfterADeath() {
        assertThat(after(true, new Event.Exited(0, 137)).patienceNanos()).isEqualTo(Long.MAX_VALUE);
        assertThat(after(false, new Event.Exited(0, 137)).patienceNanos()).isLessThanOrEqualTo(1_000_000_000L);
    }
}

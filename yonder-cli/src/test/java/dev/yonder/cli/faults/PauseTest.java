package dev.yonder.cli.faults;

import static dev.yonder.cli.faults.RankReports.VICTIM;
import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.cli.testing.Outcome;
import dev.yonder.internal.observe.status.JobStatus;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Waits for a paused process that are no waits for a message. Each is told of, and ends with the pause. */
@Tag("soak")
class PauseTest {
    private static final String STRIPE = "rank 2 to finish an atomic update of rank 0's part of a window";

    /** A wait that has been logged is thus old enough for the status to follow it. */
    private static final TransportSetup WIRE = TransportSetup.of("-J-Dyonder.wait.warning="
            + Duration.ofNanos(JobStatus.SETTLED_NANOS).toMillis() + "ms");

    @Test
    void aWaitForAStripeIsLoggedAndShown() throws Exception {
        try (FaultyJob job = WIRE.start(4, Pauses.class, "stripe")) {
            job.awaitError("rank 1 has waited \\d+ ms for " + STRIPE);
            assertThat(job.status()).containsPattern("rank 1 \\(process \\d+\\) has waited .* for " + STRIPE);
            assertGoesOn(job);
        }
    }

    @Test
    void anOwnerThatDefersAnUpdateSaysSo() throws Exception {
        try (FaultyJob job = WIRE.with("-J-Dyonder.hosts=2").start(4, Pauses.class, "stripe")) {
            job.awaitError("rank 0 has waited \\d+ ms for " + STRIPE);
            assertThat(job.status())
                    .containsPattern("has waited .* for " + STRIPE)
                    .containsPattern("held up: .* by rank 2");
            assertGoesOn(job);
        }
    }

    @Test
    void anOwnerWithNoDescriptorsLeftDoesNotTakeTheHolderForDead() throws Exception {
        TransportSetup scarce = WIRE.with("-J-Dyonder.hosts=2").within("prlimit", "--nofile=256");
        try (FaultyJob job = scarce.start(4, Pauses.class, "stripeWithoutDescriptors")) {
            job.awaitError("rank 0 has waited \\d+ ms for " + STRIPE);
            assertGoesOn(job);
        }
    }

    @Test
    void aLookUpAtAPausedLauncherKeepsTimeLimitsAndIsLogged() throws Exception {
        assertThat(warningsOf("lookUp")).containsPattern("for the launcher to tell the address of rank \\d");
    }

    @Test
    void soIsLeaving() throws Exception {
        assertThat(warningsOf("leave")).contains("for the launcher or the rendezvous to let it leave");
    }

    @Test
    void aPausedSenderHoldsUpOnlyItsOwnActiveMessages() throws Exception {
        assertThat(warningsOf("sender")).doesNotContain("Exception");
    }

    private static String warningsOf(String place) throws Exception {
        try (FaultyJob job = WIRE.with("--transport", "tcp").start(6, Pauses.class, place)) {
            Outcome outcome = job.finish();
            assertThat(outcome.status()).as("%s", outcome).isZero();
            return outcome.err();
        }
    }

    private static void assertGoesOn(FaultyJob job) throws Exception {
        Kernel.signal("CONT", job.pid(VICTIM));
        job.awaitReady();
        assertThat(job.status())
                .containsPattern("rank 0 \\(process \\d+\\).* is running")
                .doesNotContain(STRIPE);
        job.cue();
        Outcome outcome = job.finish();
        assertThat(outcome.status()).as("%s", outcome).isZero();
    }
}

package dev.yonder.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Deaths in a job that uses shared memory and TCP at once. */
@Tag("soak")
class TwoHostFaultTest implements Deaths {
    private static final String STRIPE = "rank 2 to finish an atomic update of rank 0's part of a window";

    @Override
    public Wire wire() {
        return Wire.of("-J-Dyonder.hosts=2");
    }

    /** Only a rank that maps a part holds its stripes. Those of the other host wait for it inside the owner's engine. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void aKillInsideAStripeReachesAllWhoNeedThatStripe(int hosts) throws Exception {
        Deaths.assertSurvived(Wire.of("-J-Dyonder.hosts=" + hosts), "stripe");
    }

    @Test
    void aPauseInsideAStripeIsLoggedAndShownByStatus() throws Exception {
        try (Trial job = Wire.of("-J-Dyonder.wait.warning=100ms").start(4, Mortals.class, "stripe")) {
            job.awaitReady();
            for (int rank : new int[] {0, 1, 3}) {
                job.awaitError("rank " + rank + " has waited \\d+ ms for " + STRIPE);
            }
            assertThat(job.status()).containsPattern("rank 3 \\(process \\d+\\) has waited .* for " + STRIPE);
        }
    }

    @Test
    void anOwnerThatAStripeHoldsUpSaysSo() throws Exception {
        try (Trial job = wire().with("-J-Dyonder.wait.warning=100ms").start(4, Mortals.class, "stripe")) {
            job.awaitReady();
            job.awaitError("rank 0 has waited \\d+ ms for " + STRIPE + ", and sends and receives nothing until then");
        }
    }
}

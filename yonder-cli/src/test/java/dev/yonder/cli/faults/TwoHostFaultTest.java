package dev.yonder.cli.faults;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Deaths in a job that uses shared memory and TCP at once. */
@Tag("soak")
class TwoHostFaultTest implements RankDeathContract {
    @Override
    public TransportSetup wire() {
        return TransportSetup.of("-J-Dyonder.hosts=2");
    }

    /** Only a rank that maps a part holds its stripes. Those of the other host have their frames deferred by the owner. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void aKillInsideAStripeReachesAllWhoNeedThatStripe(int hosts) throws Exception {
        RankDeathContract.assertSurvived(TransportSetup.of("-J-Dyonder.hosts=" + hosts), "stripe");
    }
}

package dev.yonder.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.cli.testing.Outcome;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A call that runs out of memory loses no message and leaves no buffer lent. */
@EnabledOnOs(OS.LINUX)
class ShortageTest {
    @ParameterizedTest
    @ValueSource(strings = {"receiveBytes", "send"})
    void theJobGoesOnAfter(String call) throws Exception {
        try (FaultyJob job = TransportSetup.of("-J-Xmx64m").start(2, Shortages.class, call)) {
            Outcome outcome = job.finish();
            assertThat(outcome.status()).as("%s", outcome).isZero();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "tcp"})
    void aFirstContactOutlastsAShortLackOfDescriptors(String transport) throws Exception {
        outlastsAShortLackOfDescriptors(TransportSetup.of("--transport", transport));
    }

    @Test
    @Tag("cluster")
    void soDoesOneThroughLibfabric() throws Exception {
        outlastsAShortLackOfDescriptors(new OfiDeathsTest().wire());
    }

    private static void outlastsAShortLackOfDescriptors(TransportSetup wire) throws Exception {
        TransportSetup scarce = wire.within("prlimit", "--nofile=256");
        try (FaultyJob job = scarce.start(3, Shortages.class, "descriptors")) {
            Outcome outcome = job.finish();
            assertThat(outcome.status()).as("%s", outcome).isZero();
        }
    }
}

package dev.yonder.cli.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.cli.testing.Command;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** After {@code close}, a service's JVM is as it was, whether the job ended well or failed. */
class NothingLeftTest {
    @Test
    void aFewJobsLeaveNothing() {
        assertNothingLeftAfter(20);
    }

    @Test
    @Tag("soak")
    @Timeout(300)
    void aThousandJobsLeaveNothing() {
        assertNothingLeftAfter(1000);
    }

    private static void assertNothingLeftAfter(int jobs) {
        Command container = Command.java("--enable-native-access=ALL-UNNAMED", "-Xmx128m", "-XX:TieredStopAtLevel=1")
                // The JDK's caches of method handles hold classes softly, until memory is short.
                .with("-XX:SoftRefLRUPolicyMSPerMB=0")
                .with("-cp", Command.TEST_CLASSES, Container.class.getName())
                .with(Command.CORE_CLASSES, Command.TEST_CLASSES, Integer.toString(jobs));
        assertThat(container.run().successfulLines())
                .containsExactly("threads []", "descriptors and mappings []", "class loaders 0", "handler null");
    }
}

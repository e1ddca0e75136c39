package dev.yonder.cli.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.cli.testing.Command;
import dev.yonder.cli.testing.Outcome;
import dev.yonder.cli.testing.Running;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** A failure of the job spares the processes that called {@code Job.join}, and no others. */
class GuestProcessTest {
    private static final String GOES_ON = "goes on with []";

    @Test
    void aMomentWithoutDescriptorsLeavesTheJobAndItsAddressAlone() throws IOException {
        String address = ServiceRendezvous.onFreePort().address();
        Command hoarder = Command.shell("ulimit -n 200 && exec \"$JAVA_HOME/bin/java\" \"$@\"")
                .with(
                        "java",
                        "--enable-native-access=ALL-UNNAMED",
                        "-cp",
                        ServiceRendezvous.CLASS_PATH,
                        NoDescriptorsProgram.class.getName())
                .with(address.substring(address.indexOf(':') + 1))
                .environment("YONDER_RENDEZVOUS_ADDRESS", address)
                .environment("YONDER_RENDEZVOUS_RANK", 0)
                .environment("YONDER_RENDEZVOUS_SIZE", 1)
                .environment("YONDER_RENDEZVOUS_SECRET", ServiceRendezvous.SECRET);
        assertThat(hoarder.run().successfulLines()).containsExactly("greeted true, failed false");
    }

    @Test
    void underTheLauncherEveryGuestGoesOn() {
        Outcome outcome = Command.yonder("run", "-n", "2", "-cp", Command.TEST_CLASSES)
                .with(Service.class.getName(), "guest", "throw")
                .run();
        assertThat(outcome.status()).as(outcome.err()).isZero();
        assertThat(outcome.out().lines()).hasSize(4).filteredOn(GOES_ON::equals).hasSize(2);
        assertThat(outcome.out().lines().filter(line -> line.startsWith("caught the job has failed")))
                .hasSize(2)
                .allMatch(line -> line.endsWith("no digits"));
        assertThat(outcome.err())
                .contains("SEVERE: the job has failed on rank 0", "SEVERE: the job has failed on rank 1");
    }

    @Test
    void aGuestOutlivesTheAbortOfAnOwner() throws IOException {
        ServiceRendezvous meeting = ServiceRendezvous.onFreePort();
        try (Running owner = meeting.start(0, "owner", "abort");
                Running guest = meeting.start(1, "guest", "abort")) {
            assertThat(owner.finish().errorLines(7)).containsExactly("yonder: rank 0 ended the job: no milk");
            Outcome outcome = guest.finish();
            assertThat(outcome.status()).isZero();
            assertThat(outcome.out().lines())
                    .containsExactly(
                            "caught the job has failed: rank 0 ended the job: the job was aborted with status 7: no milk",
                            GOES_ON);
        }
    }

    @Test
    void anOwnerEndsOverTheFailureOfAGuest() throws IOException {
        ServiceRendezvous meeting = ServiceRendezvous.onFreePort();
        try (Running owner = meeting.start(0, "owner", "throw");
                Running guest = meeting.start(1, "guest", "throw")) {
            assertThat(owner.finish().errorLines(1).getFirst()).contains("handler 'parse' threw on rank 1");
            Outcome outcome = guest.finish();
            assertThat(outcome.status()).isZero();
            assertThat(outcome.out()).contains("no digits", GOES_ON);
        }
    }
}

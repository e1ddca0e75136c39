package dev.yonder.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.cli.testing.Command;
import dev.yonder.cli.testing.Running;
import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** No launcher knows all processes of a job that an admission has formed. */
final class AdmittedJobEndingTest {
    @ParameterizedTest
    @CsvSource({"abort, 7, no milk", "handler, 1, no digits"})
    void aFailureEndsAllProcessesWithItsStatus(String deed, int status, String reason) throws IOException {
        String address = Command.freeAddress();
        try (Running members = quitter(address, deed, "run", "-n", "2").start();
                Running newcomer = quitter(address, deed, "exec")
                        .environment("YONDER_RENDEZVOUS_NEWCOMER", true)
                        .start()) {
            assertThat(members.finish().errorLines(status)).anyMatch(line -> line.contains(reason));
            assertThat(newcomer.finish().errorLines(status)).anyMatch(line -> line.contains(reason));
        }
    }

    private static Command quitter(String address, String deed, String... launcher) {
        return Command.yonder(launcher)
                .with(
                        "-J-XX:TieredStopAtLevel=1",
                        "-cp",
                        Command.TEST_CLASSES,
                        AdmitThenAbortProgram.class.getName(),
                        deed)
                .environment("YONDER_RENDEZVOUS_ADDRESS", address)
                .environment("YONDER_RENDEZVOUS_SECRET", "sixteen characters");
    }
}

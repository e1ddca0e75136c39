package dev.yonder.cli.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.cli.testing.Command;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HeatTest {
    private static final Example HEAT = new Example("Heat");

    /** The plate is larger than its picture and does not divide evenly. */
    @Test
    void theChecksumAndThePictureDoNotDependOnTheRanks(@TempDir Path folder) {
        Path one = folder.resolve("one.png");
        Path four = folder.resolve("four.png");
        List<String> alone = HEAT.lines(1, "shm", 515, 40, one);
        List<String> together = HEAT.lines(4, "tcp", 515, 40, four);
        assertThat(together).hasSize(2);
        assertThat(together.getFirst()).matches("40 steps on a grid of 2x2 in .* s, .*% of it in communication");
        assertThat(together.getLast()).matches("checksum = \\p{XDigit}{16}").isEqualTo(alone.getLast());
        assertThat(four).isNotEmptyFile().hasSameBinaryContentAs(one);
    }

    @Test
    void aRunGoesOnFromItsCheckpointOnOtherRanks(@TempDir Path folder) {
        HEAT.lines(3, "shm", "--checkpoint", folder, 67, 15);

        assertThat(HEAT.lines(2, "shm", "--checkpoint", folder, 67, 40))
                .startsWith("resuming after step 15")
                .endsWith(HEAT.lines(1, "shm", 67, 40).getLast());
        assertThat(HEAT.refusal("--checkpoint", folder, 68, 40)).contains("saved as array of DOUBLE [67, 67]");
    }

    @Test
    void aTerminalShowsProgress() {
        String output = Command.shell("script -qec './yonder run -n 2 examples/Heat.java 32 4' /dev/null")
                .run()
                .out();
        assertThat(output).contains("\r[" + "#".repeat(25) + ".".repeat(25) + "] 50%", "] 100%", "checksum = ");
    }

    @Test
    void aPlateSmallerThanTheJobIsRefused() {
        assertThat(HEAT.refusal(1, 5)).contains("2 ranks", "1x1 sites");
    }
}

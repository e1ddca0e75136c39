package dev.yonder.cli.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.cli.testing.Command;
import java.util.List;
import java.util.Scanner;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class FloodTest {
    /** The last four fifths carry 350 MB, 50 MB from each sender, so a rank that kept its share would show. */
    private static final long MOST_GROWTH_KIBIBYTES = 32 << 10;

    @ParameterizedTest
    @ValueSource(strings = {"credits", "optimistic"})
    @Timeout(240)
    @Tag("soak")
    void sevenRanksFloodASlowOneAndLoseNothingInFlatMemory(String policy) {
        // The heap is touched at the start, or the collector's first pass over it would look like growth.
        List<String> lines = Command.yonder("run", "-n", "8", "-J-Xmx64m", "-J-Xms64m", "-J-XX:+AlwaysPreTouch")
                // Rank 0 waits in quiesce for the whole flood, which on a busy machine is long enough to be logged.
                .with("-J-Dyonder.wait.warning=1h")
                .with("-J-Dyonder.flow.policy=" + policy, "-cp", Command.TEST_CLASSES, Flood.class.getName())
                .with("10000000")
                .run()
                .successfulLines();

        assertThat(lines).contains("handled 10000000, misplaced 0, checksum off by 0");
        assertThat(lines)
                .filteredOn(line -> line.startsWith("resident"))
                .hasSize(8)
                .allSatisfy(line -> {
                    Scanner words = new Scanner(line).skip("resident \\d+");
                    long early = words.nextLong();
                    assertThat(words.nextLong() - early).as(line).isLessThan(MOST_GROWTH_KIBIBYTES);
                });
    }
}

package dev.yonder.cli.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The examples on windows that read no file. The benchmarks among them hold their published checks themselves. */
final class KernelsTest {
    private static final Example TICKETS = new Example("Tickets");
    private static final Example RANDOM_ACCESS = new Example("RandomAccess");
    private static final Example TRANSPOSE = new Example("Transpose");

    @ParameterizedTest
    @CsvSource({"shm", "tcp"})
    void everyRankDrawsAnotherTicket(String transport) {
        List<String> lines = TICKETS.lines(3, transport);

        assertThat(lines)
                .map(line -> line.split(" drew ", 2)[0])
                .containsExactlyInAnyOrder("rank 0", "rank 1", "rank 2");
        assertThat(lines).map(line -> line.split(" drew ", 2)[1]).containsExactlyInAnyOrder("0", "1", "2");
    }

    @ParameterizedTest
    @CsvSource({"3, shm, 16", "2, tcp, 14", "3, sim, 1"})
    void randomAccessLosesNoUpdate(int ranks, String transport, int log2Words) {
        assertRateAndVerdict(RANDOM_ACCESS.lines(ranks, transport, log2Words), "GUP/s = \\d+\\.\\d+", "errors = 0");
    }

    @ParameterizedTest
    @CsvSource({"3, shm, 200", "2, tcp, 131", "4, sim, 3"})
    void transposeIsVerifiedWithUnevenAndEmptyBlocks(int ranks, String transport, int order) {
        assertRateAndVerdict(TRANSPOSE.lines(ranks, transport, order, 3), "rate = .* MB/s, .*", "verified");
    }

    @Test
    void badArgumentsGetTheUsage() {
        assertThat(RANDOM_ACCESS.refusal("-3")).contains("usage: RandomAccess.java LOG2_WORDS");
        assertThat(TRANSPOSE.refusal(100, 0)).contains("usage: Transpose.java ORDER PASSES");
    }

    @Test
    void sizesBeyondTheMachineAreRefused() {
        assertThat(RANDOM_ACCESS.refusal(50)).contains("no room for a table of 2^50 words");
        assertThat(TRANSPOSE.refusal(9_000_000, 1)).contains("no room for matrices of order 9000000");
    }

    private static void assertRateAndVerdict(List<String> lines, String ratePattern, String verdict) {
        assertThat(lines).hasSize(2).endsWith(verdict);
        assertThat(lines.getFirst()).matches(ratePattern);
    }
}

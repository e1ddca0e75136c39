package dev.yonder.cli.examples;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class IntegerSortTest {
    private static final Example INTEGER_SORT = new Example("IntegerSort");

    @ParameterizedTest
    @CsvSource({"3, tcp, S", "1, shm, W", "2, shm, A"})
    void passesThePublishedChecks(int ranks, String transport, String problem) {
        assertThat(INTEGER_SORT.lines(ranks, transport, problem)).hasSize(2).endsWith("verified");
    }

    @Test
    void anUnknownClassGetsTheUsage() {
        assertThat(INTEGER_SORT.refusal("B")).endsWith("usage: IntegerSort.java S|W|A");
    }
}

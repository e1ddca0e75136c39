package dev.yonder.internal.protocol.collective;

import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.internal.protocol.collective.Call.Pattern;
import dev.yonder.internal.protocol.collective.DryRun.Cost;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Holds the schedules to the textbook's bounds for their rounds, the busiest rank's bytes and a rank's temporaries. */
class ScheduleCostTest {
    private static final int LOG_RANKS = 12;
    private static final int RANKS = 1 << LOG_RANKS;
    private static final long MIB = 1 << 20;
    private static final long FEW_PIECES_BYTES = 3 * Schedule.SEGMENT_BYTES;

    /** The bytes are in units of the 8 that each block has. A greeting can add a round. */
    @ParameterizedTest
    @CsvSource({
        "ALL_REDUCE, 4096, 12, 12, 2", "ALL_REDUCE, 10000, 15, 14, 2",
        "BROADCAST, 4096, 13, 12, 0", "REDUCE, 4096, 13, 1, 6",
        "SCAN, 4096, 13, 12, 2", "EXCLUSIVE_SCAN, 4096, 14, 13, 4",
        "GATHER, 4096, 13, 2048, 4096", "SCATTER, 4096, 13, 4095, 4096",
        "ALL_GATHER, 4096, 12, 4095, 0", "ALL_GATHER, 10000, 14, 9999, 0",
        "ALL_TO_ALL, 4096, 12, 24576, 8192", "REDUCE_SCATTER, 4096, 12, 4095, 6144"
    })
    void smallDataTakesLogarithmicRounds(String pattern, int ranks, long rounds, long sent, long scratch) {
        Cost cost = DryRun.of(Pattern.valueOf(pattern), Hosts.separate(ranks), ranks, 8);
        assertThat(cost.rounds()).isBetween(1L, rounds);
        assertThat(cost.sentBytes()).isLessThanOrEqualTo(8 * sent);
        assertThat(cost.scratchBytes()).isLessThanOrEqualTo(8 * scratch);
    }

    /** The data makes two segments, or 48 pieces of a pipeline. */
    @ParameterizedTest
    @CsvSource({"ALL_REDUCE, 48", "REDUCE, 48", "BROADCAST, 121"})
    void noRankSendsLargeDataMoreThanTwice(String pattern, long rounds) {
        Cost cost = DryRun.of(Pattern.valueOf(pattern), Hosts.separate(RANKS), RANKS, 4 * MIB);
        assertThat(cost.rounds()).isLessThanOrEqualTo(rounds);
        assertThat(cost.sentBytes()).isBetween(4 * MIB, 8 * MIB);
        assertThat(cost.scratchBytes()).isLessThanOrEqualTo(FEW_PIECES_BYTES);
    }

    @ParameterizedTest
    @CsvSource({"ALL_REDUCE, 96, 2", "REDUCE_SCATTER, 1, 1", "ALL_GATHER, 1, 1", "ALL_TO_ALL, 1, 1"})
    void aTeamThatIsNoPowerOfTwoSendsNoByteTooMany(String pattern, long mebibytes, long passes) {
        int ranks = 96;
        Cost cost = DryRun.of(Pattern.valueOf(pattern), Hosts.separate(ranks), ranks, mebibytes * MIB);
        assertThat(cost.sentBytes()).isEqualTo(passes * (ranks - 1) * MIB);
        assertThat(cost.rounds()).isLessThanOrEqualTo(passes * (ranks - 1));
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "BROADCAST_ON_HOST")
    void temporariesDoNotGrowWithTheData(Pattern pattern) {
        int ranks = 6;
        for (Hosts hosts :
                new Hosts[] {Hosts.separate(ranks), Hosts.shared(ranks), Hosts.named(ranks, rank -> rank % 3)}) {
            assertThat(DryRun.of(pattern, hosts, ranks, 2048 * MIB).scratchBytes())
                    .isLessThanOrEqualTo(FEW_PIECES_BYTES + 1024);
        }
    }

    /** The rows of the model in docs/reference/performance.md that the other tests lack. */
    @ParameterizedTest
    @CsvSource({
        "BROADCAST, 8, 14, 112, 0",
        "REDUCE, 8, 14, 8, 48",
        "ALL_TO_ALL, 8, 14, 517000, 160000",
        "ALL_REDUCE, 2097152, 28, 6291456, 2097152"
    })
    void tenThousandRanksCostWhatTheModelSays(String pattern, long bytes, long rounds, long sent, long scratch) {
        Cost cost = DryRun.of(Pattern.valueOf(pattern), Hosts.separate(10_000), 10_000, bytes);
        assertThat(cost.rounds()).isLessThanOrEqualTo(rounds);
        assertThat(cost.sentBytes()).isLessThanOrEqualTo(sent);
        assertThat(cost.scratchBytes()).isLessThanOrEqualTo(scratch);
    }

    @Test
    void onlyLeadersUseTheNetwork() {
        int perHost = 64;
        Hosts hosts = Hosts.named(RANKS, rank -> rank / perHost);
        assertThat(DryRun.of(Pattern.ALL_REDUCE, hosts, RANKS, 8).sentBytes()).isEqualTo(8 * (LOG_RANKS - 6));
        assertThat(DryRun.of(Pattern.ALL_REDUCE, hosts, RANKS, MIB).sentBytes()).isLessThan(2 * MIB);
        assertThat(DryRun.of(Pattern.BROADCAST, hosts, RANKS, MIB).sentBytes()).isLessThanOrEqualTo(2 * MIB);
    }
}

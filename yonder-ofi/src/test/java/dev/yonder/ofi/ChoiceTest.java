package dev.yonder.ofi;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ChoiceTest {
    private static Offer offer(String provider, String domain, long largestMessage) {
        return new Offer(0, provider, provider, domain, 0, 0, Long.BYTES, 64, largestMessage, 256, 256);
    }

    private static Offer offer(String provider, String domain) {
        return offer(provider, domain, 1 << 30);
    }

    @Test
    void aJobOfOneMachineListensOnLoopbackAndNoOtherDoes() {
        List<Offer> offers = List.of(offer("shm", "shm"), offer("tcp;ofi_rxm", "lo"), offer("tcp;ofi_rxm", "eth0"));

        assertThat(Choice.among(offers, "", 0, false)).contains(offers.get(2));
        assertThat(Choice.among(offers.reversed(), "", 0, true)).contains(offers.get(1));
        assertThat(Choice.among(offers.subList(0, 2), "", 0, false)).isEmpty();
        assertThat(Choice.among(offers, "eth0", 0, true)).contains(offers.get(2));
    }

    @Test
    void ranksShareOutTheAdaptersWhoseMessagesAreLargeEnough() {
        List<Offer> offers = List.of(
                offer("efa", "rdmap0-rdm", 8 << 10),
                offer("efa", "rdmap0-rdm"),
                offer("efa", "rdmap0-rdm"),
                offer("efa", "rdmap1-rdm"));

        assertThat(IntStream.range(0, 3)
                        .mapToObj(rank -> Choice.among(offers, "", rank, false).orElseThrow()))
                .containsExactly(offers.get(1), offers.get(3), offers.get(1));
    }

    /** libfabric 2 lists it under the same provider and domain. */
    @Test
    void efaDirectIsPassedOverWhateverSizeItReports() {
        Offer direct = new Offer(0, "efa", "efa-direct", "rdmap0-rdm", 0, 0, Long.BYTES, 32, 1 << 30, 256, 256);
        Offer full = offer("efa", "rdmap0-rdm");

        assertThat(Choice.among(List.of(direct, full), "", 0, false)).contains(full);
        assertThat(Choice.among(List.of(direct, full), "rdmap0-rdm", 0, false)).contains(full);
    }

    @Test
    void recordsAndTransfersKeepToTheProvidersLimits() {
        assertThat(offer("tcp", "lo", 50_000).traits(false).mostRecordBytes()).isEqualTo(50_000);
        assertThat(offer("tcp;ofi_rxm", "lo", 100_000).traits(false).mostRecordBytes())
                .isEqualTo(100_000);
        assertThat(offer("cxi", "cxi0", 100_000).traits(true).mostTransferBytes())
                .isEqualTo(100_000);
    }
}

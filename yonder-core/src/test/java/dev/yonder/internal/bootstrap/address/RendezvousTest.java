package dev.yonder.internal.bootstrap.address;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.yonder.Job;
import dev.yonder.data.Op;
import dev.yonder.error.PeerFailedException;
import dev.yonder.error.WaitTimeoutException;
import dev.yonder.internal.bootstrap.Bootstrap;
import dev.yonder.internal.bootstrap.common.AbortHandler;
import dev.yonder.internal.bootstrap.common.BackgroundTask;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Ranks of this JVM that meet at an address. */
class RendezvousTest {
    private final RendezvousSettings meeting = RendezvousSettings.onLoopback(3);
    private final List<Bootstrap> lines = new CopyOnWriteArrayList<>();
    private final List<Integer> halts = new CopyOnWriteArrayList<>();

    @AfterEach
    void hangUp() {
        lines.forEach(Bootstrap::abandon);
        assertThat(halts).isEmpty();
    }

    @Test
    void jobsShareAJvmAndAnAddressServesOneAfterAnother() {
        List<CompletableFuture<Long>> sums = new ArrayList<>();
        for (RendezvousSettings each :
                List.of(meeting, RendezvousSettings.onLoopback(2).with(Setting.TRANSPORT, "tcp"))) {
            for (int rank = each.settings().integer(Setting.RENDEZVOUS_SIZE) - 1; rank >= 0; rank--) {
                RendezvousSettings mine = each.as(rank).with(Setting.START_TIMEOUT, "20s");
                sums.add(BackgroundTask.start("rank", () -> sum(mine) + sum(mine) + sum(mine)));
            }
        }
        assertThat(sums).map(CompletableFuture::join).containsExactly(18L, 18L, 18L, 9L, 9L);
    }

    @Test
    void everyWaitingRankIsToldWhoIsMissing() {
        Bootstrap hasty = join(meeting.as(0).with(Setting.START_TIMEOUT, "1s"));
        Bootstrap patient = join(meeting.as(2));
        CompletableFuture<Void> fence = fenceAside(patient);
        assertThatThrownBy(hasty::fence).hasMessage("rank 1 had not joined after yonder.start.timeout=1s");
        assertThatThrownBy(fence::join)
                .cause()
                .isInstanceOf(WaitTimeoutException.class)
                .hasMessageStartingWith("rank 1 had not joined");
    }

    @Test
    void aFailedJoinNamesTheMissingAndFreesThePort() {
        RendezvousSettings hasty = meeting.with(Setting.START_TIMEOUT, "50ms");
        assertThatThrownBy(() -> Job.join(hasty.as(0).options())).hasMessageStartingWith("ranks 1, 2 had not joined");
        assertThatThrownBy(() -> Job.join(hasty.as(1).options()))
                .isInstanceOf(WaitTimeoutException.class)
                .hasMessageStartingWith("rank 0 had not answered at 127.0.0.1:")
                .hasMessageEndingWith("rank 1 tried 127.0.0.1 (Connection refused)");
    }

    @Test
    void misfitsAreRefusedAndTheJobGoesOn() {
        join(meeting.as(0));
        join(meeting.as(1));
        assertThatThrownBy(() -> join(meeting.as(0))).hasMessageContaining("two processes were given rank 0");
        assertThatThrownBy(() -> join(meeting.as(1))).hasMessageContaining("rank 1 is not free: it has joined already");
        assertThatThrownBy(() -> join(meeting.as(2).with(Setting.RENDEZVOUS_SIZE, 4)))
                .hasMessageContaining("rank 2 was told of 4 ranks, and rank 0 of 3");
        assertThatThrownBy(() -> join(meeting.as(2).with(Setting.RENDEZVOUS_SECRET, "another horse altogether")))
                .hasMessageContaining("do not hold the same secret")
                .hasMessageNotContaining("horse");
        join(meeting.as(2));
        fenceAll();
        assertThat(lines).allMatch(line -> line.ranksOnMachine() == 3 && line.singleMachine());
    }

    @Test
    void deathsAreReportedAndRankZeroTakesTheLookUpsWithIt() throws InterruptedException {
        IntStream.range(0, 3).forEach(rank -> join(meeting.as(rank)).put("key", "of " + rank));
        fenceAll();
        Bootstrap survivor = lines.get(1);
        BlockingQueue<Integer> dead = new LinkedBlockingQueue<>();
        survivor.watch((rank, _) -> dead.add(rank));
        lines.get(2).abandon();
        assertThat(dead.take()).isEqualTo(2);
        assertThat(survivor.get(2, "key")).isEqualTo("of 2");
        lines.get(0).abandon();
        assertThat(dead.take()).isZero();
        assertThatThrownBy(() -> survivor.get(2, "key"))
                .isInstanceOf(PeerFailedException.class)
                .hasMessageStartingWith("rank 0 ended");
        survivor.close();
    }

    @Test
    void theWireCarriesNoSecretAndOnlyTheLookUpsThatAreNeeded() throws IOException {
        try (Wiretap tap = new Wiretap(meeting.port())) {
            RendezvousSettings tapped = meeting.with(Setting.RENDEZVOUS_ADDRESS, tap.address());
            List.of(meeting.as(0), tapped.as(1), tapped.as(2)).forEach(this::join);
            fenceAll();
            assertThat(tap.recordings())
                    .hasSize(2)
                    .allSatisfy(wire -> assertThat(wire)
                            .contains("cmd=barrier_out")
                            .doesNotContain(RendezvousSettings.SECRET, "cmd=get "));
        }
    }

    @Test
    void theJobsSecretTakesBothTheSharedOneAndWhatWasPublished() {
        byte[] published = {1, 2, 3};
        byte[] secret = join(meeting.as(0)).secretFrom(published);
        assertThat(join(meeting.as(1)).secretFrom(published)).isEqualTo(secret).hasSize(32);
        assertThat(lines.getFirst().secretFrom(new byte[] {1, 2, 4})).isNotEqualTo(secret);
        RendezvousSettings other =
                RendezvousSettings.onLoopback(1).with(Setting.RENDEZVOUS_SECRET, "another horse altogether");
        assertThat(join(other.as(0)).secretFrom(published)).isNotEqualTo(secret);
        assertThat(meeting.options().toString()).contains("secret=(hidden)").doesNotContain(RendezvousSettings.SECRET);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            RENDEZVOUS_ADDRESS | node0        | must be a host and a port
            RENDEZVOUS_ADDRESS | fd00::1:7400 | such as node0:7400 or [fd00::1]:7400
            RENDEZVOUS_ADDRESS | node0:65536  | from 1 to 65535
            RENDEZVOUS_ADDRESS | ''           | also needs yonder.rendezvous.address (YONDER_RENDEZVOUS_ADDRESS)
            RENDEZVOUS_RANK    | 3            | rank=3 is not among the ranks of yonder.rendezvous.size=3
            RENDEZVOUS_SECRET  | horse        | at least 16 characters
            """)
    void badSettingsAreNamed(Setting setting, String value, String message) {
        assertThatThrownBy(() -> RendezvousAddress.find(
                        meeting.as(0).with(setting, value).settings()))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(message)
                .hasMessageNotContaining("horse");
    }

    @Test
    void onlyAnAddressSpelledAsLoopbackIsOneMachine() {
        Map.of("localhost:1", true, "[::1]:1", true, "127.0.0.2:1", true, "node0:1", false, "[fd00::1]:1", false)
                .forEach((address, loopback) -> assertThat(RendezvousAddress.find(
                                RendezvousSettings.at(address, 1).as(0).settings()))
                        .map(RendezvousAddress::isLoopback)
                        .contains(loopback));
    }

    private static long sum(RendezvousSettings meeting) {
        try (Job job = Job.join(meeting.options())) {
            return job.allReduceLong(Op.SUM, job.rank() + 1);
        }
    }

    private Bootstrap join(RendezvousSettings mine) {
        Settings settings = mine.settings();
        lines.add(new AddressBootstrap(
                RendezvousAddress.find(settings).orElseThrow(), settings, new AbortHandler(halts::add)));
        return lines.getLast();
    }

    private void fenceAll() {
        lines.stream().map(RendezvousTest::fenceAside).toList().forEach(CompletableFuture::join);
    }

    private static CompletableFuture<Void> fenceAside(Bootstrap line) {
        return CompletableFuture.runAsync(line::fence, Thread::startVirtualThread);
    }
}

package dev.yonder.ofi;

import static dev.yonder.internal.transport.Rig.nativeCopy;
import static dev.yonder.internal.transport.Rig.randomBytes;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.internal.memory.Loan;
import dev.yonder.internal.memory.RawMemory;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.transport.RemoteMemory.Exposure;
import dev.yonder.internal.transport.Rig;
import dev.yonder.internal.transport.TestRank;
import dev.yonder.internal.transport.Transport;
import dev.yonder.internal.transport.fabric.Fabric;
import dev.yonder.internal.transport.fabric.RecordStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What libfabric reports badly or not at all. {@link dev.yonder.internal.transport.fabric.Suite} runs this. */
class LossChecks {
    private static final Duration TIMEOUT = Duration.ofSeconds(1);
    private static final MemorySegment BYTE = nativeCopy(new byte[] {1});

    private static List<Transport> job(int size) {
        return Fabric.job(size, Map.of(Setting.TCP_TIMEOUT, TIMEOUT.toSeconds() + "s"));
    }

    private static void serve(TestRank rank) {
        rank.transport().poll();
        rank.transport().inspect(System.nanoTime());
    }

    /** Rank 2 takes rank 0's endpoint for rank 1's. Rank 0 drops what comes, since its proof is for another. */
    @Test
    void recordsThatVanishWhileBothRanksRunAreADeath() {
        List<Transport> transports = job(3);
        String astray = transports.get(0).address().split(" ", 2)[0] + " "
                + transports.get(1).address().split(" ", 2)[1];
        try (Rig rig = Rig.ofStreams(transports.subList(0, 2));
                Transport third = transports.get(2)) {
            TestRank sender = new TestRank(third, _ -> astray);
            sender.startStreams();
            assertThat(sender.stream(1).write(RawMemory.of(BYTE), 0, 1)).isZero();

            rig.pumpUntil(() -> {
                serve(sender);
                return !rig.rank(1).deaths().isEmpty() && !sender.deaths().isEmpty();
            });

            assertThat(rig.rank(1).deaths().get(2).cause()).contains("is running, but", "yonder.tcp.timeout=1s");
            assertThat(sender.deaths()).containsOnlyKeys(1);
            assertThat(rig.rank(0).deaths()).isEmpty();
            sender.close();
        }
    }

    /** Otherwise the provider would be asked to reach the dead peer in every poll. */
    @Test
    void aPeerThatIsGivenUpBeforeItHasAnsweredLeavesNothingToSend() {
        List<Transport> transports = job(2);
        String address = transports.get(1).address();
        transports.get(1).close();
        try (Transport survivor = transports.get(0)) {
            TestRank sender = new TestRank(survivor, _ -> address);
            sender.startStreams();
            RecordStream stream = (RecordStream) sender.stream(1);
            assertThat(stream.write(RawMemory.of(BYTE), 0, 1)).isZero();

            stream.abandon();
            survivor.poll();

            assertThat(stream.endpoint.isIdle()).isTrue();
        }
    }

    @Test
    void aPauseInTheMiddleOfAStreamIsNoDeathOnEitherSide() {
        byte[] stream = randomBytes(1, 32 << 20);
        MemorySegment source = nativeCopy(stream);
        try (Rig rig = Rig.ofStreams(job(2))) {
            rig.transfer(0, 1, new byte[] {stream[0]});
            long taken = 1;
            for (int running = 0; running < 2; running++) {
                long end = System.nanoTime() + 3 * TIMEOUT.toNanos() / 2;
                while (System.nanoTime() - end < 0) {
                    taken += running == 0
                            ? rig.rank(0).stream(1).write(RawMemory.of(source), taken, stream.length - taken)
                            : 0;
                    serve(rig.rank(running));
                    rig.rank(running).transport().sleep(1_000_000);
                }
            }
            assertThat(taken).isLessThan(stream.length);
            rig.write(0, 1, source.asSlice(taken).toArray(JAVA_BYTE));
            rig.finishAll();

            assertThat(MemorySegment.ofArray(rig.rank(1).received(0)).mismatch(source))
                    .isEqualTo(-1);
            assertThat(rig.rank(0).deaths()).isEmpty();
            assertThat(rig.rank(1).deaths()).isEmpty();
        }
    }

    /** The provider's refusal comes through the error queue. */
    @Test
    void aRevokedKeyReachesNoMemoryAndCostsTheConnection() {
        try (Rig rig = Rig.ofStreams(job(2))) {
            MemorySegment memory = Arena.ofAuto().allocate(1);
            Exposure exposure = rig.rank(1).transport().remoteMemory().exposeRevocably(memory);
            var region = rig.rank(0).transport().remoteMemory().attach(1, exposure.key());
            exposure.close();
            List<Boolean> outcomes = new ArrayList<>();

            region.write(0, Loan.of(BYTE), 0, 1, _ -> {});
            region.flush(outcomes::add);
            rig.pumpUntil(() -> !outcomes.isEmpty());

            assertThat(outcomes).containsExactly(false);
            assertThat(rig.rank(0).deaths().get(1).cause()).contains("libfabric says");
            assertThat(memory.mismatch(BYTE)).isZero();
        }
    }
}

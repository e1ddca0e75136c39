package dev.yonder.internal.transport.shm;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.yonder.error.LimitExceededException;
import dev.yonder.error.YonderException;
import dev.yonder.internal.settings.Setting;
import dev.yonder.internal.settings.Settings;
import dev.yonder.internal.transport.Rig;
import dev.yonder.internal.transport.SharedMemory;
import dev.yonder.internal.transport.TestRank;
import dev.yonder.internal.transport.Transport;
import dev.yonder.internal.transport.TransportContract;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What the transport must do on both kinds of host. */
abstract class ShmContract extends TransportContract {
    abstract Transport open(Settings settings, int rank, int size);

    @Override
    protected List<Transport> open(int size) {
        return open(size, Map.of());
    }

    List<Transport> open(int size, Map<Setting, String> options) {
        Settings settings = new Settings(options);
        return IntStream.range(0, size)
                .mapToObj(rank -> open(settings, rank, size))
                .toList();
    }

    @Test
    void hostsSettingDealsRanksOutInTurn() {
        try (Rig rig = new Rig(open(3, Map.of(Setting.HOSTS, "2")))) {
            Transport first = rig.rank(0).transport();
            assertThat(first.reaches(rig.rank(1).transport().address())).isFalse();
            assertThat(first.reaches(rig.rank(2).transport().address())).isTrue();
            assertThat(memoryOf(rig, 0).host())
                    .isEqualTo(memoryOf(rig, 2).host())
                    .isNotEqualTo(memoryOf(rig, 1).host());
        }
    }

    @Test
    void smallPoolServesManySendersAndThenNamesItsSetting() {
        try (Rig rig = new Rig(open(34, Map.of(Setting.SHM_POOL_BYTES, "64k", Setting.SHM_RING_BYTES, "16k")))) {
            for (int sender = 1; sender <= 32; sender++) {
                rig.transfer(sender, 0, Rig.randomBytes(sender, 20_000));
                assertThat(rig.rank(0).received(sender)).isEqualTo(Rig.randomBytes(sender, 20_000));
            }
            assertThatExceptionOfType(LimitExceededException.class)
                    .isThrownBy(() -> rig.write(33, 0, new byte[1]))
                    .withMessage("rank 0 has no ring left for rank 33: yonder.shm.pool=65536 serves 32 senders");
        }
    }

    @Test
    void senderThatIsGoneBeforeItIsNoticedIsHeardAndJudgedByHowItLeft() {
        try (Rig rig = start(3)) {
            rig.write(1, 0, new byte[] {1});
            rig.write(2, 0, new byte[] {2});
            assertThat(rig.rank(1).transport().finish()).isTrue();
            rig.rank(1).close();
            rig.rank(2).close();

            rig.pumpUntil(() ->
                    rig.rank(0).transport().connectedPeers() == 0 && rig.rank(0).receivedBytes(2) > 0);

            assertThat(rig.rank(0).received(1)).containsExactly(1);
            assertThat(rig.rank(0).deaths()).containsOnlyKeys(2);
            assertThat(rig.rank(0).deaths().get(2).bytesBefore()).isEqualTo(1);
        }
    }

    @Test
    void abandoningInAReceiverStopsTheStream() {
        try (Rig rig = start(2)) {
            rig.write(0, 1, new byte[] {1});
            rig.write(0, 1, new byte[] {2});
            rig.rank(1).onReceive(sender -> rig.rank(1).link(sender).abandon());
            rig.rank(1).transport().poll();
            assertThat(rig.rank(1).received(0)).containsExactly(1);
        }
    }

    @Test
    void messagesThatAreLargerThanTheRingArriveWhole() {
        try (Rig rig = new Rig(open(2, Map.of(Setting.SHM_RING_BYTES, "4k")))) {
            byte[] bytes = Rig.randomBytes(1, 2 * TestRank.LARGEST_MESSAGE + 5);
            rig.transfer(0, 1, bytes);
            assertThat(rig.rank(1).received(0)).isEqualTo(bytes);
            assertThat(rig.rank(1).messages(0))
                    .extracting(TestRank.Arrived::bytes)
                    .containsExactly(TestRank.LARGEST_MESSAGE, TestRank.LARGEST_MESSAGE, 5);
        }
    }

    @Test
    void aPollLooksAtFewRingsHoweverManySendAndAtNoneOnceTheyAreQuiet() {
        int size = 70;
        try (Rig rig = start(size)) {
            ShmTransport first = (ShmTransport) rig.rank(0).transport();
            for (int round = 1; round <= 2; round++) {
                for (int sender = 1; sender < size; sender++) {
                    assertThat(rig.rank(sender).offer(0, MemorySegment.ofArray(new byte[1]), 0, 1))
                            .isOne();
                }
                first.poll();
                assertThat(first.polledRings()).isEqualTo(IncomingRings.MOST_POLLED);
                for (int sender = 1; sender < size; sender++) {
                    assertThat(rig.rank(0).receivedBytes(sender)).isEqualTo(round);
                }
                first.inspect(System.nanoTime());
                first.inspect(System.nanoTime());
                assertThat(first.polledRings()).isZero();
            }
        }
    }

    @Test
    void ringingEndsAnArmedSleepWithoutBytes() {
        try (Rig rig = start(2)) {
            rig.rank(1).transport().arm();
            rig.rank(0).link(1).ring();
            rig.rank(1).transport().sleep(FOREVER_NANOS);
            assertThat(rig.rank(1).transport().poll()).isFalse();
        }
    }

    @Test
    void regionIsZeroedAlignedAndSharedUntilTheLastClose() {
        try (Rig rig = start(2)) {
            for (int bytes : new int[] {0, 1, 5000, (4 << 20) + 1}) {
                SharedMemory.Region created = memoryOf(rig, 0).create(bytes);
                SharedMemory.Region mapped = memoryOf(rig, 1).map(created.handle());
                created.seal();
                assertThat(created.handle()).hasSizeLessThanOrEqualTo(96);
                assertThat(mapped.memory().address() % 4096).isZero();
                assertThat(mapped.memory().mismatch(MemorySegment.ofArray(new byte[bytes])))
                        .isEqualTo(-1);

                MemorySegment content = MemorySegment.ofArray(Rig.randomBytes(bytes, bytes));
                created.memory().copyFrom(content);
                created.close();
                created.close();
                assertThat(mapped.memory().mismatch(content)).isEqualTo(-1);
                mapped.close();
                assertThat(mapped.memory().scope().isAlive()).isFalse();
            }
        }
    }

    @Test
    void handleOfSealedRegionNeverLeadsToAnother() {
        try (Rig rig = start(2);
                SharedMemory.Region sealed = memoryOf(rig, 0).create(4096)) {
            sealed.seal();
            try (SharedMemory.Region next = memoryOf(rig, 0).create(4096)) {
                assertThat(next.handle()).isNotEqualTo(sealed.handle());
                assertThatExceptionOfType(YonderException.class)
                        .isThrownBy(() -> memoryOf(rig, 1).map(sealed.handle()))
                        .withMessageContaining("is gone");
            }
        }
    }

    @Test
    void absurdRegionIsRefusedAndTheNextOneWorks() {
        try (Rig rig = start(1)) {
            assertThatExceptionOfType(LimitExceededException.class)
                    .isThrownBy(() -> memoryOf(rig, 0).create(1L << 50))
                    .withMessageContaining("cannot allocate 1125899906842624 bytes");
            SharedMemory.Region region = memoryOf(rig, 0).create(8);
            region.memory().set(JAVA_BYTE, 7, (byte) 1);
            region.close();
            assertThatIllegalStateException().isThrownBy(() -> region.memory().get(JAVA_BYTE, 7));
        }
    }

    static SharedMemory memoryOf(Rig rig, int rank) {
        return rig.rank(rank).transport().sharedMemory();
    }
}

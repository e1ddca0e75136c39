package dev.yonder.internal.transport.shm;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.internal.transport.InPlaceReader;
import dev.yonder.internal.transport.InPlaceWriter;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Queue;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class RingTest {
    private static final long CAPACITY = 1024;

    private final MemorySegment records = StressMemory.zeros(CAPACITY);
    private final MemorySegment control = StressMemory.zeros(RingFormat.CONTROL_BYTES);
    private final Doorbell readerBell = StressMemory.doorbell();
    private final SummingReceiver receiver = new SummingReceiver();
    private final RingWriter writer = new RingWriter(records, control, readerBell);
    private final RingReader reader = new RingReader(records, control, receiver, null);

    @Test
    void payloadThatResemblesALaterReadyWordIsNotTakenForOne() {
        MemorySegment lap = StressMemory.zeros(CAPACITY);
        // The fourth long of the first record lies where the next lap's second record will begin.
        long lookalike = RingFormat.readyWord(CAPACITY + RingFormat.ALIGNMENT, 8);
        lap.setAtIndex(JAVA_LONG, 3, lookalike);
        writer.write(lap, 0, CAPACITY);
        reader.read();
        assertThat(records.get(JAVA_LONG, RingFormat.ALIGNMENT)).isEqualTo(lookalike);

        writer.write(lap, 0, 8);
        reader.read();
        writer.write(MemorySegment.ofArray(new long[] {5}), 0, 8);

        assertThat(reader.read()).isTrue();
        assertThat(receiver.sum).isEqualTo(lookalike + 5);
    }

    @Property(seed = "1", tries = 50)
    void noMixOfWritesInPlaceAndCopiesLeavesALookalikeWhereTheReaderLooks(@ForAll long seed) {
        Random plan = new Random(seed);
        Queue<Integer> unread = new ArrayDeque<>();
        RingTest ring = new RingTest();
        for (long position = 0; position < 20 * CAPACITY; ) {
            int bytes = ring.writeLookalikes(position, 1 + plan.nextInt(plan.nextBoolean() ? 56 : 248), plan);
            if (bytes > 0) {
                unread.add(bytes);
                position += RingFormat.shortRecordBytes(bytes);
            }
            if (bytes == 0 || plan.nextInt(8) == 0) {
                for (Integer expected; (expected = unread.poll()) != null; ring.reader.skip(expected)) {
                    assertThat(ring.nextBytes()).isEqualTo(expected);
                }
                assertThat(ring.nextBytes()).isEqualTo(InPlaceReader.NONE);
            }
        }
    }

    private int nextBytes() {
        reader.aim();
        return reader.nextBytes();
    }

    /** Writes one record, in which every word is the ready word of its place in the next lap. Gives its length. */
    private int writeLookalikes(long position, int bytes, Random plan) {
        long[] words = new long[Math.ceilDiv(bytes, Long.BYTES)];
        Arrays.setAll(words, i -> RingFormat.readyWord(position + CAPACITY + (i + 1L) * Long.BYTES, 999));
        MemorySegment payload = MemorySegment.ofArray(words);
        long small = plan.nextBoolean() ? writer.reserveSmall() : InPlaceWriter.NO_ROOM;
        if (small != InPlaceWriter.NO_ROOM) {
            writer.fetchSmall();
            if (bytes >= InPlaceWriter.SMALL_BYTES && plan.nextBoolean()) {
                MemorySegment.copy(payload, 0, records, small - records.address(), InPlaceWriter.SMALL_BYTES);
                writer.commitSmall();
                return InPlaceWriter.SMALL_BYTES;
            }
        }
        long at = writer.reserve(bytes);
        if (at == InPlaceWriter.NO_ROOM) {
            return (int) writer.write(payload, 0, 1);
        } else if (plan.nextBoolean()) {
            return (int) writer.write(payload, 0, bytes);
        }
        MemorySegment.copy(payload, 0, records, at - records.address(), bytes);
        writer.commit(bytes);
        return bytes;
    }

    @Test
    void fullRingTakesNothingAndReadingLeavesItsRecordsUntouched() {
        MemorySegment ones = StressMemory.zeros(2 * CAPACITY).fill((byte) 1);
        assertThat(writer.write(ones, 0, ones.byteSize())).isEqualTo(CAPACITY - 4 * RingFormat.HEADER_BYTES);
        assertThat(writer.write(ones, 0, 8)).isZero();
        long[] before = records.toArray(JAVA_LONG);

        assertThat(reader.read()).isTrue();

        assertThat(records.toArray(JAVA_LONG)).isEqualTo(before);
        assertThat(writer.write(ones, 0, 8)).isEqualTo(8);
    }

    @Test
    void onlyTheFirstWriteAfterArmingWakes() {
        MemorySegment message = StressMemory.zeros(8);
        writer.write(message, 0, 8);
        assertThat(readerBell.sleep(1)).isFalse();
        readerBell.arm();
        writer.write(message, 0, 8);
        assertThat(readerBell.sleep(1)).isTrue();
        writer.write(message, 0, 8);
        assertThat(readerBell.sleep(1)).isFalse();
    }

    @Test
    void earlySendersOfALargeJobGetFullRingsAndLateOnesUsefulOnes() {
        RingPool pool = new RingPool(255, 8 << 20, 256 << 10);
        assertThat(pool.place(0).bytes()).isEqualTo(256 << 10);
        assertThat(pool.place(254).bytes()).isGreaterThanOrEqualTo(16 << 10);
        assertThat(new RingPool(32, 8 << 20, 256 << 10).place(31).bytes()).isEqualTo(256 << 10);
    }

    @Property(seed = "1", tries = 200)
    void everySlotHasARingOfItsOwnInsideThePool(
            @ForAll @IntRange(min = 1, max = 600) int senders,
            @ForAll @IntRange(min = 1 << 16, max = 1 << 24) int poolBytes,
            @ForAll @IntRange(min = 12, max = 20) int ringShift) {
        RingPool pool = new RingPool(senders, poolBytes, 1L << ringShift);
        long end = 0;
        for (int slot = 0; slot < pool.slots(); slot++) {
            RingPool.Place place = pool.place(slot);
            assertThat(place.offset()).isEqualTo(end);
            assertThat(place.bytes()).isBetween(RingPool.SMALLEST_RING_BYTES, 1L << ringShift);
            assertThat(Long.bitCount(place.bytes())).isOne();
            end += place.bytes();
        }
        assertThat(end).isLessThanOrEqualTo(poolBytes);
    }
}

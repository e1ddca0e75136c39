package dev.yonder.internal.transport.shm;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class RingTest {
    private static final long CAPACITY = 1024;

    private final TestRing ring = new TestRing(CAPACITY);

    @Property(seed = "1", tries = 50)
    void payloadThatResemblesALaterReadyWordIsNeverTakenForOne(@ForAll long seed) {
        Random plan = new Random(seed);
        TestRing own = new TestRing(CAPACITY);
        List<Integer> sent = new ArrayList<>();
        for (long bytes = 0; bytes < 20 * CAPACITY; ) {
            long[] words = new long[plan.nextInt(plan.nextBoolean() ? 7 : 40)];
            // The position is at or somewhat beyond the bytes so far, so these are ready words of the laps to come.
            long lap = bytes / CAPACITY;
            Arrays.setAll(words, _ -> RingFormat.readyWord(lap + plan.nextInt(5), 0, 1));
            boolean committed = own.commit(words);
            if (committed) {
                sent.add(words.length * Long.BYTES);
                bytes += RingFormat.recordBytes(words.length * Long.BYTES, 0);
            }
            if (!committed || plan.nextInt(4) == 0) {
                own.writer.flush();
                own.read();
                assertThat(own.receiver.sizes).isEqualTo(sent);
            }
        }
    }

    @Test
    void committedMessagesShowTogetherAtTheFlush() {
        ring.commit(1);
        ring.commit(10);
        assertThat(ring.read()).isFalse();
        ring.writer.flush();
        assertThat(ring.read()).isTrue();
        assertThat(ring.receiver.sum).isEqualTo(11);
    }

    @Test
    void aFlushLeavesAMessageThatIsBeingFilledIntact() {
        ring.commit(1);
        int words = 20;
        long at = ring.writer.claim(words * Long.BYTES);
        for (int i = 0; i < words; i++) {
            ring.records.putLong(at + (long) i * Long.BYTES, 10);
        }
        ring.writer.flush();
        ring.writer.commit(0, words * Long.BYTES);
        ring.writer.flush();
        ring.read();
        assertThat(ring.receiver.sum).isEqualTo(1 + 10 * words);
    }

    @Property(seed = "2", tries = 50)
    void aFlushOfARingThatIsNearlyFullLeavesUnreadMessagesIntact(@ForAll long seed) {
        Random plan = new Random(seed);
        TestRing own = new TestRing(CAPACITY);
        long sum = 0;
        for (int message = 0; message < 300; message++) {
            long[] words = plan.longs(1 + plan.nextInt(30), 1, 1000).toArray();
            if (own.send(words)) {
                sum += Arrays.stream(words).sum();
            } else {
                own.read();
                assertThat(own.receiver.sum).isEqualTo(sum);
            }
        }
    }

    @Property(seed = "3", tries = 20)
    void anEmptiedRingHasRoomForAnyMessageAndItsGap(@ForAll long seed) {
        Random plan = new Random(seed);
        TestRing own = new TestRing(1L << plan.nextInt(13, 20));
        int mostWords = own.writer.longestMessage() / Long.BYTES;
        long sum = 0;
        for (int message = 0; message < 200; message++) {
            int count = plan.nextInt(4) == 0 ? mostWords : 1 + plan.nextInt(200);
            long[] words = plan.longs(count, 1, 1000).toArray();
            if (!own.send(words)) {
                own.read();
                assertThat(own.send(words)).isTrue();
            }
            sum += Arrays.stream(words).sum();
        }
        own.read();
        assertThat(own.receiver.sum).isEqualTo(sum);
    }

    @Test
    void fullRingTakesNothingAndReadingLeavesItsRecordsUntouched() {
        int taken = 0;
        while (ring.send(1, 1, 1)) {
            taken++;
        }
        assertThat(taken).isEqualTo(CAPACITY / RingFormat.ALIGNMENT);
        long[] before = ring.records.segment().toArray(JAVA_LONG);
        assertThat(ring.read()).isTrue();
        assertThat(ring.records.segment().toArray(JAVA_LONG)).isEqualTo(before);
        assertThat(ring.send(1)).isTrue();
    }

    @Test
    void onlyTheFirstWriteAfterArmingWakes() {
        ring.send(0);
        assertThat(ring.readerBell.sleep(1)).isFalse();
        ring.readerBell.arm();
        ring.send(0);
        assertThat(ring.readerBell.sleep(1)).isTrue();
        ring.send(0);
        assertThat(ring.readerBell.sleep(1)).isFalse();
    }

    @Test
    void earlySendersOfALargeJobGetLargeRingsAndLateOnesUsefulOnes() {
        RingPool pool = new RingPool(255, 16 << 20, 2 << 20);
        assertThat(pool.place(0).bytes()).isEqualTo(1 << 20);
        assertThat(pool.place(254).bytes()).isGreaterThanOrEqualTo(32 << 10);
        assertThat(new RingPool(8, 16 << 20, 2 << 20).place(7).bytes()).isEqualTo(2 << 20);
    }

    @Property(seed = "1", tries = 200)
    void everySlotHasARingOfItsOwnInsideThePool(
            @ForAll @IntRange(min = 1, max = 600) int senders,
            @ForAll @IntRange(min = 1 << 16, max = 1 << 24) int poolBytes,
            @ForAll @IntRange(min = 12, max = 22) int ringShift) {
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

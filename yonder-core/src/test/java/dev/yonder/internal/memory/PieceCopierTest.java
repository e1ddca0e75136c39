package dev.yonder.internal.memory;

import static dev.yonder.internal.memory.StoreTrials.PERIOD;
import static dev.yonder.internal.memory.StoreTrials.TRIALS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.yonder.internal.memory.StoreTrials.Stores;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PieceCopierTest {
    private static final int BYTES = 10_000;

    @Test
    void everyTurnCopiesExactlyItsRangeBeforeAndAfterTheLoopsAreOpen() {
        Random plan = new Random(1);
        byte[] data = new byte[BYTES];
        plan.nextBytes(data);
        MemorySegment heap = MemorySegment.ofArray(data);
        List<Object> sources = List.of(
                Spans.base(heap),
                heap.asReadOnly(),
                Arena.ofAuto().allocate(BYTES).copyFrom(heap));
        RawMemory ring = RawMemory.of(Arena.ofAuto().allocate(BYTES, 64));
        PieceCopier copier = new PieceCopier(true, -1);
        for (int turn = 0; turn < 8 * PERIOD; turn++) {
            if (turn == 7 * PERIOD) {
                copier.close();
            }
            int to = plan.nextInt(100);
            int from = plan.nextInt(100);
            int bytes = PieceCopier.SHORTEST_BYTES + plan.nextInt(4000);
            Object source = sources.get(plan.nextInt(sources.size()));
            byte[] expected = new byte[BYTES];
            System.arraycopy(data, from, expected, to, bytes);
            ring.segment().fill((byte) 0);
            if (plan.nextBoolean()) {
                copier.copy(ring, to, source, from, bytes);
            } else {
                copier.copy(ring.segment(), to, source, from, bytes);
            }
            assertThat(ring.segment().mismatch(MemorySegment.ofArray(expected))).isEqualTo(-1);
        }
    }

    /** Gives the stores of a period's copies, if they take so many nanoseconds for a KiB. */
    private static List<Stores> period(StoreTrials trials, long ordinary, long string, long streaming) {
        Map<Stores, Long> nanos = Map.of(Stores.ORDINARY, ordinary, Stores.STRING, string, Stores.STREAMING, streaming);
        List<Stores> used = new ArrayList<>();
        for (int i = 0; i < PERIOD; i++) {
            int turn = trials.nextTurn();
            used.add(trials.storesOf(turn));
            if (trials.isTrial(turn)) {
                // The first copy of each kind is disturbed.
                trials.note(used.getLast(), turn % TRIALS == 0 ? 10_000 : nanos.get(used.getLast()));
            }
        }
        return used;
    }

    @Test
    void eachPeriodTakesTheStoresThatAreClearlyFastest() {
        StoreTrials trials = new StoreTrials(true);
        assertThat(period(trials, 150, 150, 50)).endsWith(Stores.STREAMING);
        assertThat(period(trials, 150, 45, 40)).endsWith(Stores.STRING);
        assertThat(period(trials, 20, 19, 1)).endsWith(Stores.ORDINARY).doesNotContain(Stores.STREAMING);
        assertThat(period(new StoreTrials(false), 150, 150, 50))
                .endsWith(Stores.ORDINARY)
                .doesNotContain(Stores.STREAMING);
    }
}

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLongArray;

/** Prints the nanoseconds in which one thread's store reaches another that waits for it. It needs two idle cores. */
final class CoreDistance {
    private static final int ROUNDS = 21;
    private static final int TRIPS = 5_000;

    /** Each direction has a ring of its own, with two slots in a cache line, as a queue of small messages has. */
    private static final int RING_WORDS = 1 << 13;

    private static final int SLOT_WORDS = 4;
    private static final AtomicLongArray RINGS = new AtomicLongArray(2 * RING_WORDS);

    static void main() {
        Thread.ofPlatform().daemon().start(() -> {
            for (int trip = 1; trip <= ROUNDS * TRIPS; trip++) {
                await(0, trip);
                post(1, trip);
            }
        });
        long[] nanos = new long[ROUNDS];
        Arrays.setAll(nanos, round -> time(round * TRIPS));
        Arrays.sort(nanos);
        IO.println(nanos[ROUNDS / 4] / (2 * TRIPS));
    }

    private static long time(int tripsSoFar) {
        long start = System.nanoTime();
        for (int trip = tripsSoFar + 1; trip <= tripsSoFar + TRIPS; trip++) {
            post(0, trip);
            await(1, trip);
        }
        return System.nanoTime() - start;
    }

    private static void post(int ring, int trip) {
        RINGS.setRelease(slot(ring, trip), trip);
    }

    private static void await(int ring, int trip) {
        while (RINGS.getAcquire(slot(ring, trip)) != trip) {
            Thread.onSpinWait();
        }
    }

    private static int slot(int ring, int trip) {
        return ring * RING_WORDS + trip * SLOT_WORDS % RING_WORDS;
    }
}

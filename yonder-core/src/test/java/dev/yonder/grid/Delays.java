package dev.yonder.grid;

import java.util.SplittableRandom;

/** Holds a rank up at random, long enough for its neighbours to get ahead. */
final class Delays {
    private final SplittableRandom random;

    Delays(long seed) {
        random = new SplittableRandom(seed);
    }

    @SuppressWarnings("ThreadPriorityCheck") // Giving the core away is the delay.
    void maybe() {
        int choice = random.nextInt(64);
        if (choice < 4) {
            Thread.yield();
        } else if (choice < 8) {
            long end = System.nanoTime() + random.nextInt(choice == 4 ? 100_000 : 5_000);
            while (System.nanoTime() < end) {
                Thread.onSpinWait();
            }
        }
    }
}

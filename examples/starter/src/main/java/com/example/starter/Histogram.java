package com.example.starter;

import dev.yonder.Team;
import dev.yonder.Window;
import dev.yonder.data.Op;
import java.util.Arrays;

/** Parallel code takes its team as an argument, so that processes can run it and a test's threads can too. */
final class Histogram {
    private Histogram() {}

    /** Counts how often all ranks together name each bin, and gives every rank the counts. Collective. */
    static long[] count(Team team, int bins, int[] samples) {
        try (Window counts = Window.allocate(team, team.rank() == 0 ? (long) bins * Long.BYTES : 0)) {
            for (int bin : samples) {
                counts.accumulateLong(0, (long) bin * Long.BYTES, Op.SUM, 1);
            }
            counts.fence();
            long[] result = new long[bins];
            Arrays.setAll(result, bin -> counts.getLong(0, (long) bin * Long.BYTES));
            return result;
        }
    }
}

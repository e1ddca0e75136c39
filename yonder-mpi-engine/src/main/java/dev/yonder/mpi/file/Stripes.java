package dev.yonder.mpi.file;

import java.util.Arrays;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * How the ranks share out the file for one gathered access. Stripes of one size are dealt to the aggregators in turn from the
 * file's first byte, and a round takes one stripe of each.
 *
 * @param firstOffset the lowest byte that any rank accesses
 */
record Stripes(long firstOffset, long stripeBytes, int aggregators, int ranks) {
    // The places in a rank's summary.
    private static final int FIRST = 0;
    private static final int END = 1;
    private static final int BYTES = 2;
    private static final int RUNS = 3;
    private static final int STRIPE_BYTES = 4;
    private static final int AGGREGATORS = 5;

    /** Runs of this size are large enough for the file system as they are. */
    private static final long LARGE_RUN_BYTES = 32 << 10;
    /** From the page cache, reading so many times a rank's own bytes and dropping the rest costs less than trading them. */
    private static final long MOST_REREADING = 4;
    /** A small access is spread over more aggregators only while each gets this much. */
    private static final long MIN_STRIPE_BYTES = 64 << 10;

    /** Gives what the others must know of a rank's access. One that does not ascend cannot be gathered, and counts as empty. */
    static long[] summary(Access access, Hints hints, boolean mayGather) {
        long[] summary = new long[AGGREGATORS + 1];
        if (access.ascends()) {
            summary[FIRST] = access.firstOffset();
            summary[END] = access.endOffset();
            summary[BYTES] = access.bytes();
            summary[RUNS] = access.view().runsIn(access.bytes());
        }
        summary[STRIPE_BYTES] = hints.stripeBytes();
        summary[AGGREGATORS] = mayGather && hints.gathers() ? hints.aggregators() : 0;
        return summary;
    }

    /**
     * Plans by every rank's summary and rank 0's hints. Gives null unless the runs are small and interleaved.
     *
     * @param readsOneCache whether this is a read by ranks that share one page cache
     */
    static @Nullable Stripes plan(long[][] summaries, boolean readsOneCache) {
        long[][] active = Arrays.stream(summaries)
                .filter(summary -> summary[BYTES] > 0)
                .sorted(Comparator.comparingLong(summary -> summary[FIRST]))
                .toArray(long[][]::new);
        boolean interleaved = false;
        boolean dense = true;
        long end = 0;
        long bytes = 0;
        long runs = 0;
        for (long[] summary : active) {
            interleaved |= summary[FIRST] < end;
            dense &= (summary[END] - summary[FIRST]) / summary[BYTES] <= MOST_REREADING;
            end = Math.max(end, summary[END]);
            bytes += summary[BYTES];
            runs += summary[RUNS];
        }
        int aggregators = (int) summaries[0][AGGREGATORS];
        if (aggregators == 0 || !interleaved || runs <= active.length || bytes / runs >= LARGE_RUN_BYTES) {
            return null;
        }
        if (readsOneCache && dense) {
            return null;
        }
        long share = Math.max(MIN_STRIPE_BYTES, Long.highestOneBit((end - active[0][FIRST]) / aggregators));
        return new Stripes(
                active[0][FIRST], Math.min(share, summaries[0][STRIPE_BYTES]), aggregators, summaries.length);
    }

    /** Gives the first offset of the round that holds an offset. */
    long roundOf(long offset) {
        return offset - offset % (stripeBytes * aggregators);
    }

    /** Aggregators are spread evenly over the ranks, and thus over the hosts. */
    int rankOf(int aggregator) {
        return (int) ((long) aggregator * ranks / aggregators);
    }
}

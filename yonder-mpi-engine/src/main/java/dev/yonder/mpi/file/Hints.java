package dev.yonder.mpi.file;

import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A file's hints. As the standard asks, a value that makes no sense is ignored.
 *
 * @param given what the program has set, also where it has no effect
 * @param stripeBytes the most that an aggregator holds of the file at a time
 * @param aggregators the number of ranks that touch the file for a gathered access
 * @param gathers whether collective accesses may be gathered
 */
record Hints(Map<String, String> given, long stripeBytes, int aggregators, boolean gathers) {
    private static final String STRIPE_BYTES = "cb_buffer_size";
    private static final String AGGREGATORS = "cb_nodes";
    private static final String GATHERS = "collective_buffering";
    private static final long MAX_STRIPE_BYTES = 64 << 20;

    static Hints defaults(int ranks) {
        return new Hints(Map.of(), 1 << 20, ranks, true);
    }

    Hints with(Map<String, String> more, int ranks) {
        Map<String, String> all = new LinkedHashMap<>(given);
        all.putAll(more);
        String wanted = more.getOrDefault(GATHERS, "").strip();
        return new Hints(
                all,
                Math.min(positive(more, STRIPE_BYTES, stripeBytes), MAX_STRIPE_BYTES),
                (int) Math.min(positive(more, AGGREGATORS, aggregators), ranks),
                wanted.equals("true") || (gathers && !wanted.equals("false")));
    }

    private static long positive(Map<String, String> hints, String key, long otherwise) {
        String value = hints.get(key);
        return value != null && value.strip().matches("0*[1-9][0-9]{0,17}") ? Long.parseLong(value.strip()) : otherwise;
    }

    /** Gives the program's hints, with the values in use for those that have an effect. */
    Map<String, String> inUse() {
        Map<String, String> all = new LinkedHashMap<>(given);
        all.put(STRIPE_BYTES, Long.toString(stripeBytes));
        all.put(AGGREGATORS, Integer.toString(aggregators));
        all.put(GATHERS, Boolean.toString(gathers));
        return all;
    }
}

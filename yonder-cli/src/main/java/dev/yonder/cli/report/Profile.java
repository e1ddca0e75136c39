package dev.yonder.cli.report;

import dev.yonder.internal.observe.meter.CounterSnapshot;
import dev.yonder.internal.observe.meter.PeerCounters;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * All that is known of a job that has ended.
 *
 * @param readings of the ranks that handed one in, in rank order
 */
record Profile(String program, int ranks, int cores, int status, List<CounterSnapshot> readings) {
    /**
     * A rank may run further jobs of its own, which also write counters. Those end before the rank does, so the last
     * line for each rank is kept.
     */
    Profile {
        Map<Integer, CounterSnapshot> byRank = new TreeMap<>();
        for (CounterSnapshot reading : readings) {
            if (reading.size() == ranks) {
                byRank.put(reading.rank(), reading);
            }
        }
        readings = List.copyOf(byRank.values());
    }

    static long computingNanos(CounterSnapshot reading) {
        return Math.max(0, reading.elapsedNanos() - reading.blockedNanos());
    }

    PeerCounters total() {
        return PeerCounters.sum(readings.stream().map(CounterSnapshot::total).toList());
    }

    long longestNanos() {
        return readings.stream().mapToLong(CounterSnapshot::elapsedNanos).max().orElse(0);
    }

    BitSet ranksWhere(Predicate<CounterSnapshot> test) {
        BitSet found = new BitSet();
        readings.stream().filter(test).forEach(reading -> found.set(reading.rank()));
        return found;
    }

    /** The share of their time for which these ranks waited, in words. */
    String waiting(Predicate<CounterSnapshot> chosen) {
        return Text.percent(
                readings.stream()
                        .filter(chosen)
                        .mapToLong(CounterSnapshot::blockedNanos)
                        .sum(),
                readings.stream()
                        .filter(chosen)
                        .mapToLong(CounterSnapshot::elapsedNanos)
                        .sum());
    }
}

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
 * @param snapshots the counters of the ranks that wrote them, in rank order
 */
record Profile(String program, int ranks, int cores, int status, List<CounterSnapshot> snapshots) {
    /**
     * A rank may run further jobs of its own, which also write counters. Those end before the rank does, so the last
     * line for each rank is kept.
     */
    Profile {
        Map<Integer, CounterSnapshot> byRank = new TreeMap<>();
        for (CounterSnapshot snapshot : snapshots) {
            if (snapshot.size() == ranks) {
                byRank.put(snapshot.rank(), snapshot);
            }
        }
        snapshots = List.copyOf(byRank.values());
    }

    static long computingNanos(CounterSnapshot snapshot) {
        return Math.max(0, snapshot.elapsedNanos() - snapshot.blockedNanos());
    }

    PeerCounters total() {
        return PeerCounters.sum(snapshots.stream().map(CounterSnapshot::total).toList());
    }

    long longestNanos() {
        return snapshots.stream().mapToLong(CounterSnapshot::elapsedNanos).max().orElse(0);
    }

    BitSet ranksWhere(Predicate<CounterSnapshot> test) {
        BitSet found = new BitSet();
        snapshots.stream().filter(test).forEach(snapshot -> found.set(snapshot.rank()));
        return found;
    }

    /** The share of their time for which these ranks waited, in words. */
    String waiting(Predicate<CounterSnapshot> chosen) {
        return Text.percent(
                snapshots.stream()
                        .filter(chosen)
                        .mapToLong(CounterSnapshot::blockedNanos)
                        .sum(),
                snapshots.stream()
                        .filter(chosen)
                        .mapToLong(CounterSnapshot::elapsedNanos)
                        .sum());
    }
}

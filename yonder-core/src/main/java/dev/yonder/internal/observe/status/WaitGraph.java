package dev.yonder.internal.observe.status;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Who waits for whom. Every chain of waits ends in a cycle, or at a rank that waits for no particular other. */
public final class WaitGraph {
    private final Map<Integer, SortedSet<Integer>> awaitedBy = new TreeMap<>();
    private final Map<Integer, SortedSet<Integer>> waitersFor = new TreeMap<>();

    public void add(int waiter, int awaited) {
        awaitedBy.computeIfAbsent(waiter, _ -> new TreeSet<>()).add(awaited);
        waitersFor.computeIfAbsent(awaited, _ -> new TreeSet<>()).add(waiter);
    }

    /** A line for each cycle, and for each rank at which chains end. */
    List<String> findings() {
        List<String> lines = new ArrayList<>();
        BitSet inCycles = new BitSet();
        for (int rank : awaitedBy.keySet()) {
            List<Integer> cycle = inCycles.get(rank) ? List.of() : shortestCycle(rank);
            if (!cycle.isEmpty()) {
                cycle.forEach(inCycles::set);
                lines.add("cycle: " + describe(cycle));
            }
        }
        for (int rank : waitersFor.keySet()) {
            if (!awaitedBy.containsKey(rank)) {
                BitSet waiters = new BitSet();
                reachWaiters(rank).keySet().forEach(waiters::set);
                lines.add("held up: " + Formatting.ranks(waiters) + " by rank " + rank);
            }
        }
        return lines;
    }

    /** A cycle through the lowest rank that is in one, which comes last; or none. */
    public List<Integer> firstCycle() {
        return awaitedBy.keySet().stream()
                .map(this::shortestCycle)
                .filter(cycle -> !cycle.isEmpty())
                .findFirst()
                .orElse(List.of());
    }

    public static String describe(List<Integer> cycle) {
        return cycle.stream()
                .map(next -> "rank " + next)
                .collect(Collectors.joining(", which waits for ", "rank " + cycle.getLast() + " waits for ", ""));
    }

    /**
     * Returns the shortest cycle through a rank, starting with the rank that it waits for and ending with itself; or an
     * empty list.
     */
    private List<Integer> shortestCycle(int rank) {
        Map<Integer, Integer> next = reachWaiters(rank);
        List<Integer> cycle = new ArrayList<>();
        for (Integer at = next.get(rank); at != null; at = at == rank ? null : next.get(at)) {
            cycle.add(at);
        }
        return cycle;
    }

    /** Each rank that waits for this one, directly or not, with the next rank on its shortest way there. */
    private Map<Integer, Integer> reachWaiters(int rank) {
        Map<Integer, Integer> next = new HashMap<>();
        ArrayDeque<Integer> reached = new ArrayDeque<>(List.of(rank));
        for (Integer awaited = reached.poll(); awaited != null; awaited = reached.poll()) {
            for (int waiter : waitersFor.getOrDefault(awaited, new TreeSet<>())) {
                if (next.putIfAbsent(waiter, awaited) == null) {
                    reached.add(waiter);
                }
            }
        }
        return next;
    }
}
